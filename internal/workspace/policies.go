package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/policy"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// policiesVariable lists folders of rules that are imposed on the project, separated as in PATH.
const policiesVariable = "PURLIN_POLICIES"

// loadPolicies reads the project's rules and those that are imposed on it.
func (w *Workspace) loadPolicies(ctx context.Context, options Options) (engine.Policies, error) {
	folders := policyFolders(options, w.Project.Dir)
	if len(folders) == 0 {
		return nil, nil
	}
	schemas := &policySchemas{workspace: w}
	schemas.goTypes = sync.OnceValues(func() ([]wire.Type, error) {
		handlers, err := w.openHandlers(ctx, w.Stack.Project, w.Stack.Name, func(string) {})
		if err != nil {
			return nil, err
		}
		defer handlers.Close()
		return handlers.Types(), nil
	})
	set, err := policy.Load(folders, w.Stack.Project, w.Stack.Name, schemas)
	if set == nil || err != nil {
		return nil, err
	}
	return set, nil
}

// policyFolders returns each folder once, however many ways it is named in.
func policyFolders(options Options, projectDir string) (folders []policy.Folder) {
	var seen []fs.FileInfo
	add := func(name string, files fs.FS, imposed bool) {
		info, err := fs.Stat(files, ".")
		if err == nil && slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return
		}
		seen, folders = append(seen, info), append(folders, policy.Folder{Name: name, Files: files, Imposed: imposed})
	}
	for _, name := range slices.Concat(options.PolicyDirs, filepath.SplitList(options.Getenv(policiesVariable))) {
		if name == "" {
			continue // as in ":/etc/policies", which comes of adding to an unset variable
		}
		dir := name
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(options.Dir, dir)
		}
		add(name, os.DirFS(dir), true)
	}
	projectFiles := os.DirFS(projectDir)
	if embedded := options.Embedded; embedded != nil {
		projectFiles = embedded.Files
		for _, files := range embedded.Policies {
			add("(Policies)", files, true)
		}
	}
	if hasPolicies(projectFiles) {
		own, _ := fs.Sub(projectFiles, policy.Dir) // only a bad name fails
		add(policy.Dir, own, false)
	}
	return folders
}

// hasPolicies reports whether a project has the folder. One that cannot be read, such as a broken link, counts.
func hasPolicies(project fs.FS) bool {
	if project == nil {
		return false
	}
	info, err := fs.Stat(project, policy.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = fs.Lstat(project, policy.Dir)
		return err == nil
	}
	return err != nil || info.IsDir() // a file of that name may be the program, as go build leaves it
}

// policySchemas gives policies the types as programs see them.
type policySchemas struct {
	workspace *Workspace
	goTypes   func() ([]wire.Type, error)
	amended   sync.Map // from one *schema.API to another
}

func (s *policySchemas) Tokens() ([]string, error) {
	schemas, err := s.workspace.Schemas()
	if err != nil {
		return nil, err
	}
	added, err := schemas.Added()
	return slices.Concat(added, s.workspace.Packages.Registry.Tokens()), err
}

func (s *policySchemas) Resource(token string) (*schema.API, *schema.Resource, error) {
	if strings.HasPrefix(token, wire.GoPackage+":") {
		return s.goResource(token)
	}
	packages := s.workspace.Packages
	api, resource, err := packages.shared.Schemas.Resource(token)
	if errors.Is(err, catalog.ErrUnknownType) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if known, ok := s.amended.Load(api); ok {
		api = known.(*schema.API)
	} else {
		amended, err := packages.Registry.Amend(api, packages.shared.Project)
		if err != nil {
			return nil, nil, err
		}
		s.amended.Store(api, amended)
		api = amended
	}
	return api, cmp.Or(api.Resources[resource.Name], resource), nil
}

// goResource describes a type that the program writes, as far as its top-level fields.
func (s *policySchemas) goResource(token string) (*schema.API, *schema.Resource, error) {
	all, err := s.goTypes()
	i := slices.IndexFunc(all, func(t wire.Type) bool { return t.Token == token })
	if i < 0 {
		return nil, nil, err
	}
	kinds := map[string]schema.Kind{
		"string": schema.String, "bool": schema.Bool, "int": schema.Int, "int32": schema.Int, "int64": schema.Int, "float64": schema.Float,
	}
	resource := new(schema.Resource)
	for _, field := range all[i].Fields {
		if slices.ContainsFunc(all[i].Paths, func(path value.Path) bool { return path.Top() == field.Name }) {
			kind := cmp.Or(kinds[strings.TrimPrefix(field.GoType, "*")], schema.Any)
			resource.Args = append(resource.Args, schema.Field{Name: field.Name, Type: schema.Type{Kind: kind}})
		}
	}
	resource.Args.Sort()
	return new(schema.API), resource, nil
}
