package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// decision works out the step for one managed resource by asking its provider.
// The plan and the apply both use it, the apply with more inputs known.
type decision struct {
	*session
	step *plan.Step
	old  *state.Record // nil if there is none
	// force is set when the whole plan calls for a replacement.
	force *plan.Force

	effort  provider.Effort
	planned provider.Plan

	through *instance
	// current is the live object that the step starts from, if any.
	current            *provider.Object
	ignored, replaceOn []value.Path
}

func (s *session) suffix(u urn.URN) string { return plan.Suffix(s.base, u) }

func (s *session) decide(step *plan.Step, old *state.Record, force *plan.Force, effort provider.Effort) (*decision, error) {
	d := &decision{session: s, step: step, old: old, force: force, effort: effort}
	var problems [3]error
	d.through, problems[0] = s.providerFor(step.Goal)
	d.ignored, problems[1] = plan.Paths("IgnoreChanges", step.IgnoreChanges)
	d.replaceOn, problems[2] = plan.Paths("ReplaceOnChanges", step.ReplaceOnChanges)
	if err := errors.Join(problems[:]...); err != nil {
		return nil, err
	}
	switch {
	case old == nil && !step.ID.IsNull():
		return d, d.adopt()
	case old == nil || old.Gone:
		return d, d.create(plan.Create)
	}
	step.Options = plan.OptionChanges(old, step)
	if s.req.TrustState && force == nil {
		trial := *step
		d.effort = provider.ChangesOnly
		if err := d.compare(&old.Object); err == nil && step.Action == plan.Same {
			return d, nil
		}
		*step, d.effort = trial, effort
	}
	return d, d.revise()
}

func (d *decision) check(inputs value.Object, old *provider.Object) (provider.Checked, error) {
	checked, err := d.through.Check(d.askCtx, provider.CheckRequest{URN: d.step.URN, Inputs: inputs, Old: old, Suffix: d.suffix(d.step.URN)})
	if err == nil {
		checked.Object = *d.conceal(checked.Object, inputs)
		d.warn(checked.Warnings)
		d.places.note(ownerOf(d.step.Goal), d.step.URN, checked.Defaults)
	}
	return checked, err
}

// create plans a new object, from the program's own inputs and under a new name.
func (d *decision) create(action plan.Action) error {
	checked, err := d.check(d.step.Inputs, nil)
	d.step.Action, d.step.Object = action, checked.Object
	return err
}

// replace plans the successor of an object. It starts afresh, so the plan also shows
// what an update would have kept: the automatic name, ignored fields, earlier defaults.
func (d *decision) replace(kept value.Object) error {
	if err := d.create(plan.Replace); err != nil || d.step.Maybe {
		return err
	}
	for _, change := range rawChanges(kept, d.step.Object.Inputs) {
		if !slices.ContainsFunc(d.step.Changes, func(shown plan.Change) bool { return shown.Path.Overlaps(change.Path) }) && !change.Old.HasUnknown() {
			d.step.Changes = append(d.step.Changes, plan.Change{Change: change})
		}
	}
	return nil
}

// revise plans a resource that has a record.
func (d *decision) revise() error {
	before, err := d.providerOf(d.old)
	if err != nil {
		return err
	}
	if before != d.through || d.old.URN.Type() != d.step.URN.Type() {
		// The new provider or type takes over only an object that it can name.
		checked, err := d.check(d.step.Inputs, nil)
		if err != nil {
			return err
		}
		if kept, err := d.check(d.step.Inputs, &d.old.Object); err == nil && checked.AutoNamed {
			checked = kept
		}
		if checked.Identity != "" && checked.Identity != d.old.Object.Identity {
			return d.relocate(before, checked.Object)
		}
	}
	live, err := d.live(d.through, d.old, d.step.URN)
	if err != nil {
		return err
	}
	if live == nil {
		d.step.Vanished = true
		return d.create(plan.Create)
	}
	return d.compare(live)
}

// relocate plans a resource whose new provider or type makes it another object.
func (d *decision) relocate(before *instance, next provider.Object) error {
	live, err := d.live(before, d.old, d.old.URN)
	if err != nil {
		return err
	}
	if d.step.Vanished = live == nil; d.step.Vanished {
		return d.create(plan.Create)
	}
	identity := value.Change{Path: value.Keys("(identity)"), Old: value.String(live.Identity), New: value.String(next.Identity)}
	changes := []provider.Change{{Change: identity, Replace: true, Note: "its provider or type has changed"}}
	d.step.Changes = plan.Annotate(append(changes, rawChanges(live.Inputs, next.Inputs)...), nil, nil)
	return d.create(plan.Replace)
}

