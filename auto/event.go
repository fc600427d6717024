package auto

import (
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
)

// EventType says what happened. A later release may add types.
type EventType string

// The types of event.
const (
	EventStart     EventType = "start"     // a call to a cloud begins
	EventStatus    EventType = "status"    // what a running call waits for, or why it retries
	EventDone      EventType = "done"      // the call succeeded
	EventFailed    EventType = "failed"    // the call failed; the run's error says why
	EventRecovered EventType = "recovered" // a step that an earlier run left open is settled
	EventNotice    EventType = "notice"    // something about the run as a whole, such as a wait for the lock
)

// Event is one thing that happened in a run.
type Event struct {
	Type EventType
	// URN is empty in a notice.
	URN URN
	// Action is Create, Update or Delete. A replacement is a Create and a Delete, both
	// with Replacing set.
	Action    Action
	Replacing bool
	// Message holds no secret.
	Message string
	// Elapsed is how long the call took.
	Elapsed time.Duration
}

// isPublic keeps the events that the engine has for the command's display out of this API.
func isPublic(e engine.Event) bool {
	return slices.Contains([]EventType{EventStart, EventStatus, EventDone, EventFailed, EventRecovered, EventNotice}, EventType(e.Type))
}

func eventOf(e engine.Event) Event {
	return Event{
		Type: EventType(e.Type), URN: URN(e.URN), Action: Action(e.Action), Replacing: e.Replacing, Message: e.Text, Elapsed: e.Elapsed,
	}
}
