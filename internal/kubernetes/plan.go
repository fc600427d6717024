package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/loss"
	"github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/patch"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Plan implements provider.Provider.
func (p *Provider) Plan(ctx context.Context, request provider.PlanRequest) (plan provider.Plan, err error) {
	if request.New == nil {
		if warning := record.Read(request.Old.Private).DeleteWarning; warning != "" {
			plan.Warnings = []string{warning}
		}
		plan.Destroys, err = p.appraiser.Destroys(ctx, request)
		return plan, err
	}
	planner := planner{loader: p.loader, request: request}
	if request.Old != nil {
		planner.findChanges(ctx)
		if !request.InPlace(planner.plan.Changes) {
			return planner.plan, nil
		}
	}
	if request.Effort != provider.ChangesOnly {
		err = planner.validate(ctx)
		return planner.plan, err
	}
	return planner.plan, planner.confirmInPlace(ctx)
}

// planner fills in the plan of one create or update.
type planner struct {
	loader  loader
	request provider.PlanRequest
	plan    provider.Plan
	// patchesImmutable is set if a patch changes a field that the server may not let it change.
	patchesImmutable bool
	// handedOver are the dropped fields that keep their values.
	handedOver quirks.Paths
}

// warn adds each warning once, though two dry runs may give it.
func (p *planner) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(p.plan.Warnings, warning) {
			p.plan.Warnings = append(p.plan.Warnings, warning)
		}
	}
}

// findChanges lists an update's changes. It asks the server, by a dry run, whether they can be made in place.
func (p *planner) findChanges(ctx context.Context) {
	stored := *p.request.Old
	old, next := resource.From(p.request.URN, stored, p.loader.peers), p.loader.describe(p.request.URN, *p.request.New)
	p.loader.learnShape(ctx, next)
	changes := hiddenChanges(old, next)
	removals, previous := patch.RemovalChanges(old, next.Inputs, stored.Outputs.Value())
	old.Inputs, stored.Inputs = previous, previous
	changes = append(changes, removals...)
	if !p.loader.cluster.Sandboxed() { // nothing ever runs there
		changes = append(changes, rerun(next, stored.Outputs.Value())...)
	}
	changes = append(changes, inputChanges(old, next)...)
	if old.Expired {
		p.plan.Changes = afterExpiry(old, next, changes)
		return
	}
	p.plan.Changes = changes
	p.warn(overrides(old)...)
	if len(changes) == 0 {
		return
	}
	if next.Patch {
		p.patchesImmutable = slices.ContainsFunc(changes, func(c provider.Change) bool { return mayBeImmutable(next, stored.Outputs, c.Path) })
	} else {
		p.judgeObjectChanges(ctx, old, next, stored)
	}
	// A replaced object is not scaled, and its deletion has a plan of its own.
	if next.Quirks.Holds == quirks.HoldsTemplated && (next.Patch || !replaces(changes)) {
		after := next.Inputs
		for _, path := range p.handedOver {
			after = after.With(path, old.Inputs.At(path))
		}
		p.plan.Destroys = loss.ScaledAway(stored.Outputs, old.Record, old.Inputs, after)
	}
}

// judgeObjectChanges marks the changes that replace a whole object, and warns of their effects.
func (p *planner) judgeObjectChanges(ctx context.Context, old, next *resource.Resource, stored provider.Object) {
	changes := p.plan.Changes
	if slices.ContainsFunc(changes, func(c provider.Change) bool { return c.Note != "" && !c.New.IsNull() }) {
		p.warn("`up` takes back the fields that others changed; to give one up, name it in IgnoreChanges or remove it from the program")
	}
	next.Continue(old.Record)
	var trial object.UpdateTrial
	if !replaces(changes) {
		trial = p.tryUpdate(ctx, next, old.Inputs)
		object.MarkReplacements(changes, next, stored, trial)
	}
	next.Peers().NoteChange(replaces(changes))
	switch {
	case !replaces(changes):
		p.warn(trial.Warnings...)
		p.warnOfStaying(ctx, old, next, trial.Cleared)
	case !old.Patch && old.Quirks.AtStake != "":
		p.warn(fmt.Sprintf("replacing %s deletes %s", old.Addr, old.Quirks.AtStake))
	}
}

// tryUpdate makes no dry run if the quirks can tell, or if the server cannot.
func (p *planner) tryUpdate(ctx context.Context, next *resource.Resource, previous value.Object) object.UpdateTrial {
	if next.Quirks.Exhaustive || next.Inputs.Value().HasUnknown() {
		return object.UpdateTrial{}
	}
	conn, err := p.loader.connect(ctx)
	if err != nil { // the cluster is unknown, or the update will report the error
		return object.UpdateTrial{}
	}
	return object.New(next, conn).TryUpdate(ctx, previous)
}