// adopt plans a resource with the Import option.
func (d *decision) adopt() error {
	if d.step.ID.IsUnknown() || d.step.ID.IsSecret() {
		return &diag.Error{Field: "Import", Cause: errors.New("the id is unknown or secret"), Next: "give the id as plain text"}
	}
	like, err := d.check(d.step.Inputs, nil)
	if err != nil {
		return err
	}
	found, err := d.lookup(d.askCtx, d.through, provider.LookupRequest{URN: d.step.URN, ID: d.step.ID.Text(), Like: &like.Object})
	if err != nil {
		return err
	}
	found.AutoNamed, d.step.Import = like.AutoNamed, true
	if err := d.compare(found); err != nil || d.step.Action != plan.Replace {
		return err
	}
	change := d.step.Changes[slices.IndexFunc(d.step.Changes, func(c plan.Change) bool { return c.Replace })]
	return &diag.Error{Field: change.Path.String(),
		Cause: plan.Refuse(plan.ImportDiffers, "the object to import has %s and the program says %s, which would replace it", change.Old, change.New),
		Next:  "make the program match the object"}
}

// compare plans the way from a live object to the goal.
func (d *decision) compare(live *provider.Object) error {
	step := d.step
	checked, err := d.check(plan.Ignore(step.Inputs, live.Inputs, d.ignored), live)
	if err != nil {
		return err
	}
	live = d.conceal(*live, checked.Inputs)
	d.current, step.Object = live, checked.Object
	var drift []value.Change
	if d.old != nil {
		drift = value.Diff(d.old.Object.Inputs.Value(), live.Inputs.Value())
		live.Problem = cmp.Or(live.Problem, d.old.FailedUpdate)
	}
	var diff provider.Plan
	var refusal error
	d.withSlot(func() {
		diff, refusal = d.through.Plan(d.askCtx, provider.PlanRequest{URN: step.URN, Old: live, New: &checked.Object,
			Effort: d.effort, ReplaceOn: d.replaceOn, Replacing: d.force != nil})
	})
	if refusal != nil && !provider.IsNotInPlace(refusal) {
		return refusal
	}
	d.planned = diff
	if refusal != nil {
		// A change that cannot be made in place is no obstacle to a replacement.
		diff.Changes = rawChanges(live.Inputs, checked.Inputs)
	}
	for i, change := range diff.Changes {
		diff.Changes[i].Old = change.Old.SecretLike(live.Inputs.At(change.Path)).SecretLike(change.New)
		diff.Changes[i].New = change.New.SecretLike(checked.Inputs.At(change.Path)).SecretLike(change.Old)
	}
	step.Changes = plan.Annotate(diff.Changes, d.replaceOn, drift)
	step.Warnings = diff.Warnings
	step.Action, step.Maybe = plan.Decide(step.Changes)
	if d.force != nil && (step.Action != plan.Replace || step.Maybe) {
		step.Action, step.Maybe, step.MakesWayFor = plan.Replace, d.force.Maybe, d.force.For
	}
	switch {
	case step.Action == plan.Replace:
		if diff.Clash != "" && !step.DeleteBeforeReplace {
			step.DeleteBeforeReplace, step.Warnings = true, append(step.Warnings, "the old one is deleted first: "+diff.Clash)
		}
		return d.replace(checked.Inputs)
	case refusal != nil:
		return refusal
	case live.Problem != "":
		step.Action, step.Repairs = plan.Update, live.Problem
	case step.Action == plan.Same:
		step.Object = *live
		step.Object.Inputs, step.Object.Needs, step.Object.AutoNamed = checked.Inputs, checked.Needs, checked.AutoNamed
		// Check knows facts of the program, and Read facts of the cloud.
		if len(checked.Private) > 0 {
			step.Object.Private = live.Private.Clone()
			maps.Copy(step.Object.Private, checked.Private)
		}
	}
	if step.Action == plan.Update && diff.Destroys != "" {
		step.DataLoss = "the update destroys " + diff.Destroys
	}
	return nil
}

func rawChanges(before, after value.Object) []provider.Change {
	var changes []provider.Change
	for _, change := range value.Diff(before.Value(), after.Value()) {
		changes = append(changes, provider.Change{Change: change})
	}
	return changes
}

// changes returns the step's changes as the provider gave them.
func (d *decision) changes() []provider.Change {
	changes := make([]provider.Change, len(d.step.Changes))
	for i, change := range d.step.Changes {
		changes[i] = change.Change
	}
	return changes
}
