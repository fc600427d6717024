package stash

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Dialect has nothing to translate: Purlin stores a stash in Pulumi's form.
type Dialect struct{}

// Settings implements dialect.Dialect.
func (Dialect) Settings(value.Object) (value.Object, error) { return value.Object{}, nil }

// Goal implements dialect.Dialect.
func (Dialect) Goal(g goal.Goal, _ value.Object) (goal.Goal, error) { return g, nil }

// Result implements dialect.Dialect.
func (Dialect) Result(_ goal.Goal, result goal.Result) goal.Result { return result }

// Invoke implements dialect.Dialect.
func (Dialect) Invoke(context.Context, dialect.Invocation) (value.Object, error) {
	return nil, errors.New("Purlin does not have this built-in function")
}

// Adopt implements dialect.Dialect.
func (Dialect) Adopt(_ context.Context, r dialect.Resource, _ value.Object, _ provider.Provider) (provider.Object, error) {
	return provider.Object{ID: r.ID, Inputs: r.Inputs, Outputs: r.Outputs, AutoNamed: true}, nil
}

// Export implements dialect.Dialect.
func (Dialect) Export(u urn.URN, object provider.Object) (dialect.Resource, error) {
	return dialect.Resource{URN: u, ID: object.ID, Inputs: object.Inputs, Outputs: object.Outputs}, nil
}
