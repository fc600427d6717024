package gen

import (
	"context"

	"github.com/purlin-iac/purlin/internal/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Declared is the code for one resource, in a project that has its type.
type Declared struct {
	codegen.Snippet
	written undoLog
}

// Generated reports whether the type had to be added.
func (d Declared) Generated() bool { return len(d.written) > 0 }

// Undo takes the type out again if it had to be added.
func (d Declared) Undo() error { return d.written.undo() }

// Declare returns the code for a resource in the project's own Go names, and adds
// its type if the project lacks it. The request's Types and From are not used.
func Declare(ctx context.Context, req AddRequest, resource codegen.Declaration) (Declared, error) {
	unlock, err := lock(ctx, req.Dir)
	if err != nil {
		return Declared{}, err
	}
	defer unlock()
	req.Types, req.From = []string{resource.Token}, nil
	c, err := newChange(req)
	if err != nil {
		return Declared{}, err
	}
	missing := !c.has(resource.Token)
	if missing {
		if _, err := c.record(ctx); err != nil {
			return Declared{}, err
		}
	}
	var d Declared
	if d.Snippet, err = codegen.Declare(c.request(), resource); err == nil && missing {
		_, d.written, err = c.write(ctx)
	}
	return d, err
}

func (f folder) has(token string) bool {
	pkg, module, name, _ := schema.SplitToken(token)
	stored, ok := f.schemas[codegen.Dir(pkg, module)]
	return ok && stored.API.Resources[name] != nil
}
