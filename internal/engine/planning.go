package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// makePlan plans the request and shows the plan, if it got as far as having one.
func (s *session) makePlan() (p *plan.Plan, err error) {
	s.brief()
	switch s.req.Mode {
	case plan.Refresh:
		p, err = s.planRefresh()
	case plan.Destroy:
		p = s.emptyPlan()
		if !p.Selection.Narrows() {
			p.OutputChanges = outputChanges(s.base.Outputs, nil)
		}
		err = errors.Join(plan.Finish(p, s.base, plan.NewHints()), s.readDeletes(p))
		s.placeDeletes(p)
	default:
		p, err = s.planUp()
	}
	if s.stopped() {
		return nil, ErrInterrupted
	}
	if p == nil {
		return nil, err
	}
	var elsewhere error
	s.newEndpoints, elsewhere = s.findEndpoints(p.Steps)
	err = errors.Join(err, elsewhere, s.guardData(p))
	if s.stopped() {
		return nil, ErrInterrupted
	}
	for _, intent := range s.base.OpenIntents() {
		if u := s.base.Subject(intent).URN; !s.req.Selection.Held[u] {
			s.warn([]string{fmt.Sprintf("an earlier run did not finish its %s of %s; `purlin up` settles that first, and may then have less to do",
				intent.Op, u.Label())})
		}
	}
	s.warnOfHeld()
	s.addWarnings(p)
	if s.req.Show != nil {
		s.req.Show(p)
	}
	return p, err
}

func (s *session) emptyPlan() *plan.Plan {
	return &plan.Plan{Mode: s.req.Mode, Selection: s.req.Selection, Seed: s.base.Seed, Serial: s.base.Serial}
}

// warn notes warnings about the run as a whole.
func (s *session) warn(warnings []string) {
	s.tallyMu.Lock()
	defer s.tallyMu.Unlock()
	for _, warning := range warnings {
		s.warnings[warning] = true
	}
}

// addWarnings gives the plan the run's warnings, and scrubs its free text.
func (s *session) addWarnings(p *plan.Plan) {
	for warning := range s.warnings {
		p.Warnings = append(p.Warnings, s.scrubber.Scrub(warning))
	}
	slices.Sort(p.Warnings)
	for _, step := range p.All() {
		step.Repairs, step.DataLoss = s.scrubber.Scrub(step.Repairs), s.scrubber.Scrub(step.DataLoss)
		for i, warning := range step.Warnings {
			step.Warnings[i] = s.scrubber.Scrub(warning)
		}
		for i, change := range step.Changes {
			step.Changes[i].Note = s.scrubber.Scrub(change.Note)
		}
	}
}

// planUp runs the program until the whole plan calls for no change to its steps.
// That takes one pass, unless something moved or must make way.
func (s *session) planUp() (*plan.Plan, error) {
	if s.SettingsFile != nil {
		var err error
		if s.hasSettingsFile, err = s.SettingsFile(s.base.SettingsFile); err != nil {
			return nil, err
		}
	}
	if _, err := s.config(); err != nil {
		return nil, err
	}
	if s.noKey.Load() != nil {
		s.mayHold()
	}
	hints := plan.NewHints()
	byProvider := map[state.Key][]*state.Record{}
	if !s.req.TrustState && len(s.req.Selection.Targets) == 0 {
		for _, r := range s.base.Sorted() {
			if s.req.Selection.Covers(s.base, r) {
				byProvider[r.Provider] = append(byProvider[r.Provider], r)
			}
		}
	}
	s.prefetch(byProvider[0])
	var shown []string
	for {
		pl := s.newPlanning(hints, byProvider)
		out := pl.relayPrints(shown)
		p, err := pl.makePlan()
		shown = out.stop()
		if s.learnDefaults() {
			hints = plan.NewHints()
			s.prefetch(byProvider[0])
		} else if !errors.Is(err, plan.ErrAgain) {
			out.flush()
			s.placeDeletes(p)
			return p, err
		}
	}
}

// planning is a pass that writes nothing.
type planning struct {
	*pass
	hints      *plan.Hints
	byProvider map[state.Key][]*state.Record // to read once the provider is declared
	// holder and pending know the identities of objects that are ours, or may be.
	holder  func(identity string) *state.Record
	pending map[string]bool
	// unsettled holds those of the pending creates that are held back, with their resources.
	unsettled map[string]urn.URN
	matcher   *plan.Matcher
	order     []urn.URN

	stepsMu sync.Mutex
	steps   map[urn.URN]*plan.Step
	// changing holds the resources that are not yet as they will be.
	changing map[urn.URN]bool
}

