package workspace

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/value"
)

// Embedded is a project that has no folder: a running program supplies all of it.
type Embedded struct {
	Project string
	// Files holds the gen and quirks folders, and may be nil.
	Files fs.FS
	// Config is the stack's settings, with secrets marked.
	Config value.Object
	// StandIns, if set, take every call of the providers.
	StandIns *StandIns
}

// StandIns are a sandbox's servers, where someone else runs them.
type StandIns struct {
	GoogleEndpoint string
	Kubeconfig     func(context.Context) ([]byte, error)
}

// HasProjectFiles reports whether files holds anything that Embedded.Files is for.
func HasProjectFiles(files fs.FS) bool {
	schemas, _ := fs.Glob(files, gen.SchemaFiles) // only a bad pattern fails
	quirks, _ := fs.Glob(files, QuirksDir+"/*.yaml")
	return len(schemas)+len(quirks) > 0
}

func (o Options) findProject() (*project.Project, error) {
	if o.Embedded != nil {
		return &project.Project{Name: o.Embedded.Project}, nil
	}
	return project.Find(o.Dir)
}

func (w *Workspace) openSchemas() (*gen.Schemas, error) {
	if embedded := w.options.Embedded; embedded != nil {
		return gen.OpenFS(embedded.Files)
	}
	return gen.Open(w.Project.Dir)
}

func (w *Workspace) standIns() *StandIns {
	if w.options.Embedded == nil {
		return nil
	}
	return w.options.Embedded.StandIns
}

// locateQuirks tells the Google provider where the project's own quirk files are.
func (w *Workspace) locateQuirks(options *google.Options) {
	switch embedded := w.options.Embedded; {
	case embedded == nil:
		options.QuirksDir = filepath.Join(w.Project.Dir, QuirksDir)
	case embedded.Files != nil:
		options.QuirksDir, options.QuirksFS = QuirksDir, embedded.Files
	}
}
