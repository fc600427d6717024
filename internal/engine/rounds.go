package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// maxRounds bounds how deep declarations may nest in callbacks.
const maxRounds = 10

// unfinishedError ends an apply that has left steps for a further round.
type unfinishedError struct {
	// unplanned lists, sorted, the resources that the apply met and its plan did not have.
	unplanned []urn.URN
	// late lists those that the program declared only after the steps that wait for them were put off.
	late []urn.URN
}

func (e *unfinishedError) Error() string {
	if len(e.unplanned) == 0 {
		return "the program declared " + listLabels(e.late) + " too late for the steps that come after it"
	}
	return "the program declares " + listLabels(e.unplanned) + ", which the plan did not show"
}

// isCoveredBy reports whether the next round's plan gets any further.
func (e *unfinishedError) isCoveredBy(p *plan.Plan) bool {
	return len(e.unplanned) == 0 || slices.ContainsFunc(p.Steps, func(step *plan.Step) bool {
		_, found := slices.BinarySearch(e.unplanned, step.URN)
		return found
	})
}

func (e *unfinishedError) refuse(why, next string) error {
	return &diag.Error{Cause: fmt.Errorf("%s; %s, so the run stopped short of that and of its deletions", e.Error(), why), Next: next}
}

// runRounds plans and applies. That takes one round, unless the program declares
// resources in callbacks, which no plan sees until the callback's values exist.
func (s *session) runRounds() error {
	const moveOut = "declare the resource outside the callback, and pass it the output as an argument"
	var pending *unfinishedError
	for round := 1; ; round++ {
		p, found, err := s.makePlan()
		if err != nil {
			return err
		}
		if pending != nil && !pending.isCoveredBy(p) {
			if err := s.runner.expansions.stuck(); err != nil {
				return err
			}
			return pending.refuse("no preview shows it", "make the program declare the same resources in a preview as in an update")
		}
		switch err := s.carryOut(p, found); {
		case !errors.As(err, &pending):
			return err
		case s.req.OneRound && s.runner.expansions.anyPutOff():
			return pending.refuse("a saved plan allows no further round", "save and apply another plan, which will show the chart")
		case s.req.OneRound:
			return pending.refuse("a saved plan allows no further round", "run `purlin up` without --plan, or "+moveOut)
		case round == maxRounds:
			return pending.refuse(fmt.Sprintf("a run has at most %d rounds", maxRounds), "run `purlin up` again, or "+moveOut)
		}
		s.events.notice(pending.Error() + "; planning again, and deletions wait until then")
		before := s.base.Snapshot
		s.rebase()
		s.tally.endRound(before, s.base.Snapshot)
		s.warnings.clear()
	}
}

// makePlan plans the request and shows the plan, if it got as far as having one.
func (s *session) makePlan() (p *plan.Plan, found home, err error) {
	s.providers.showState()
	if s.req.Mode == plan.Up && s.stack.SettingsFile != nil {
		found.hasSettingsFile, err = s.stack.SettingsFile(s.base.SettingsFile)
	}
	if err == nil {
		p, err = s.planner.makePlan()
	}
	if p != nil && !s.control.stopped() {
		var elsewhere error
		found.newEndpoints, elsewhere = s.endpoints.toRecord(p.Steps)
		err = errors.Join(err, elsewhere, plan.CheckReplaces(p), plan.CheckArrivals(p, s.base.Snapshot), s.guard.review(p))
		err = errors.Join(err, s.enforcer.review(p)) // after the guard, which finds what each step loses
	}
	if s.control.stopped() {
		return nil, found, ErrInterrupted
	}
	if p == nil {
		return nil, found, err
	}
	found.defaults = s.base.Defaults
	if p.Mode == plan.Up { // only the program shows which resources go by defaults
		found.defaults = s.providers.places.ofStack(found.defaults)
	}
	s.show(p)
	return p, found, err
}

// show gives a plan the run's warnings, and passes it to whoever asked to see it.
func (s *session) show(p *plan.Plan) {
	for _, intent := range s.base.OpenIntents() {
		if u := s.base.Subject(intent).URN; !s.held.has(u) {
			s.warnings.add(fmt.Sprintf("an earlier run did not finish its %s of %s; `purlin up` settles that first, and may then have less to do",
				intent.Op, u.Label()))
		}
	}
	p.Warnings = append(s.warnings.all(), s.held.warnings()...)
	scrubPlan(s.scrubber, p)
	slices.Sort(p.Warnings)
	if s.req.Show != nil {
		s.req.Show(p)
	}
}

// prepare obtains all that must come before a plan's first write.
func (s *session) prepare(p *plan.Plan) error {
	// The approval comes before the guard, since it may obtain consent.
	if s.req.Approve != nil {
		if err := s.req.Approve(p); err != nil {
			return err
		}
	}
	if err := s.guard.admit(p); err != nil {
		return err
	}
	if p.Mode != plan.Up {
		return nil
	}
	// A missing key must stop the run now, not once a result cannot be stored.
	if p.HasWork() && storesSecrets(p) {
		if _, err := s.journal.vault.Box(); err != nil {
			return err
		}
	}
	if s.beforeApply != nil {
		return s.beforeApply()
	}
	return nil
}

func (s *session) carryOut(p *plan.Plan, found home) error {
	if err := s.prepare(p); err != nil {
		return err
	}
	found.record(s.base.Meta, s.journal)
	if p.Mode == plan.Up && len(p.Selection.Replaces) == 0 {
		s.journal.forgetRenewals()
	}
	switch {
	case !p.HasWork():
		for _, step := range p.Steps {
			if step.Counts() {
				s.tally.count(step.URN, plan.Same)
			}
		}
		return s.runner.expansions.stuck()
	case p.Mode == plan.Refresh:
		applyRefresh(p, s.base.Snapshot, s.journal)
		s.tally.summary = p.Summary()
		return nil
	}
	return s.apply(p)
}

// apply takes the program's steps, and only if all of them succeed deletes what is absent or replaced.
func (s *session) apply(p *plan.Plan) error {
	base := s.base.Snapshot
	remover := &remover{
		plan: p, base: base, journal: s.journal, control: s.control,
		providers: s.providers, reads: s.reads, mutator: s.mutator, tally: s.tally,
	}
	remover.index()
	if p.Mode == plan.Up {
		a := &applying{
			plan: p, base: base, narrowed: s.held.selection.Narrows(), journal: s.journal, keys: s.keys, events: s.events, tally: s.tally,
			providers: s.providers, finder: s.finder, decider: s.decider, mutator: s.mutator, remover: remover,
			expansions: s.runner.expansions, enforcer: s.enforcer,
		}
		if err := a.run(s.runner); err != nil {
			return err
		}
	}
	if err := remover.removeRest(); err != nil {
		return err
	}
	if p.Mode == plan.Destroy && len(p.OutputChanges) > 0 {
		s.journal.storeOutputs(nil)
	}
	return nil
}
