package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// maxRounds bounds how deep declarations may nest in callbacks.
const maxRounds = 10

// unplannedError lists, sorted, the resources that an apply met and its plan did not have.
type unplannedError struct{ resources []urn.URN }

func (e *unplannedError) Error() string {
	return "the program declares " + listLabels(e.resources) + ", which the plan did not show"
}

func (e *unplannedError) lists(step *plan.Step) bool {
	_, found := slices.BinarySearch(e.resources, step.URN)
	return found
}

func (e *unplannedError) refuse(why, next string) error {
	return &diag.Error{Cause: fmt.Errorf("%s; %s, so the run stopped short of that and of its deletions", e.Error(), why), Next: next}
}

func (a *applying) unplanned() error {
	return &unplannedError{slices.DeleteFunc(a.stream.deferrals(), func(u urn.URN) bool { return a.steps[u] != nil })}
}

// runRounds plans and applies. That takes one round, unless the program declares
// resources in callbacks, which no plan sees until the callback's values exist.
func (s *session) runRounds() error {
	const moveOut = "declare the resource outside the callback, and pass it the output as an argument"
	var pending *unplannedError
	for round := 1; ; round++ {
		p, err := s.makePlan()
		if err != nil {
			return err
		}
		if pending != nil && !slices.ContainsFunc(p.Steps, pending.lists) {
			return pending.refuse("no preview shows it", "make the program declare the same resources in a preview as in an update")
		}
		switch err := s.carryOut(p); {
		case !errors.As(err, &pending):
			return err
		case s.req.OneRound:
			return pending.refuse("a saved plan allows no further round", "run `purlin up` without --plan, or "+moveOut)
		case round == maxRounds:
			return pending.refuse(fmt.Sprintf("a run has at most %d rounds", maxRounds), "run `purlin up` again, or "+moveOut)
		}
		s.emit(Event{Type: Notice, Text: pending.Error() + "; planning again, and deletions wait until then"})
		s.nextRound()
	}
}

func (s *session) carryOut(p *plan.Plan) error {
	if err := s.approve(p); err != nil {
		return err
	}
	// A missing key must stop the run now, not once a result cannot be stored.
	if p.Mode == plan.Up && p.HasWork() && storesSecrets(p) {
		if _, err := s.journal.vault.Box(); err != nil {
			return err
		}
	}
	if p.Mode == plan.Up && s.BeforeApply != nil {
		if err := s.BeforeApply(); err != nil {
			return err
		}
	}
	s.recordHome(p.Mode)
	switch {
	case !p.HasWork():
		for _, step := range p.Steps {
			if step.Counts() {
				s.count(step.URN, plan.Same)
			}
		}
		return nil
	case p.Mode == plan.Refresh:
		s.applyRefresh(p)
		return nil
	}
	return s.apply(p)
}

// nextRound starts from the state as it is now, with nothing read.
func (s *session) nextRound() {
	now := s.journal.freeze()
	if s.replaced == nil {
		s.replaced = map[state.Key]bool{}
	}
	for key, r := range now.Records {
		if before := s.base.Records[key]; r.Doomed && before != nil && !before.Doomed && s.changed[r.URN] {
			s.replaced[key] = true
		}
	}
	s.base, s.summary.Same = now, 0
	clear(s.warnings)
	s.reads.forget()
}
