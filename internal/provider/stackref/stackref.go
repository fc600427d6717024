// Package stackref reads the outputs of other stacks for a program. It can only read,
// and gets at the stacks through a function, so it knows no state store.
package stackref

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Package starts the token of a stack reference.
const Package = "pulumi"

// Outputs returns a stack's outputs with their secrets marked. An empty project means
// the reader's own.
type Outputs func(ctx context.Context, project, stack string) (value.Object, error)

// New returns the package's provider.Factory.
func New(outputs Outputs) provider.Factory {
	return func(provider.Config) (provider.Provider, error) { return reader{outputs: outputs}, nil }
}

// reader has only the methods that come before a resource is in state: Check refuses
// every managed one, so the engine can reach no other.
type reader struct {
	provider.Provider
	outputs Outputs
}

func (reader) Check(context.Context, provider.CheckRequest) (provider.Checked, error) {
	return provider.Checked{}, errors.New("a stack can be referred to, but not managed as a resource")
}

func (r reader) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	if req.URN.Type() != goal.StackReference {
		return nil, fmt.Errorf("there is no built-in type %s", req.URN.Type())
	}
	var project string
	parts := strings.Split(req.ID, "/")
	if len(parts) > 1 {
		project = parts[len(parts)-2] // an organization before it has no meaning here
	}
	if len(parts) > 3 || len(parts) > 1 && project == "" {
		return nil, &diag.Error{Cause: fmt.Errorf("%q does not name a stack", req.ID), Next: "write STACK, or PROJECT/STACK"}
	}
	outputs, err := r.outputs(ctx, project, parts[len(parts)-1])
	if err != nil {
		return nil, err
	}
	return &provider.Object{ID: req.ID, Outputs: value.Object{"name": value.String(req.ID), "outputs": outputs.Clone().Value()}}, nil
}
