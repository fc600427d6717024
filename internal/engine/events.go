package engine

import (
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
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

// events passes a run's events on, one at a time and without secrets.
type events struct {
	listener func(Event)
	scrubber *secrets.Scrubber
	mu       sync.Mutex
}

func (e *events) emit(event Event) {
	if e.listener == nil {
		return
	}
	event.Text = e.scrubber.Scrub(event.Text)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.listener(event)
}

func (e *events) notice(text string) { e.emit(Event{Type: Notice, Text: text}) }