func (s *session) newPlanning(hints *plan.Hints, byProvider map[state.Key][]*state.Record) *planning {
	pl := &planning{pass: s.newPass(), hints: hints, byProvider: byProvider, holder: plan.Holders(s.base), pending: map[string]bool{}, unsettled: map[string]urn.URN{},
		steps: make(map[urn.URN]*plan.Step, len(s.base.Records)), changing: map[urn.URN]bool{}}
	for _, intent := range s.base.Intents {
		if intent.Op != state.Create || intent.Goal.Object.Identity == "" {
			continue
		}
		pl.pending[intent.Goal.Object.Identity] = true
		if s.req.Selection.Held[intent.Goal.URN] {
			pl.unsettled[intent.Goal.Object.Identity] = intent.Goal.URN
		}
	}
	pl.quiet, pl.handle = true, pl.planGoal
	pl.declare = func(resources []urn.URN) error {
		pl.order, pl.matcher = resources, plan.NewMatcher(s.base, hints, resources)
		return nil
	}
	return pl
}

func (pl *planning) makePlan() (*plan.Plan, error) {
	if err := pl.run(pl.askCtx, true); err != nil {
		return nil, err
	}
	p := pl.emptyPlan()
	if pl.stream != nil {
		pl.order = plan.Order(pl.steps)
	}
	for _, u := range pl.order {
		p.Steps = append(p.Steps, pl.steps[u])
	}
	pl.holdUnseen()
	err := plan.Finish(p, pl.base, pl.hints)
	if errors.Is(err, plan.ErrAgain) {
		return nil, err
	}
	keyOf := func(u urn.URN) state.Key {
		if step := pl.steps[u]; step != nil {
			return step.Key
		}
		return 0
	}
	for _, step := range p.Steps {
		if old := pl.base.Records[step.Key]; old != nil && step.Action == plan.Same && !step.Skipped {
			step.Rewrites = differs(old, pl.recordFor(step, step.Key, keyOf))
		}
	}
	p.OutputChanges = outputChanges(pl.base.Outputs, pl.storableOutputs(pl.exports))
	pl.holdSecretOutputs()
	if pl.stream != nil && !p.HasChanges() {
		// Pulumi's SDKs take an absent field for an unknown one, though nothing will change it.
		p.OutputChanges = slices.DeleteFunc(p.OutputChanges, func(c value.Change) bool { return c.New.HasUnknown() && plan.Conforms(c.New, c.Old) })
	}
	return p, errors.Join(err, pl.readDeletes(p))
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
func (s *session) placeDeletes(p *plan.Plan) {
	if p == nil || len(p.Deletes) == 0 {
		return
	}
	dependents := s.base.Dependents()
	for _, step := range p.Deletes {
		if parent := s.base.Records[s.base.Records[step.Key].Parent]; parent != nil {
			step.Parent = parent.URN
		}
		for _, key := range dependents[step.Key] {
			step.After = append(step.After, s.base.Records[key].URN)
		}
	}
}

// readDeletes finds out which of the objects to delete are gone already.
func (s *session) readDeletes(p *plan.Plan) error {
	var steps []*plan.Step
	var records []*state.Record
	for _, step := range p.Deletes {
		if r := s.base.Records[step.Key]; !step.Skipped && r.Exists() && !r.Retain {
			steps, records = append(steps, step), append(records, r)
		}
	}
	s.prefetch(records)
	var failed failures
	for i, step := range steps {
		live, err := s.liveAsStored(records[i])
		if err != nil {
			failed.add(step.URN, "", err)
		}
		step.Vanished = live == nil && err == nil
	}
	return failed.join()
}

func (pl *planning) planGoal(g goal.Goal) (goal.Result, error) {
	old, err := pl.matcher.Match(g)
	if err != nil {
		return goal.Result{}, err
	}
	step := newStep(g, old)
	waits := step.Waits()
	pl.stepsMu.Lock()
	if slices.ContainsFunc(waits, func(u urn.URN) bool { return pl.steps[u] == nil }) {
		pl.stepsMu.Unlock()
		return goal.Result{}, errors.New("the program registered it before something that it depends on")
	}
	pl.req.Selection.Select(step, func(u urn.URN) *plan.Step { return pl.steps[u] }, pl.hints.Included[g.URN])
	if !step.Skipped && pl.goalNeedsKey(g) {
		pl.holdStep(step, pl.needsKey())
	}
	waiting := slices.ContainsFunc(waits, func(u urn.URN) bool { return pl.changing[u] })
	pl.stepsMu.Unlock()

	var result goal.Result
	switch {
	case g.Kind == goal.Provider:
		if err = pl.declareProvider(g, step.Key); err == nil && step.Key != 0 {
			pl.prefetch(pl.byProvider[step.Key])
		}
	case step.Skipped:
		result = pl.planSkipped(step, old)
	case g.Kind == goal.Managed:
		result, err = pl.planManaged(step, old)
		if reason := pl.reasonToHold(step, result); reason != nil {
			step = newStep(g, old)
			pl.stepsMu.Lock()
			pl.holdStep(step, reason)
			pl.stepsMu.Unlock()
			result, err = pl.planSkipped(step, old), nil
		}
		waiting = step.Action != plan.Same
	case g.Kind == goal.External && waiting:
		result = unknownResult() // what it reads may be made or changed by then
	case g.Kind == goal.External:
		step.Object.Identity, result, err = pl.readExternal(g)
	}
	if err == nil {
		pl.stepsMu.Lock()
		if pl.steps[g.URN] = step; waiting {
			pl.changing[g.URN] = true
		}
		pl.stepsMu.Unlock()
	}
	return result, err
}

func (pl *planning) planSkipped(step *plan.Step, old *state.Record) goal.Result {
	switch {
	case step.Kind != goal.Managed:
	case !step.Absent():
		step.Object = old.Object
		pl.noteDefaults(step, old)
	default:
		// It may be a renamed resource, whose old record must then not be deleted.
		// Whatever is wrong with it is not this run's business.
		if through, err := pl.providerFor(step.Goal); err == nil {
			checked, _ := through.Check(pl.askCtx, provider.CheckRequest{URN: step.URN, Inputs: step.Inputs, Suffix: pl.suffix(step.URN)})
			step.Object = checked.Object
		}
	}
	return skippedResult(old)
}

// noteDefaults asks which defaults a skipped resource was made with, if its provider has some to learn.
func (pl *planning) noteDefaults(step *plan.Step, old *state.Record) {
	through, err := pl.providerFor(step.Goal)
	if place, _ := pl.places.get(ownerOf(step.Goal)); err != nil || len(place.open) == 0 || pl.cannotStore(old.Object.Inputs) {
		return
	}
	checked, _ := through.Check(pl.askCtx, provider.CheckRequest{URN: step.URN, Inputs: step.Inputs, Old: &old.Object, Suffix: pl.suffix(step.URN)})
	pl.places.note(ownerOf(step.Goal), step.URN, checked.Defaults)
}

func (pl *planning) planManaged(step *plan.Step, old *state.Record) (goal.Result, error) {
	effort := provider.Thorough
	if pl.req.Quick {
		effort = provider.Quick
	}
	var force *plan.Force
	if forced, ok := pl.hints.Forced[step.Key]; ok {
		force = &forced
	}
	d, err := pl.decide(step, old, force, effort)
	switch {
	case err != nil:
		return goal.Result{}, err
	case step.Action == plan.Same:
		return resultOf(&step.Object), nil
	case step.Maybe:
		return unknownResult(), nil
	}
	preview, id := d.planned, step.Object.ID
	if step.Action == plan.Update {
		id = d.current.ID
	} else {
		req := provider.PlanRequest{URN: step.URN, New: &step.Object, Effort: effort,
			Vacating: pl.holder(step.Object.Identity) != nil || pl.pending[step.Object.Identity]}
		pl.withSlot(func() { preview, err = d.through.Plan(pl.askCtx, req) })
		step.Warnings = slices.Concat(step.Warnings, preview.Warnings)
	}
	step.Missing = preview.Missing
	if preview.Destroys != "" && step.Action != plan.Update {
		step.DataLoss = "it destroys " + preview.Destroys
	}
	result := unknownResult()
	result.ToBeCreated = step.Action != plan.Update
	result.Outputs = pl.conceal(provider.Object{Inputs: step.Object.Inputs, Outputs: preview.Outputs}).Outputs
	if id != "" {
		result.ID = value.String(id)
	}
	return result, err
}