func (p *planner) warnOfStaying(ctx context.Context, old, next *resource.Resource, cleared quirks.Paths) {
	if !object.Drops(next, old.Inputs) {
		return
	}
	conn, err := p.loader.connect(ctx)
	if err != nil { // the update reports any error
		return
	}
	live, _ := applier.Fetch(ctx, conn.Client, old.Addr)
	p.warn(object.Staying(next, old.Inputs, live, cleared)...)
	p.handedOver, _ = object.New(next, conn).HandedOver(ctx, old.Inputs)
	for _, path := range p.handedOver {
		if old.DriftNote(path) == "" { // otherwise it has its new manager already
			p.warn(path.String() + " leaves the program but keeps its value, for a controller to take over; to reset it, set it instead")
		}
	}
}

// validate predicts the outputs, and makes a dry run where one can be made and is worth its request.
func (p *planner) validate(ctx context.Context) error {
	request := p.request
	r := p.loader.describe(request.URN, *request.New)
	p.loader.learnShape(ctx, r)
	p.plan.Outputs = r.WithNames(predict(r, request.Old))
	if p.loader.cluster.Unknown() {
		p.warn(applier.Unvalidated + "the cluster is not known yet")
		return nil
	}
	if r.Addr.ID() == "" || p.leavesToApply(r) {
		return nil
	}
	r, conn, err := p.loader.open(ctx, request.URN, *request.New)
	if err != nil {
		return err
	}
	r.UID = ""
	if request.Old != nil {
		r.Continue(record.Read(request.Old.Private))
	}
	trial, refusal := writerFor(r, conn).Try(ctx, request)
	if err := p.judgeNewPatch(ctx, r, conn.For(r)); err != nil {
		return err
	}
	p.warn(trial.Warnings...)
	maps.Copy(p.plan.Outputs, predictPayload(r, trial.Result))
	return p.judgeRefusal(r, conn.For(r), refusal)
}

// confirmInPlace returns the refusal that validate would, and no other error. Only a patch can be refused: an
// object is replaced instead. It works on a copy, since a plan of the changes alone predicts nothing.
func (p *planner) confirmInPlace(ctx context.Context) error {
	if !p.patchesImmutable {
		return nil
	}
	trial := *p
	if err := trial.validate(ctx); provider.IsNotInPlace(err) {
		return err
	}
	return nil
}

// leavesToApply reports whether a quick plan can do without the dry run.
func (p *planner) leavesToApply(r *resource.Resource) bool {
	switch {
	case p.request.Effort != provider.Quick:
		return false
	case r.Patch: // it changes what is not ours
		return false
	case p.request.Vacating: // the old object may be deleted first
		return false
	}
	forcedUpdate := p.request.Old != nil && p.loader.choices.Forces(r.Inputs) // its plan must list what it takes
	return !forcedUpdate
}

// judgeNewPatch finds the claims that a new patch destroys by scaling its target down.
func (p *planner) judgeNewPatch(ctx context.Context, r *resource.Resource, api applier.Applier) error {
	if !r.Patch || p.request.Old != nil {
		return nil
	}
	if r.Quirks.Holds != quirks.HoldsTemplated || r.Peers().Replaced() {
		return nil
	}
	live, err := api.Get(ctx)
	if err != nil {
		return err
	}
	p.plan.Destroys = loss.ScaledAway(live.Fields(), record.Record{}, nil, r.Inputs)
	return nil
}

// judgeRefusal sorts the error of a dry run. A fault of the resource is returned. What the
// rest of the plan may cure, or what only stops the dry run, goes in the plan.
func (p *planner) judgeRefusal(r *resource.Resource, api applier.Applier, err error) error {
	if err == nil {
		return nil
	}
	status, crd := kubeapi.Status(err), r.Addr.DefinitionAddress()
	crdChanges := p.loader.peers.Of(crd.Identity()).Changing()
	var missing address.Address
	switch {
	case r.Patch && errors.Is(err, applier.ErrGone):
		missing = r.Addr
	case status.NotServed() && !crdChanges:
		missing = crd
	case api.NamespaceMissing(status):
		missing = r.Addr.NamespaceAddress()
	case p.patchesImmutable && !crdChanges && onlyImmutable(status):
		return provider.NotInPlace(api.Explain(err))
	case status.Code == 0, strings.Contains(status.Message, "denied"), status.Invalid() && !crdChanges:
		return api.Explain(err)
	default:
		p.warn(applier.Unvalidated + status.Message)
		return nil
	}
	p.plan.Missing = map[string]error{missing.Identity(): api.Explain(err)}
	if !r.Patch {
		p.warn(applier.Unvalidated + "its namespace or its kind does not exist yet")
	}
	return nil
}

// onlyImmutable reports whether all that the server objects to is that fields cannot change.
func onlyImmutable(status *kubeapi.StatusError) bool {
	immutable := status.Immutable()
	return len(immutable) > 0 && len(immutable) == len(status.Details.Causes) && !status.Stale()
}
