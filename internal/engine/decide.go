package engine

import (
	"cmp"
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// decider works out the step for one managed resource. It asks the provider for the facts,
// and package plan draws the conclusions. The plan and the apply both use it, the apply with more inputs known.
type decider struct {
	trustState bool
	providers  *providers
	reads      *reads
	finder     *finder
	scrubber   *secrets.Scrubber
	warnings   *warnings
}

// decision is one resource's step in the making.
type decision struct {
	step *plan.Step
	old  *state.Record // nil if there is none
	// force is set when the whole plan calls for a replacement.
	force  *plan.Force
	effort provider.Effort

	through            *instance
	ignored, replaceOn []value.Path
	// current is the live object that the step starts from, if any.
	current *provider.Object
	// planned is the provider's last plan: that of the update, or after planCreate that of the create.
	planned provider.Plan
}

// decide fills in a decision of which only the first four fields are set.
func (dr *decider) decide(d *decision) error {
	step := d.step
	var problems [3]error
	d.through, problems[0] = dr.providers.forGoal(step.Goal)
	d.ignored, problems[1] = plan.Paths("IgnoreChanges", step.IgnoreChanges)
	d.replaceOn, problems[2] = plan.Paths("ReplaceOnChanges", step.ReplaceOnChanges)
	if err := errors.Join(problems[:]...); err != nil {
		return err
	}
	switch {
	case d.old == nil && !step.ID.IsNull():
		return dr.adopt(d)
	case d.old == nil || d.old.Gone:
		return dr.create(d, plan.Create)
	}
	if err := d.through.understands(d.old); err != nil {
		return err
	}
	step.Options = plan.OptionChanges(d.old, step)
	if dr.trustState && d.force == nil && dr.sameAsStored(d) {
		return nil
	}
	return dr.revise(d)
}

// sameAsStored tries the record in place of a read. It changes the step only if there is nothing to do.
func (dr *decider) sameAsStored(d *decision) bool {
	if d.old.Object.Version.Schema != d.through.provider.Version(d.old.URN.Type()).Schema {
		return false // only a read brings it to the provider's schema
	}
	if d.old.Object.Version.Location != d.through.location.text {
		return false // only a read shows that it is there too
	}
	trial, step := *d, *d.step
	trial.step, trial.effort = &step, provider.ChangesOnly
	if err := dr.compare(&trial, &d.old.Object); err != nil || step.Action != plan.Same {
		return false
	}
	*d.step, d.current = step, trial.current
	return true
}

func (dr *decider) check(d *decision, inputs value.Object, old *provider.Object) (provider.Object, error) {
	checked, err := dr.providers.check(d.step.Goal, inputs, old)
	if err != nil {
		return checked.Object, err
	}
	dr.scrubber.Learn(checked.Unstored.Value())
	dr.warnings.add(checked.Warnings...)
	dr.providers.places.note(ownerOf(d.step.Goal), d.step.URN, checked.Defaults)
	return *conceal(dr.scrubber, checked.Object, inputs), nil
}

// create decides on a new object, from the program's own inputs and under a new name.
func (dr *decider) create(d *decision, action plan.Action) (err error) {
	d.step.Action = action
	d.step.Object, err = dr.check(d, d.step.Inputs, nil)
	return err
}

// revise decides on a resource that has a record.
func (dr *decider) revise(d *decision) error {
	before, err := dr.providers.forRecord(d.old)
	if err != nil {
		return err
	}
	if before != d.through || d.old.URN.Type() != d.step.URN.Type() {
		// The new provider or type takes over only an object that it can name.
		next, err := dr.check(d, d.step.Inputs, nil)
		if err != nil {
			return err
		}
		if underOldName, err := dr.check(d, d.step.Inputs, &d.old.Object); err == nil && next.AutoNamed {
			next = underOldName
		}
		if next.Identity != "" && next.Identity != d.old.Object.Identity {
			return dr.replaceElsewhere(d, before, next)
		}
	}
	live, err := dr.reads.live(d.through, d.old, d.step.URN)
	if err != nil {
		return err
	}
	if live == nil {
		d.step.Vanished = true
		return dr.create(d, plan.Create)
	}
	return dr.compare(d, live)
}

// replaceElsewhere decides on a resource whose new provider or type makes it another object.
func (dr *decider) replaceElsewhere(d *decision, before *instance, next provider.Object) error {
	live, err := dr.reads.live(before, d.old, d.old.URN)
	if err != nil {
		return err
	}
	if live == nil {
		d.step.Vanished = true
		return dr.create(d, plan.Create)
	}
	d.step.Changes = plan.IdentityChanges(*live, next)
	return dr.create(d, plan.Replace)
}

// adopt decides on a resource with the Import option.
func (dr *decider) adopt(d *decision) error {
	step := d.step
	if step.ID.IsUnknown() || step.ID.IsSecret() {
		return &diag.Error{Field: "Import", Cause: errors.New("the id is unknown or secret"), Next: "give the id as plain text"}
	}
	like, err := dr.check(d, step.Inputs, nil)
	if err != nil {
		return err
	}
	found, err := dr.finder.find(d.through, provider.LookupRequest{URN: step.URN, ID: step.ID.Text(), Like: &like})
	if err != nil {
		return err
	}
	found.AutoNamed, step.Import = like.AutoNamed, true
	if err := dr.compare(d, found); err != nil {
		return err
	}
	return plan.CheckImport(step)
}

// compare decides on the way from a live object to the goal.
func (dr *decider) compare(d *decision, live *provider.Object) error {
	wanted, err := dr.check(d, plan.Ignore(d.step.Inputs, live.Inputs, d.ignored), live)
	if err != nil {
		return err
	}
	d.current = new(*live) // its own secrets were marked when it was read
	if wanted.Inputs.Value().HasSecret() {
		d.current = conceal(dr.scrubber, *live, wanted.Inputs)
	}
	if d.old != nil {
		d.current.Problem = cmp.Or(d.current.Problem, d.old.FailedUpdate)
	}
	facts := plan.Facts{Record: d.old, Live: *d.current, Wanted: wanted, ReplaceOn: d.replaceOn, Force: d.force}
	d.planned, facts.Err = d.through.plan(provider.PlanRequest{
		URN: d.step.URN, Old: d.current, New: &wanted, Effort: d.effort, ReplaceOn: d.replaceOn, Replacing: d.force != nil,
	})
	facts.Plan = d.planned
	*d.step, err = plan.Revise(*d.step, facts)
	d.step.Before = d.current
	if err != nil || d.step.Action != plan.Replace {
		return err
	}
	if err := dr.create(d, plan.Replace); err != nil {
		return err
	}
	d.step.Changes = plan.SuccessorChanges(d.step, wanted.Inputs)
	return nil
}

// planCreate asks the provider about the new object that the step makes.
func (d *decision) planCreate(vacating bool) (err error) {
	d.planned, err = d.through.plan(provider.PlanRequest{URN: d.step.URN, New: &d.step.Object, Effort: d.effort, Vacating: vacating})
	return err
}

// changes returns the step's changes as the provider gave them.
func (d *decision) changes() []provider.Change {
	changes := make([]provider.Change, len(d.step.Changes))
	for i, change := range d.step.Changes {
		changes[i] = change.Change
	}
	return changes
}
