package main

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// null is a provider with no cloud behind it: an object is what state says it is.
type null struct{ provider.InProcess }

func (null) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	name := req.Inputs["name"].Text()
	return provider.Checked{Object: provider.Object{ID: name, Identity: name, Inputs: req.Inputs}}, nil
}

func (null) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, _ error) {
	if req.New == nil {
		return provider.Plan{Destroys: provider.OwnData}, nil
	}
	if req.Old != nil {
		for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
			plan.Changes = append(plan.Changes, provider.Change{Change: change})
		}
	}
	plan.Outputs = req.New.Inputs
	return plan, nil
}

func (null) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	return &stored.Object, nil
}

func (null) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	return nil, errors.ErrUnsupported
}

func (null) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	object.Outputs = object.Inputs
	return object, nil
}

func (n null) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return n.Create(ctx, m)
}

func (null) Delete(context.Context, provider.Mutation) error { return nil }

func (null) Recover(context.Context, provider.Mutation) (*provider.Object, error) {
	return nil, errors.ErrUnsupported
}
