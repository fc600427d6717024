// Package stash provides Pulumi's built-in Stash, which keeps in state the first value that it was given.
package stash

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Type is the token of a stash. Its output "input" is the latest value, and "output" the first.
const Type = "pulumi:index:Stash"

// Provider manages stashes. It calls nothing.
type Provider struct{ provider.InProcess }

// Check implements provider.Provider.
func (Provider) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	for _, name := range req.Inputs.Keys() {
		if name != "input" {
			return provider.Checked{}, &diag.Error{Field: name, Cause: errors.New("a Stash has no such field"), Next: "put the value in input"}
		}
	}
	if _, given := req.Inputs["input"]; !given {
		return provider.Checked{}, &diag.Error{Field: "input", Cause: errors.New("it is required"), Next: "give the value to keep"}
	}
	return provider.Checked{Object: provider.Object{Inputs: req.Inputs, AutoNamed: true}}, nil
}

// outputs returns those of a stash with the given inputs. Old is nil for a new one.
func outputs(old *provider.Object, inputs value.Object) value.Object {
	input := inputs["input"]
	if old == nil {
		return value.Object{"input": input, "output": input}
	}
	kept := old.Outputs["output"]
	if value.Equal(kept, input) { // what the program has since called a secret must not stay in clear
		kept = kept.SecretLike(input)
	}
	return value.Object{"input": input, "output": kept}
}

// Plan implements provider.Provider.
func (Provider) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, _ error) {
	if req.New == nil {
		return plan, nil
	}
	plan.Outputs = outputs(req.Old, req.New.Inputs)
	if req.Old == nil {
		return plan, nil
	}
	for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
		plan.Changes = append(plan.Changes, provider.Change{Change: change})
	}
	if before, after := req.Old.Outputs["output"], plan.Outputs["output"]; !value.Identical(before, after) {
		change := value.Change{Path: value.Keys("output"), Old: before.SecretLike(after), New: after}
		plan.Changes = append(plan.Changes, provider.Change{Change: change, Note: "becomes a secret"})
	}
	return plan, nil
}

// Create implements provider.Provider.
func (Provider) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	object.ID, object.Outputs = m.RequestID, outputs(nil, object.Inputs)
	return object, nil
}

// Update implements provider.Provider.
func (Provider) Update(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	object.ID, object.Outputs = m.Old.ID, outputs(m.Old, object.Inputs)
	return object, nil
}

// Read implements provider.Provider.
func (Provider) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	return &stored.Object, nil
}

// Lookup implements provider.Provider.
func (Provider) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	return nil, &diag.Error{
		Cause: errors.New("a Stash exists only in state, so it cannot be imported or read"), Next: "declare it with its value",
	}
}

// Delete implements provider.Provider.
func (Provider) Delete(context.Context, provider.Mutation) error { return nil }

// Recover finds the stash as it was: a change that never reached the store did not happen.
func (Provider) Recover(_ context.Context, m provider.Mutation) (*provider.Object, error) {
	return m.Old, nil
}
