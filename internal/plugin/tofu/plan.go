package tofu

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// clash is why each replacement deletes first. The protocol does not say what names an object. A new one under the
// same name would be refused, or be the old one again and go when that is deleted.
const clash = "the two might share a name"

// Plan implements provider.Provider.
func (h *hosted) Plan(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	token := req.URN.Type()
	if req.New == nil {
		k, err := h.resource(token)
		if err != nil {
			return provider.Plan{}, err
		}
		if h.opts.HoldsData == nil || h.opts.HoldsData(k.schema.Name) {
			return provider.Plan{Destroys: provider.OwnData}, nil
		}
		return provider.Plan{}, nil
	}
	k, err := h.resource(token)
	switch {
	case err != nil:
		return provider.Plan{}, err
	case req.Old != nil && recordOf(req.Old).Tainted():
		return planTainted(req), nil
	case h.configure == nil:
		return planUnconfigured(req), nil
	}
	p, err := h.planChange(ctx, k, req.URN, req.Old, req.New)
	if err != nil {
		return provider.Plan{}, err
	}
	result := provider.Plan{Inexact: p.LegacyTypeSystem, Warnings: p.warnings}
	all := p.declaration.all
	if req.Old == nil {
		result.Outputs = k.body.Predict(model.Conceal(p.outputs, nil, all), p.LegacyTypeSystem)
		return result, nil
	}
	next := model.Conceal(p.outputs, req.Old.Outputs, all, req.Old.Inputs)
	result.Changes, result.Clash = p.changes(k, p.prior.outputs(k, req.Old), next), clash
	if req.InPlace(result.Changes) {
		result.Outputs = k.body.Predict(next, false)
		// With no change this repeats an update that failed. The plugin has planned for none, and may yet touch what it computes.
		result.Inexact = result.Inexact || len(result.Changes) == 0
		result.NewID = !value.Equal(next["id"], req.Old.Outputs["id"])
	}
	return result, nil
}

func inputChanges(req provider.PlanRequest) (changes []provider.Change) {
	for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
		changes = append(changes, provider.Change{Change: change})
	}
	return changes
}

// planTainted replaces an object whose create failed, since nobody knows which of its steps were done.
func planTainted(req provider.PlanRequest) provider.Plan {
	state := value.Change{Path: value.Keys("(created)"), Old: value.String("in part"), New: value.String("whole")}
	taint := provider.Change{Change: state, Replace: true, Note: "its create failed"}
	return provider.Plan{Changes: append([]provider.Change{taint}, inputChanges(req)...), Clash: clash}
}

// planUnconfigured goes by the inputs alone. With a setting unknown, a plugin might fall back on a default and ask the wrong service.
func planUnconfigured(req provider.PlanRequest) provider.Plan {
	if req.Old == nil {
		return provider.Plan{}
	}
	return provider.Plan{Changes: inputChanges(req), Clash: clash, NewID: true}
}

type planKey struct {
	resource urn.URN
	isCreate bool
}

// planned is a plugin's plan, with what it answers.
type planned struct {
	protocol.Result
	outputs  value.Object
	warnings []string

	declaration *declaration
	old         model.Record
	prior       prior
}

// changes lists the differences between the prior and the planned outputs.
func (p *planned) changes(k *kind, prior, next value.Object) []provider.Change {
	var forcing []value.Path
	for _, path := range p.RequiresReplace {
		forcing = append(forcing, k.body.Path(path))
	}
	return append(k.body.Changes(prior, next, p.declaration.all, forcing), k.body.WriteOnlyChanges(forcing)...)
}

func (p *planned) answers(d *declaration, old model.Record) bool {
	sameOld := value.Equal(p.old.Outputs.Value(), old.Outputs.Value()) && value.Equal(p.old.Private.Value(), old.Private.Value())
	return sameOld && value.Identical(p.declaration.all.Value(), d.all.Value())
}

// planChange returns the plugin's plan for a create or an update. It asks again only if the question has
// changed, as it has in the apply when an input was unknown in the preview.
func (h *hosted) planChange(ctx context.Context, k *kind, u urn.URN, old, next *provider.Object) (*planned, error) {
	d, err := h.declarationOf(k, u, next)
	if err != nil {
		return nil, err
	}
	key := planKey{u, old == nil}
	if p := h.memory.planned.get(key); p != nil && p.answers(d, recordOf(old)) {
		return p, nil
	}
	p, err := h.askPlan(ctx, k, d, old)
	if err == nil {
		h.memory.planned.put(key, p)
	}
	return p, err
}

func (h *hosted) askPlan(ctx context.Context, k *kind, d *declaration, old *provider.Object) (p *planned, err error) {
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	p = &planned{declaration: d, old: recordOf(old)}
	if p.prior, err = h.priorOf(ctx, k, old); err != nil {
		return nil, err
	}
	proposed := protocol.Object{State: k.body.Propose(p.prior.State, d.config)}
	p.Result, err = h.client.Plan(ctx, k.schema, protocol.Change{Prior: p.prior.Object, Config: d.config, Next: proposed})
	switch {
	case err != nil:
	case p.State.IsNull() || !p.State.IsKnown():
		err = fmt.Errorf("%w: it plans no object", protocol.ErrNonsense)
	case !p.LegacyTypeSystem:
		err = k.body.CheckPlan(p.prior.State, d.config, p.State)
	}
	report := h.report(k, d.all, p.old.Outputs)
	if err != nil {
		return nil, report.error(err)
	}
	p.outputs, p.warnings = k.body.Outputs(p.State), report.warnings(p.Warnings)
	return p, nil
}
