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
	at := k.Names.AddressIn(req.Old.Inputs)
	plan, err := c.comparer(ctx, k, at).Differ().Diff(req)
	keepsName := req.New.Identity != "" && req.New.Identity == req.Old.Identity
	replaces := req.Replacing || len(plan.Changes) > 0 && !req.InPlace(plan.Changes)
	if err == nil && k.Rules.HoldsName != "" && keepsName && replaces {
		return plan, model.NameWouldBeHeld(k, at)
	}
	plan.Warnings = append(plan.Warnings, c.stopped().warnings(*req.Old)...)
	return plan, err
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
	if _, named := k.Names.NameAt(at); named {
		if err := checkNameFree(ctx, c, k, at, req); err != nil {
			return provider.Plan{}, err
		}
	}
	return provider.Plan{Outputs: k.AfterCreate(at, inputs)}, nil
}

// checkNameFree fails if a planned create would find its name taken.
func checkNameFree(ctx context.Context, c *Plain, k *model.Kind, at model.Address, req provider.PlanRequest) error {
	if req.Vacating || req.Effort != provider.Thorough || c.offline {
		return nil
	}
	live, err := c.fetch(ctx, k, at, nil)
	switch code := transport.Code(err); {
	case model.IsAssumed(live):
		return nil
	case live != nil:
		return &provider.ExistsError{ID: k.Names.ID(at, live)}
	case err == nil && model.HoldsName(k):
		return model.NameHeld(k, at)
	case k.SaysMissing(err):
		return nil
	case code == http.StatusForbidden || code == http.StatusBadRequest:
		return nil // the same plan may make the project, enable the API or grant the right
	}
	return Advise(err)
}
