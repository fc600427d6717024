package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

var errNoLongerDeclared = errors.New("the program no longer declares it")

// applying is the handler of the pass that carries a plan's steps out.
type applying struct {
	plan *plan.Plan
	base *state.Snapshot
	// narrowed is set when the run leaves resources out.
	narrowed bool

	journal    *journal
	keys       *keys
	events     *events
	tally      *tally
	providers  *providers
	finder     *finder
	decider    *decider
	mutator    *mutator
	remover    *remover
	expansions *expansions
	enforcer   *enforcer

	steps map[urn.URN]*plan.Step
	// stream and idle are nil for a program that lists its resources ahead.
	stream *stream
	// idle holds the steps that make no call and come after none, so that none need wait for them.
	idle map[urn.URN]bool

	mu   sync.Mutex
	done map[urn.URN]state.Key
}

// run runs the program for real, and stores its outputs.
func (a *applying) run(runner *runner) error {
	a.steps, a.done = make(map[urn.URN]*plan.Step, len(a.plan.Steps)), map[urn.URN]state.Key{}
	for _, step := range a.plan.Steps {
		a.steps[step.URN] = step
	}
	pass := runner.newApply(a)
	out := pass.relayPrints(nil)
	err := pass.run()
	out.stop()
	out.flush()
	if errors.Is(err, errDeferred) && !a.journal.broken() {
		return a.unfinished()
	}
	if err != nil || a.journal.broken() {
		if slices.ContainsFunc(a.plan.Deletes, (*plan.Step).Notable) {
			a.events.notice("the planned deletions wait for a run in which every other step succeeds")
		}
		return errors.Join(err, errNotRun)
	}
	if charts := a.expansions.awaited(); len(charts) > 0 {
		return &unfinishedError{unplanned: charts}
	}
	if !a.expansions.anyPutOff() { // or else the program has exported nothing
		a.storeOutputs(pass.exports)
	}
	return nil
}

func (a *applying) storeOutputs(exports value.Object) {
	outputs := a.keys.storableOutputs(exports, a.base.Outputs)
	for name, output := range outputs {
		if !output.HasUnknown() {
			continue
		}
		// It comes from a resource that this run left out.
		outputs[name] = a.base.Outputs[name]
		if outputs[name].IsNull() {
			delete(outputs, name)
		}
	}
	if !value.Identical(outputs.Value(), a.base.Outputs.Value()) {
		a.journal.storeOutputs(outputs)
	}
}

// unfinished says why steps were put off. Unless a further round would get further, that ends the run.
func (a *applying) unfinished() error {
	deferred := a.stream.deferrals()
	unplanned := slices.DeleteFunc(slices.Clone(deferred), func(u urn.URN) bool { return a.steps[u] != nil })
	late, absent := a.stream.overdueResources()
	if len(unplanned)+len(late) > 0 {
		return &unfinishedError{unplanned: unplanned, late: late}
	}
	return &diag.Error{
		Cause: plan.Refuse(plan.NoOrder, "%s must wait for %s, which the program declares only once that is done",
			listLabels(deferred), listLabels(absent)),
		Next: "declare the one that is waited for first, outside any callback on the other",
	}
}

func (a *applying) expectStream(s *stream) []urn.URN {
	a.stream, a.idle = s, plan.Idle(a.steps)
	return slices.Collect(maps.Keys(a.steps))
}

func (a *applying) waitsFor(u urn.URN) []urn.URN {
	step := a.steps[u]
	if step == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(step.Implied, step.After), func(other urn.URN) bool { return a.idle[other] })
}

// outOfOrder reports whether a step's record may be written before one that it depends on.
func (a *applying) outOfOrder(step *plan.Step) bool {
	return a.narrowed || slices.ContainsFunc(step.Implied, func(u urn.URN) bool { return a.idle[u] })
}

func (*applying) checkSettings(value.Object, goal.SettingUse) error { return nil }

// declare checks that the program declares what it did for the plan, and then renames
// the records of renamed resources in one entry, so that two never share a URN. An object that is
// to be replaced gets its new RetainOnDelete in that entry too.
func (a *applying) declare(resources []urn.URN) error {
	declared := make(map[urn.URN]bool, len(resources))
	for _, u := range resources {
		declared[u] = true
		if a.steps[u] == nil && !a.expansions.isPutOff(u) {
			return diag.About(u, "", plan.Deviation("", errors.New("the program now declares it")))
		}
	}
	var entry state.Entry
	current := a.base.Current()
	claimed := map[state.Key]bool{}
	for _, step := range a.plan.Steps {
		claimed[step.Key] = true
	}
	for _, step := range a.plan.Steps {
		if !declared[step.URN] {
			return diag.About(step.URN, step.Source, plan.Deviation("", errNoLongerDeclared))
		}
		if r := a.base.Records[step.Key]; r != nil {
			renamed := r.URN != step.URN || r.Doomed
			if renamed || step.KeepsOld && !r.Retain {
				next := *r
				next.URN, next.Doomed, next.Retain = step.URN, false, r.Retain || step.KeepsOld
				entry.Put = append(entry.Put, &next)
			}
			if renamed {
				entry.Notes = append(entry.Notes, state.Note{URN: step.URN, Action: "move"})
			}
		}
		if r := current[step.URN]; r != nil && !claimed[r.Key] {
			displaced := *r
			displaced.Doomed = true
			entry.Put = append(entry.Put, &displaced)
		}
	}
	if len(entry.Put) > 0 {
		a.journal.add(entry)
	}
	return nil
}

