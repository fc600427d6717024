package rest

import (
	"context"
	"net/http"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
)

// Check is as in provider.Provider.
func (c *Plain) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Checked{}, err
	}
	ch := model.NewChecker(k, req)
	child := ch.Child()
	inherited, conflict := Host{c}.Inherit(ctx, child)
	ch.Inherit(inherited, conflict)
	defaults := Host{c}.DefaultsFor(k.Names.Service, ch.Child(), req.Old)
	checked, err := ch.Finish(defaults)
	if err == nil {
		c.noteChecked(k, checked.Object, defaults.Kept)
	}
	return checked, err
}

// Compare returns the part of an update's plan that says what changes.
func (c *Plain) Compare(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Plan{}, err
	}
	return c.comparer(ctx, k, k.Names.AddressIn(req.Old.Inputs)).Differ().Diff(req)
}

// Predict returns the part of a plan that says what a create or an update will lead to.
func (c *Plain) Predict(ctx context.Context, req provider.PlanRequest, _ []provider.Change) (provider.Plan, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Plan{}, err
	}
	inputs := req.New.Inputs
	at := k.Names.AddressIn(inputs)
	if req.Old != nil {
		return provider.Plan{Outputs: c.comparer(ctx, k, at).Differ().AfterUpdate(*req.Old, inputs)}, nil
	}
	if _, named := k.Names.NameAt(at); named && !req.Vacating && req.Effort == provider.Thorough && !c.offline {
		live, err := c.get(ctx, k, at, nil)
		if live != nil {
			return provider.Plan{}, &provider.ExistsError{ID: k.Names.ID(at, live)}
		}
		// The same plan may make the project, enable the API or grant the right.
		if code := transport.Code(err); err != nil && code != http.StatusForbidden && code != http.StatusBadRequest {
			return provider.Plan{}, err
		}
	}
	return provider.Plan{Outputs: k.AfterCreate(at, inputs)}, nil
}
