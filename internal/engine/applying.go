package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

var errNoLongerDeclared = errors.New("the program no longer declares it")

// applying is the pass that carries a plan out.
type applying struct {
	*pass
	plan    *plan.Plan
	steps   map[urn.URN]*plan.Step
	remover *remover

	keysMu sync.Mutex
	keys   map[urn.URN]state.Key // of the resources that are done
}

func (s *session) apply(p *plan.Plan) error {
	a := &applying{pass: s.newPass(), plan: p, steps: map[urn.URN]*plan.Step{}, keys: map[urn.URN]state.Key{}, remover: s.newRemover(p)}
	if p.Mode == plan.Up {
		if err := a.applySteps(); err != nil {
			return err
		}
	}
	if err := a.remover.removeRest(); err != nil {
		return err
	}
	if p.Mode == plan.Destroy && len(p.OutputChanges) > 0 {
		s.storeOutputs(nil)
	}
	return nil
}

// applySteps runs the program for real. Nothing is deleted for being absent or
// replaced unless all of that succeeds.
func (a *applying) applySteps() error {
	for _, step := range a.plan.Steps {
		a.steps[step.URN], a.planned = step, append(a.planned, step.URN)
	}
	a.declare, a.handle = a.begin, a.applyGoal
	a.waitsFor = func(u urn.URN) []urn.URN {
		if step := a.steps[u]; step != nil {
			return slices.Concat(step.Implied, step.After)
		}
		return nil
	}
	err := a.run(a.ctx, false)
	if errors.Is(err, errDeferred) && !a.journal.broken() {
		return a.unplanned()
	}
	if err != nil || a.journal.broken() {
		if slices.ContainsFunc(a.plan.Deletes, (*plan.Step).Notable) {
			a.emit(Event{Type: Notice, Text: "the planned deletions wait for a run in which every other step succeeds"})
		}
		return errors.Join(err, errNotRun)
	}
	outputs := a.storableOutputs(a.exports)
	for name, output := range outputs {
		if !output.HasUnknown() {
			continue
		}
		// It comes from a resource that this run left out.
		if outputs[name] = a.base.Outputs[name]; outputs[name].IsNull() {
			delete(outputs, name)
		}
	}
	if !value.Identical(outputs.Value(), a.base.Outputs.Value()) {
		a.storeOutputs(outputs)
	}
	return nil
}

// begin checks that the program declares what it did for the plan, and then renames
// every moved record in one entry, so that two never share a URN. An object that is
// to be replaced gets its new RetainOnDelete in that entry too.
func (a *applying) begin(resources []urn.URN) error {
	for _, u := range resources {
		if a.steps[u] == nil {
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
		if !a.unseen[step.URN] {
			return diag.About(step.URN, step.Source, plan.Deviation("", errNoLongerDeclared))
		}
		if r := a.base.Records[step.Key]; r != nil {
			moves := r.URN != step.URN || r.Doomed
			if moves || step.KeepsOld && !r.Retain {
				next := *r
				next.URN, next.Doomed, next.Retain = step.URN, false, r.Retain || step.KeepsOld
				entry.Put = append(entry.Put, &next)
			}
			if moves {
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
	a.keysMu.Lock()
	defer a.keysMu.Unlock()
	return a.keys[u]
}

func (a *applying) applyGoal(g goal.Goal) (result goal.Result, err error) {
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
		if err := a.declareProvider(g, step.Key); err != nil {
			return result, err
		}
	}
	switch {
	case planned.Skipped:
		result = skippedResult(old)
	case g.Inputs.Value().HasUnknown() || g.ID.IsUnknown():
		err = &diag.Error{Cause: plan.Refuse(plan.LeftOut, "it needs a value from a resource that this run leaves out"), Next: "include that resource in the run"}
	case g.Kind == goal.Managed:
		result, err = a.applyManaged(step, planned, old)
	case g.Kind == goal.External:
		if _, result, err = a.readExternal(g); err == nil {
			a.keep(step, old)
		}
	default:
		a.keep(step, old)
	}
	a.keysMu.Lock()
	defer a.keysMu.Unlock()
	a.keys[g.URN] = step.Key
	return result, err
}

// keep stores the record of a step that makes no call, if there is news in it.
func (a *applying) keep(step *plan.Step, old *state.Record, notes ...state.Note) {
	if old == nil {
		step.Key = a.journal.newKey()
	}
	if next := a.recordFor(step, step.Key, a.keyOf); old == nil || differs(old, next) {
		a.journal.append(func(now *state.Snapshot) state.Entry {
			return state.Entry{Put: link(now, next, a.req.Selection.Narrows()), Notes: notes}
		})
	}
}

func (a *applying) applyManaged(step, planned *plan.Step, old *state.Record) (goal.Result, error) {
	var force *plan.Force
	if planned.Action == plan.Replace && !planned.Maybe {
		force = &plan.Force{For: planned.MakesWayFor}
	}
	d, err := a.decide(step, old, force, provider.ChangesOnly)
	if err != nil {
		return goal.Result{}, err
	}
	if planned.Action == plan.Replace && step.Action == plan.Create {
		step.Action = plan.Replace // its old object has made way already
	}
	if err := plan.Within(planned, step); err != nil {
		return goal.Result{}, err
	}
	if step.Import {
		if old, err = a.adopt(d); err != nil {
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
		object, err = a.update(d, a.recordFor(step, step.Key, a.keyOf))
	default:
		if err = a.remover.evict(planned.Evicts); err == nil {
			object, err = a.createObject(d)
		}
	}
	if err != nil {
		return goal.Result{}, err
	}
	a.count(step.URN, step.Action)
	return resultOf(object), nil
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

func (a *applying) createObject(d *decision) (*provider.Object, error) {
	step, replaces := d.step, d.step.Key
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
	next := a.recordFor(step, step.Key, a.keyOf)
	if err := a.unclaimed(next); err != nil {
		return nil, err
	}
	return a.create(d, next, replaces)
}
