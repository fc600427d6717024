package project

import (
	_ "embed" // for the sample component
	"fmt"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gowork"
)

//go:embed library.go.txt
var sampleLibrary string

// NewLibrary is New for a library of components, which has the given module path and no program.
func NewLibrary(dir, modulePath string) (*Project, error) {
	if err := module.CheckPath(modulePath); err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("other projects could not require this library: %w", err),
			Next:  "give --library the path to import it by, such as example.com/acme/platform",
		}
	}
	unversioned, _, _ := module.SplitPathVersion(modulePath)
	name := strings.ToLower(strings.NewReplacer("-", "", ".", "", "~", "").Replace(path.Base(unversioned)))
	if !token.IsIdentifier(name) || slices.Contains([]string{"main", "purlin"}, name) {
		name = "components"
	}
	source := strings.NewReplacer("MODULE", modulePath, "PACKAGE", name).Replace(sampleLibrary)
	return create(dir, modulePath, "components.go", func(*Project) string { return source })
}

// RuntimeNeeds reports whether a module is one that a full copy of the runtime requires.
func RuntimeNeeds(path string) bool { return slices.Contains(strings.Fields(fullModules), path) }

// ShareRuntime makes the project's go.work, if it has one, name a copy of the runtime. It returns the file's path if it changed.
func (p *Project) ShareRuntime() (string, error) {
	work, err := gowork.Find(p.Dir)
	if work == nil {
		return "", err
	}
	needed := "binding"
	if p.HasFullRuntime() {
		needed = "auto"
	}
	changed, err := work.ShareRuntime(filepath.Join(p.Dir, RuntimeDir), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, needed))
		return err == nil
	})
	if !changed {
		return "", err
	}
	return work.Path, err
}