func (a *applying) keyOf(u urn.URN) state.Key {
	if a.idle[u] {
		return a.steps[u].Key
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.done[u]
}

func (a *applying) recordFor(step *plan.Step) *state.Record {
	return recordFor(step, a.keyOf, a.providers)
}

func (a *applying) handle(g goal.Goal) (result goal.Result, err error) {
	if g, err = a.expansions.inApply(g); err != nil {
		return result, err
	}
	planned := a.steps[g.URN]
	if planned == nil || a.stream.holdsBack(g) {
		return result, errDeferred
	}
	old := a.journal.record(planned.Key)
	step := newStep(g, old)
	step.Implied = planned.Implied
	if g.Kind != planned.Kind {
		return result, plan.Deviation("", fmt.Errorf("it is now %s", g.Kind))
	}
	if g.Kind == goal.Provider {
		if err := a.providers.declare(g, step.Key); err != nil {
			return result, err
		}
	}
	switch {
	case planned.Skipped:
		result = skippedResult(old)
	case g.Inputs.Value().HasUnknown() || g.ID.IsUnknown():
		err = &diag.Error{
			Cause: plan.Refuse(plan.LeftOut, "it needs a value from a resource that this run leaves out"),
			Next:  "include that resource in the run",
		}
	case g.Kind == goal.Managed:
		result, err = a.applyManaged(step, planned, old)
	case g.Kind == goal.External:
		_, result, err = a.finder.readExternal(g)
		if err == nil {
			a.keep(step, old)
		}
	default:
		a.keep(step, old)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.done[g.URN] = step.Key
	return result, err
}

// keep stores the record of a step that makes no call, if there is news in it.
func (a *applying) keep(step *plan.Step, old *state.Record, notes ...state.Note) {
	if old == nil {
		step.Key = a.journal.newKey()
	}
	if next := a.recordFor(step); old == nil || differs(old, next) {
		a.journal.append(func(now *state.Snapshot) state.Entry {
			return state.Entry{Put: link(now, next, a.outOfOrder(step)), Notes: notes}
		})
	}
}

func (a *applying) applyManaged(step, planned *plan.Step, old *state.Record) (goal.Result, error) {
	step.Requested = planned.Requested
	d := &decision{step: step, old: old, effort: provider.ChangesOnly}
	if planned.Action == plan.Replace && !planned.Maybe {
		d.force = &plan.Force{For: planned.MakesWayFor}
	}
	err := a.decider.decide(d)
	if err != nil {
		return goal.Result{}, err
	}
	if planned.Action == plan.Replace && step.Action == plan.Create {
		step.Action = plan.Replace // its old object has made way already
	}
	if err := plan.Within(planned, step); err != nil {
		return goal.Result{}, err
	}
	if err := a.enforcer.admit(step, planned); err != nil {
		return goal.Result{}, err
	}
	if step.Import {
		old, err = a.adopt(d)
		if err != nil {
			return goal.Result{}, err
		}
	}
	object := &step.Object
	switch step.Action {
	case plan.Same:
		var notes []state.Note
		if len(step.Options) > 0 {
			notes = []state.Note{{URN: step.URN, Action: "options", Fields: step.Options}}
		}
		a.keep(step, old, notes...)
	case plan.Update:
		object, err = a.mutator.update(d, a.recordFor(step), a.outOfOrder(step))
	default:
		object, err = a.create(d, planned.Evicts)
	}
	if err != nil {
		return goal.Result{}, err
	}
	a.tally.count(step.URN, step.Action)
	return resultOf(object), checkResult(planned, d, object)
}

// checkResult holds a step's object against what its provider said in the plan, and just before the write.
func checkResult(planned *plan.Step, d *decision, object *provider.Object) error {
	if d.step.Action == plan.Same || d.planned.Inexact {
		return nil
	}
	// The marks keep secrets out of the error.
	outputs := (&state.Record{Object: *object, SecretOutputs: d.step.SecretOutputs}).Concealed().Object.Outputs
	if planned.Action == d.step.Action { // or else a replacement has turned out to be an update
		if err := plan.CheckResult(planned.Predicted, outputs); err != nil {
			return err
		}
	}
	return plan.CheckResult(secrets.Spread(d.planned.Outputs, d.step.Object.Inputs), outputs)
}

// adopt stores an imported object as it was found.
func (a *applying) adopt(d *decision) (*state.Record, error) {
	found := *d.step
	found.Object = *d.current
	if err := a.unclaimed(&state.Record{Object: found.Object}); err != nil {
		return nil, err
	}
	a.keep(&found, nil, state.Note{URN: found.URN, Action: "import"})
	d.step.Key = found.Key
	return a.journal.record(found.Key), nil
}

// unclaimed fails if another record has r's object. The plan rules that out, unless
// the name was unknown then.
func (a *applying) unclaimed(r *state.Record) error {
	if rival := a.journal.rival(r); rival != nil {
		return plan.Deviation("", plan.Refuse(plan.NameTaken, "its name is now that of the existing %s", rival.URN.Label()))
	}
	return nil
}

func (a *applying) create(d *decision, evicts []plan.Removal) (*provider.Object, error) {
	step, replaces := d.step, d.step.Key
	// The plan comes first, so that nothing is deleted for a create that the provider refuses.
	if err := d.planCreate(len(evicts) > 0); err != nil {
		return nil, err
	}
	if err := a.remover.evict(evicts); err != nil {
		return nil, err
	}
	if step.Vanished {
		// Otherwise another step could take the new object for the old, and evict it.
		if err := a.remover.evict([]plan.Removal{{Key: replaces}}); err != nil {
			return nil, err
		}
	}
	// With no old object in the way the record is reused, and edges to it stay good.
	if old := a.journal.record(replaces); old == nil || old.Exists() {
		step.Key = a.journal.newKey()
	}
	next := a.recordFor(step)
	if err := a.unclaimed(next); err != nil {
		return nil, err
	}
	return a.mutator.create(d, next, replaces, a.outOfOrder(step))
}
