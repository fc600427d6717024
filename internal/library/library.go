// Package library finds the component libraries of a project: the Go modules that it depends on and that have a
// purlin.yaml. Their schemas and rule files count beside the project's own. It reads go.mod and go.work itself, so that
// a plan does not wait for the go command, and a destroy needs no program that compiles.
package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/gowork"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Find returns a project's libraries, sorted by module: those that its go.mod requires, those of its workspace that
// it imports, and theirs in turn. With an error, it still returns those that it found.
func Find(ctx context.Context, p *project.Project, options gomodule.Options) ([]registry.Library, error) {
	if p.Dir == "" || p.PulumiOnly {
		return nil, nil
	}
	f, err := newFinder(p.Dir, options)
	if err != nil {
		return nil, err
	}
	err = f.visit(ctx, f.local[0])
	slices.SortFunc(f.found, func(a, b registry.Library) int { return strings.Compare(a.Module, b.Module) })
	return f.found, err
}

// Once returns a function that finds the libraries at first need, and fails if their rules conflict.
func Once(ctx context.Context, p *project.Project, options gomodule.Options) func() ([]registry.Library, error) {
	return sync.OnceValues(func() ([]registry.Library, error) {
		found, err := Find(ctx, p, options)
		if err != nil {
			return nil, err
		}
		return found, checkRules(p.Dir, found)
	})
}

type finder struct {
	options      gomodule.Options
	local        []gowork.Module // the project, then the rest of its workspace
	replacements []gowork.Replacement
	vendor       string // the folder, if there is one
	sumFiles     []string

	seen  map[string]bool
	found []registry.Library
}

func newFinder(dir string, options gomodule.Options) (*finder, error) {
	f := &finder{options: options, seen: map[string]bool{gowork.Runtime: true}}
	work, err := gowork.Find(dir)
	if err != nil {
		return nil, err
	}
	if work != nil {
		f.local, f.replacements, f.vendor, f.sumFiles = work.Modules, work.Replacements(), work.Vendor(), []string{work.Path + ".sum"}
	} else {
		own, err := gowork.ReadModule(dir)
		if err != nil {
			return nil, err
		}
		f.local, f.replacements = []gowork.Module{own}, own.Replacements()
		if exists(dir, "vendor/modules.txt") {
			f.vendor = filepath.Join(dir, "vendor")
		}
	}
	for _, m := range f.local {
		f.sumFiles = append(f.sumFiles, filepath.Join(m.Dir, "go.sum"))
	}
	f.seen[f.local[0].Path] = true
	return f, nil
}

// visit looks at all that a module depends on.
func (f *finder) visit(ctx context.Context, m gowork.Module) (problems error) {
	imports := sync.OnceValue(func() []string { return importsOf(m.Dir) })
	for _, other := range f.local[1:] {
		if f.seen[other.Path] {
			continue
		}
		if requiredVersion(m, other.Path) != "" || f.provides(other.Path, imports()) {
			problems = errors.Join(problems, f.take(ctx, other.Path, other.Dir))
		}
	}
	for _, required := range m.File.Require {
		path := required.Mod.Path
		if f.seen[path] || project.RuntimeNeeds(path) {
			continue
		}
		dir, err := f.locate(ctx, required.Mod, func() bool { return f.provides(path, imports()) })
		if dir != "" {
			err = f.take(ctx, path, dir)
		}
		problems = errors.Join(problems, err)
	}
	return problems
}

// take notes a module if it is a library. Any module that uses the runtime may lead to further ones.
func (f *finder) take(ctx context.Context, path, dir string) error {
	f.seen[path] = true
	isLibrary := exists(dir, project.FileName)
	if isLibrary {
		f.found = append(f.found, registry.Library{Module: path, Dir: dir})
	}
	m, err := gowork.ReadModule(dir)
	if errors.Is(err, fs.ErrNotExist) { // a module from before Go had them
		return nil
	} else if err != nil {
		return err
	}
	if isLibrary || f.isLocal(path) || requiredVersion(m, gowork.Runtime) != "" {
		return f.visit(ctx, m)
	}
	return nil
}

// locate returns the folder of a required module, or "" for one that is absent and cannot matter.
func (f *finder) locate(ctx context.Context, wanted module.Version, isImported func() bool) (string, error) {
	path := wanted.Path
	for _, m := range f.local {
		if version := requiredVersion(m, path); semver.Compare(version, wanted.Version) > 0 {
			wanted.Version = version
		}
	}
	if r := f.replacement(wanted); r != nil && r.Dir != "" {
		if exists(r.Dir, "go.mod") {
			return r.Dir, nil
		}
		if !isImported() || f.isPlainVendored(path) {
			return "", nil
		}
		return "", &diag.Error{
			Cause: fmt.Errorf("the module %s may have schemas and rules for this project, and %s does not hold it", path, r.Dir),
			Next:  "check that folder out, or correct its replace line",
		}
	} else if r != nil {
		wanted = r.New
	}
	if dir := cached(wanted); dir != "" {
		return dir, nil
	}
	if isKnownToLackRuntime(wanted) || f.isPlainVendored(path) || !isImported() {
		return "", nil
	}
	return download(ctx, wanted, f.sumFiles, f.options)
}

// replacement returns the line for a module, or nil. One that names its version wins.
func (f *finder) replacement(wanted module.Version) *gowork.Replacement {
	for _, old := range []module.Version{wanted, {Path: wanted.Path}} {
		if i := slices.IndexFunc(f.replacements, func(r gowork.Replacement) bool { return r.Old == old }); i >= 0 {
			return &f.replacements[i]
		}
	}
	return nil
}

// isPlainVendored reports whether the vendor folder shows that a module is no library. It cannot
// stand in for one that is, since Go leaves the rule files out.
func (f *finder) isPlainVendored(path string) bool {
	if f.vendor == "" {
		return false
	}
	isRuntime := func(imported string) bool { return isWithin(imported, gowork.Runtime) }
	return !slices.ContainsFunc(importsOf(filepath.Join(f.vendor, path)), isRuntime)
}

// provides reports whether any of the imports is of a module, and not of a local one that is nested in it.
func (f *finder) provides(path string, imports []string) bool {
	return slices.ContainsFunc(imports, func(imported string) bool {
		isNearer := func(m gowork.Module) bool { return len(m.Path) > len(path) && isWithin(imported, m.Path) }
		return isWithin(imported, path) && !slices.ContainsFunc(f.local, isNearer)
	})
}

func (f *finder) isLocal(path string) bool {
	return slices.ContainsFunc(f.local, func(m gowork.Module) bool { return m.Path == path })
}

func isWithin(imported, path string) bool { return strings.HasPrefix(imported+"/", path+"/") }

func requiredVersion(m gowork.Module, path string) string {
	for _, required := range m.File.Require {
		if required.Mod.Path == path {
			return required.Mod.Version
		}
	}
	return ""
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}
