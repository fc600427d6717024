package providertest

import (
	"context"
	"fmt"
	"sync"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// driver makes the engine's calls for one resource.
type driver struct {
	reporter
	Subject
	provider provider.Provider
	// made is the object to delete when the check ends, if any.
	made *provider.Object
}

func (d *driver) urn() urn.URN { return urn.New("dev", "providertest", "", d.Token, "subject") }

func (d *driver) must(what string, err error) {
	if err != nil {
		d.Helper()
		d.Fatalf("%s: %v", what, err)
	}
}

func (d *driver) expect(holds bool, format string, args ...any) {
	if !holds {
		d.Helper()
		d.Fatalf(format, args...)
	}
}

// reopen starts a new run. The context of the opening ends at once, as it may in the engine.
func (d *driver) reopen() {
	if last := d.provider; last != nil {
		d.provider = nil
		d.must("Close", last.Close())
	}
	ctx, cancel := context.WithCancel(d.Context())
	defer cancel()
	opened, err := d.Open(ctx, provider.Config{Settings: d.Settings, Run: provider.NewRun(2)})
	d.must("open", err)
	d.provider = opened
}

// cleanUp ignores errors, which the life cycle and close checks report.
func (d *driver) cleanUp() {
	if d.provider == nil {
		return
	}
	if d.made != nil {
		_ = d.provider.Delete(d.Context(), d.mutation(d.made, nil, provider.Plan{}))
	}
	_ = d.provider.Close()
}

func (d *driver) check(inputs value.Object, old *provider.Object) *provider.Object {
	request := provider.CheckRequest{URN: d.urn(), Inputs: inputs.Clone(), Old: old, Suffix: uuid.NewString()[:7]}
	checked, err := d.provider.Check(d.Context(), request)
	d.must("Check", err)
	return &checked.Object
}

func (d *driver) tryPlan(old, next *provider.Object, effort provider.Effort) (provider.Plan, error) {
	managed := func(string) bool { return false }
	return d.provider.Plan(d.Context(), provider.PlanRequest{URN: d.urn(), Old: old, New: next, Effort: effort, Managed: managed})
}

func (d *driver) plan(old, next *provider.Object, effort provider.Effort) provider.Plan {
	planned, err := d.tryPlan(old, next, effort)
	d.must("Plan", err)
	return planned
}

func (d *driver) read(object *provider.Object) *provider.Object {
	live, err := d.provider.Read(d.Context(), provider.Stored{URN: d.urn(), Object: *object})
	d.must("Read", err)
	return live
}

// live reads the object that was made.
func (d *driver) live() *provider.Object {
	live := d.read(d.made)
	d.expect(live != nil, "Read does not find the object")
	return live
}

func (d *driver) mutation(old, next *provider.Object, planned provider.Plan) provider.Mutation {
	return provider.Mutation{URN: d.urn(), Old: old, New: next, Changes: planned.Changes, Planned: planned.Planned(),
		RequestID: uuid.NewString(), Tracker: new(tracker)}
}

// write plans twice as the engine does, creates or updates, and holds the result against both plans.
func (d *driver) write(old *provider.Object, inputs value.Object) provider.Mutation {
	next := d.check(inputs, old)
	shown, final := d.plan(old, next, provider.Thorough), d.plan(old, next, provider.ChangesOnly)
	d.expect(describe(shown.Changes) == describe(final.Changes), "the changes depend on the effort: %v and %v", shown.Changes, final.Changes)
	m, method := d.mutation(old, next, final), d.provider.Create
	if old != nil {
		method = d.provider.Update
	}
	object, err := method(d.Context(), m)
	d.must("the write", err)
	object.Needs, object.AutoNamed = next.Needs, next.AutoNamed
	d.made = &object
	d.expect(object.ID != "", "the result has no id")
	d.expect(next.Identity == "" || next.Identity == object.Identity, "the identity is %q, and Check said %q", object.Identity, next.Identity)
	for _, tree := range []value.Object{object.Inputs, object.Outputs, object.Private, final.Private} {
		d.expect(!tree.Value().HasUnknown(), "an unknown would be stored: %v", tree)
	}
	if !final.Inexact {
		d.must("the plan that was shown", plan.CheckResult(shown.Outputs, object.Outputs))
		d.must("the apply's plan", plan.CheckResult(final.Outputs, object.Outputs))
	}
	return m
}

func (d *driver) delete() provider.Mutation {
	live := d.live()
	m := d.mutation(live, nil, d.plan(live, nil, provider.Thorough))
	d.must("Delete", d.provider.Delete(d.Context(), m))
	d.made = nil
	return m
}

// changesTo returns what it takes to bring the live object to the inputs.
func (d *driver) changesTo(inputs value.Object) []provider.Change {
	live := d.live()
	return d.plan(live, d.check(inputs, live), provider.Thorough).Changes
}

func (d *driver) expectSettled(inputs value.Object) {
	changes := d.changesTo(inputs)
	d.expect(len(changes) == 0, "the next plan is not empty: %v", changes)
}

// recover asks a new run about a mutation, with no more than its intent holds.
func (d *driver) recover(m provider.Mutation) (*provider.Object, error) {
	d.reopen()
	if saved, ok := m.Tracker.(*tracker); ok {
		m.Progress = saved.durable()
	}
	m.Changes = nil
	return d.provider.Recover(d.Context(), m)
}

func describe(changes []provider.Change) (text string) {
	for _, change := range changes {
		text += fmt.Sprintln(change.Path, change.Replace)
	}
	return text
}

// tracker keeps what a crash cannot lose: all that was saved, and nothing that was only noted.
type tracker struct {
	mu       sync.Mutex
	progress value.Object
}

func (t *tracker) Save(_ context.Context, progress value.Object) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress = progress.Clone()
	return nil
}

func (t *tracker) durable() value.Object {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress
}

func (*tracker) Note(value.Object) {}
func (*tracker) Status(string)     {}
