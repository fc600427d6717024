package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
)

// recoverAll settles the intents that earlier runs left open. One that cannot be settled
// holds its resource back, since a plan for that could duplicate an object.
func (s *session) recoverAll() error {
	intents := slices.DeleteFunc(s.base.OpenIntents(), func(i *state.Intent) bool { return s.held.has(s.base.Subject(i).URN) })
	if len(intents) == 0 {
		return nil
	}
	s.providers.showState()
	if _, err := s.endpoints.toRecord(nil); err != nil {
		return err
	}
	problems := make([]error, len(intents))
	workers := s.control.newPool()
	for i, intent := range intents {
		workers.add(s.base.Subject(intent).URN.Type(), func() { problems[i] = s.recoverOne(intent) })
	}
	workers.wait()
	if s.control.halted() {
		return errNotRun
	}
	for i, intent := range intents {
		if problems[i] != nil {
			s.held.holdRecord(s.base.Subject(intent), problems[i])
		}
	}
	s.rebase()
	return nil
}

func (s *session) recoverOne(intent *state.Intent) error {
	m := s.mutator.resume(intent, s.base.Snapshot)
	through, err := s.providers.forRecord(m.subject)
	if err != nil {
		return err
	}
	if s.control.halted() {
		return errNotRun
	}
	if err := through.location.checkIntent(m.subject); err != nil {
		return err
	}
	m.through = through
	object, err := m.resolve(through.provider.Recover)
	var ambiguous *provider.AmbiguousError
	name := diag.ShellWord(string(m.subject.URN))
	text := "the object does not exist"
	switch {
	case errors.As(err, &settled{}):
		text = "it failed: " + err.Error()
	case errors.As(err, &ambiguous) && len(ambiguous.Candidates) == 0:
		return &diag.Error{Cause: ambiguous,
			Next: fmt.Sprintf("look for the object, then run `purlin state resolve %s --id ID`; "+
				"use --none if there is none, or once you have deleted one whose type has no import", name)}
	case errors.As(err, &ambiguous):
		return &diag.Error{Cause: ambiguous,
			Next: fmt.Sprintf("look at them, then run `purlin state resolve %s --id ID` with ours, or with --none", name)}
	case err != nil:
		return errors.Join(err, &diag.Error{
			Cause: plan.Refuse(plan.HeldBack, "an earlier run's %s is not settled, so it was left out, with what depends on it", intent.Op),
			Next:  "mend the cause and run the command again; `purlin state rm` gives the resource up",
		})
	case object != nil:
		text = "the object exists"
	}
	m.tell(Event{Type: Recovered, Text: text})
	return nil
}
