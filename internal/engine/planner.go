package engine

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// planner makes the plan for each mode. It writes nothing.
type planner struct {
	mode              plan.Mode
	quick, trustState bool
	isProgramSetting  func(key string) bool
	inherited         func() (value.Object, error) // may be nil

	base      *baseline
	held      *heldBack
	keys      *keys
	warnings  *warnings
	providers *providers
	reads     *reads
	finder    *finder
	decider   *decider
	runner    *runner
}

// makePlan may return both a plan and an error. The plan is then fit to show.
func (pr *planner) makePlan() (*plan.Plan, error) {
	switch pr.mode {
	case plan.Refresh:
		return planRefresh(pr.base.Snapshot, pr.emptyPlan(), pr.reads, pr.keys, pr.held)
	case plan.Destroy:
		return pr.planDestroy()
	}
	return pr.planUp()
}

func (pr *planner) emptyPlan() *plan.Plan {
	return &plan.Plan{Mode: pr.mode, Selection: pr.held.selection, Seed: pr.base.Seed, Serial: pr.base.Serial}
}

func (pr *planner) planDestroy() (*plan.Plan, error) {
	p := pr.emptyPlan()
	if !p.Selection.Narrows() {
		p.OutputChanges = outputChanges(pr.base.Outputs, nil)
	}
	err := errors.Join(plan.Finish(p, pr.base.Snapshot, plan.NewHints()), pr.readDeletes(p))
	placeDeletes(p, pr.base.Snapshot)
	return p, err
}

// planUp runs the program until the whole plan calls for no change to its steps.
// That takes one pass, unless something was renamed or must make way.
func (pr *planner) planUp() (*plan.Plan, error) {
	if _, err := pr.runner.config(); err != nil {
		return nil, err
	}
	if pr.keys.missing() {
		pr.held.prepare()
	}
	hints, toRead := plan.NewHints(), pr.recordsToRead()
	pr.reads.prefetch(toRead[0])
	var notices []string
	pr.runner.expansions.reset()
	for {
		pr.runner.expansions.beginPass()
		pl := pr.newPlanning(hints, toRead)
		pass := pr.runner.newPreview(pl)
		out := pass.relayPrints(notices)
		p, err := pr.runPass(pass, pl)
		notices = out.stop()
		if pr.providers.learnDefaults() {
			hints = plan.NewHints()
			pr.runner.expansions.reset()
			pr.reads.prefetch(toRead[0])
		} else if !errors.Is(err, plan.ErrReplan) {
			out.flush()
			placeDeletes(p, pr.base.Snapshot)
			return p, err
		}
	}
}

// recordsToRead returns, by the key of their provider, the records that the plan is sure to read.
func (pr *planner) recordsToRead() map[state.Key][]*state.Record {
	if pr.trustState || len(pr.held.selection.Targets) > 0 {
		return nil
	}
	byProvider := map[state.Key][]*state.Record{}
	for _, r := range pr.base.Sorted() {
		if pr.held.selection.Covers(pr.base.Snapshot, r) {
			byProvider[r.Provider] = append(byProvider[r.Provider], r)
		}
	}
	return byProvider
}

// runPass runs the program once, and makes a whole of its steps.
func (pr *planner) runPass(pass *pass, pl *planning) (*plan.Plan, error) {
	err := pass.run()
	charts := pr.runner.expansions
	if charts.needAnotherPass() && !pr.runner.control.stopped() {
		return nil, plan.ErrReplan // what failed may have lacked the chart's objects
	}
	if err != nil {
		return nil, err
	}
	putOff, unbuilt := pl.withUnbuilt(pl.withUndeclared())
	pl.hints.PutOff = putOff
	pr.warnings.add(unbuilt...)
	pr.warnings.add(charts.warnings()...)
	base, streamed := pr.base.Snapshot, pass.stream != nil
	p := pr.emptyPlan()
	if streamed {
		pl.order = plan.Order(pl.steps)
	}
	for _, u := range pl.order {
		if !charts.isPutOff(u) {
			p.Steps = append(p.Steps, pl.steps[u])
		}
	}
	if streamed && pr.keys.missing() {
		// Had it known the secrets, the program might have declared the others in a callback.
		for _, r := range base.Sorted() {
			if pl.steps[r.URN] == nil {
				pr.held.holdRecord(r, pr.keys.needed())
			}
		}
	}
	err = plan.Finish(p, base, pl.hints)
	if errors.Is(err, plan.ErrReplan) {
		return nil, err
	}
	for _, step := range p.Steps {
		if old := base.Records[step.Key]; old != nil && step.Action == plan.Same && !step.Skipped {
			step.Rewrites = differs(old, recordFor(step, pl.keyOf, pr.providers))
		}
	}
	if !charts.anyPutOff() { // or else the program has exported nothing
		p.OutputChanges = outputChanges(base.Outputs, pr.keys.storableOutputs(pass.exports, base.Outputs))
	}
	pr.held.holdSecretOutputs(pass.exports, pr.keys)
	if streamed && !p.HasChanges() {
		// Pulumi's SDKs take an absent field for an unknown one, though nothing will change it.
		onlyUnknown := func(c value.Change) bool { return c.New.HasUnknown() && plan.Conforms(c.New, c.Old) }
		p.OutputChanges = slices.DeleteFunc(p.OutputChanges, onlyUnknown)
	}
	return p, errors.Join(err, pr.readDeletes(p))
}

// readDeletes finds out which of the objects to delete are gone already.
func (pr *planner) readDeletes(p *plan.Plan) error {
	var steps []*plan.Step
	var records []*state.Record
	for _, step := range p.Deletes {
		if r := pr.base.Records[step.Key]; !step.Skipped && r.Exists() && !r.Retain {
			steps, records = append(steps, step), append(records, r)
		}
	}
	pr.reads.prefetch(records)
	var failed failures
	for i, step := range steps {
		live, err := pr.reads.liveAsStored(records[i])
		if err != nil {
			failed.add(step.URN, "", err)
		}
		step.Vanished = live == nil && err == nil
	}
	return failed.join()
}

// outputChanges compares a stack's outputs, each as a whole.
func outputChanges(before, after value.Object) []value.Change {
	names := before.Clone()
	for name, output := range after {
		names[name] = output
	}
	var changes []value.Change
	for _, name := range names.Keys() {
		if old, next := before[name], after[name]; !value.Identical(old, next) {
			changes = append(changes, value.Change{Path: value.Keys(name), Old: old.SecretLike(next), New: next})
		}
	}
	return changes
}

// placeDeletes notes, for those who show the plan, each deletion's parent and the
// deletions that come before it.
func placeDeletes(p *plan.Plan, base *state.Snapshot) {
	if p == nil || len(p.Deletes) == 0 {
		return
	}
	dependents := base.Dependents()
	for _, step := range p.Deletes {
		if parent := base.Records[base.Records[step.Key].Parent]; parent != nil {
			step.Parent = parent.URN
		}
		for _, key := range dependents[step.Key] {
			step.After = append(step.After, base.Records[key].URN)
		}
	}
}
