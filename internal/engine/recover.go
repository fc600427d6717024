package engine

import (
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
)

// recoverAll settles the intents that earlier runs left open. The run goes on only
// when all are settled, since a plan made without them could duplicate an object.
func (s *session) recoverAll() error {
	if len(s.base.Intents) == 0 {
		return nil
	}
	s.brief()
	var failed failures
	workers := s.newPool()
	for _, intent := range s.base.OpenIntents() {
		u := s.base.Subject(intent).URN
		workers.add(u.Type(), func() {
			if err := s.recoverOne(intent); err != nil {
				failed.add(u, "", err)
			}
		})
	}
	workers.wait()
	if failed.happened() {
		return errors.Join(failed.join(), errNotRun)
	}
	s.base = s.journal.freeze()
	return nil
}

func (s *session) recovery(intent *state.Intent) *mutation {
	m := &mutation{session: s, intent: *intent, subject: s.base.Subject(intent), recovering: true}
	if intent.Op != state.Create {
		m.old = &s.base.Records[intent.Key].Object
	}
	return m
}

func (s *session) recoverOne(intent *state.Intent) error {
	m := s.recovery(intent)
	through, err := s.providerOf(m.subject)
	if err != nil {
		return err
	}
	if s.halted() {
		return errNotRun
	}
	object, err := m.resolve(through.Recover)
	var ambiguous *provider.AmbiguousError
	name := shellWord(string(m.subject.URN))
	text := "the object does not exist"
	switch {
	case errors.As(err, &settled{}):
		text = "it failed: " + err.Error()
	case errors.As(err, &ambiguous):
		return &diag.Error{Cause: ambiguous,
			Next: fmt.Sprintf("look at them, then run `purlin state resolve %s --id ID` with ours, or with --none", name)}
	case err != nil:
		return errors.Join(err, fmt.Errorf("an earlier run's %s is not settled, so this run did not start\nnext: mend the cause and run the command again; `purlin state rm` gives the resource up", intent.Op))
	case object != nil:
		text = "the object exists"
	}
	m.tell(Event{Type: Recovered, Text: text})
	return nil
}
