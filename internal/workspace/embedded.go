package workspace

import (
	"context"
	"io/fs"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/value"
)

// Embedded is a project that has no folder: a running program supplies all of it.
type Embedded struct {
	Project string
	// Files holds the gen, quirks and policies folders, and may be nil.
	Files fs.FS
	// Policies are folders of rules that are imposed on the project.
	Policies []fs.FS
	// Config is the stack's settings, with secrets marked.
	Config value.Object
	// StandIns, unless nil, make this a sandbox whose servers someone else runs. Each
	// returns the address of a package's stand-in.
	StandIns map[string]func(context.Context) (string, error)
	// Harmless is as in purlin.yaml.
	Harmless []string
}

// HasProjectFiles reports whether files holds anything that Embedded.Files is for.
func HasProjectFiles(files fs.FS) bool {
	schemas, _ := fs.Glob(files, gen.SchemaFiles) // only a bad pattern fails
	quirks, _ := fs.Glob(files, QuirksDir+"/*.yaml")
	pins, _ := fs.Glob(files, "purlin.*.json")
	return len(schemas)+len(quirks)+len(pins) > 0 || hasPolicies(files)
}

func (o Options) findProject() (*project.Project, error) {
	if o.Embedded != nil {
		return &project.Project{Name: o.Embedded.Project, Harmless: o.Embedded.Harmless}, nil
	}
	return project.Find(o.Dir)
}

func (o Options) openSchemas(found *project.Project) (*gen.Schemas, error) {
	if o.Embedded != nil {
		return gen.OpenFS(o.Embedded.Files, o.Packages)
	}
	return gen.Open(found.Dir, o.Packages)
}
