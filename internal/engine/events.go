package engine

import (
	"time"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// EventType says what happened.
type EventType string

// The types of event.
const (
	Started   EventType = "start"     // a call to a cloud begins
	Status    EventType = "status"    // what a running call waits for, or why it retries
	Done      EventType = "done"      // the call succeeded
	Failed    EventType = "failed"    // the call failed; the run's error says why
	Recovered EventType = "recovered" // an earlier run's open intent is settled
	Notice    EventType = "notice"    // something about the run as a whole
	Printed   EventType = "print"     // the program wrote a line
)

// Event is one thing that happened in a run. Its text holds no secret.
type Event struct {
	Type EventType
	URN  urn.URN
	// Action is Create, Update or Delete. A replacement is one of each of the first
	// and last, both with Replacing set.
	Action    plan.Action
	Replacing bool
	Text      string
	Elapsed   time.Duration
}

func (s *session) emit(event Event) {
	if s.Events == nil {
		return
	}
	event.Text = s.scrubber.Scrub(event.Text)
	s.eventMu.Lock()
	defer s.eventMu.Unlock()
	s.Events(event)
}
