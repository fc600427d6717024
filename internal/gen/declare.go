package gen

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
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
func Declare(ctx context.Context, req AddRequest, resource codegen.Declaration) (d Declared, err error) {
	d.written, err = withTypes(ctx, req, []string{resource.Token}, func(types codegen.Request) (err error) {
		d.Snippet, err = codegen.Declare(types, resource)
		return err
	})
	return d, err
}

// DeclareAll is Declare for a function that declares several resources.
func DeclareAll(ctx context.Context, req AddRequest, function codegen.Function) (source codegen.Source, err error) {
	var tokens []string
	for _, resource := range function.Resources {
		if token := resource.GeneratedType(); token != "" {
			tokens = append(tokens, token)
		}
	}
	_, err = withTypes(ctx, req, union(tokens), func(types codegen.Request) (err error) {
		source, err = codegen.DeclareAll(types, function)
		return err
	})
	return source, err
}

// withTypes shows use the project's types and the given ones. If it succeeds, those
// that the project lacks are added.
func withTypes(ctx context.Context, req AddRequest, tokens []string, use func(codegen.Request) error) (undoLog, error) {
	unlock, err := lock(ctx, req.Dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	req.From = nil
	c, err := newChange(req)
	if err != nil {
		return nil, err
	}
	c.Types = slices.DeleteFunc(tokens, c.has)
	if len(c.Types) > 0 {
		if _, err := c.record(ctx); err != nil {
			return nil, err
		}
	}
	types, err := c.request()
	if err != nil {
		return nil, err
	}
	if len(c.Types) == 0 { // gen stays as it is, so the code may use only the aliases that it has
		types.Whole = nil
	}
	if err := use(types); err != nil || len(c.Types) == 0 {
		return nil, err
	}
	_, written, err := c.write(ctx)
	return written, err
}

func (c *change) has(text string) bool {
	token, _ := schema.ParseToken(text)
	stored, ok := c.schemas[c.Packages.Naming(token.Package).Dir(token.Module)]
	return ok && stored.API.Resources[token.Name] != nil
}
