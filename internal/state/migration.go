package state

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Migration marks a stack that has left for another store, or has not quite arrived from
// one. A marked stack is not for use, so at most one of its copies ever is.
type Migration struct {
	// ID is the same on both sides of one migration.
	ID string `json:"id"`
	// One of To and From is set. Neither holds a password.
	To   string `json:"to,omitempty"`
	From string `json:"from,omitempty"`
}

// HasLeft reports whether the stack now lives in another store.
func (m Meta) HasLeft() bool { return m.Migration != nil && m.Migration.To != "" }

// IsArriving reports whether this is a copy whose migration has not finished.
func (m Meta) IsArriving() bool { return m.Migration != nil && m.Migration.To == "" }

// CheckHere fails if the stack has left this store, or has not yet arrived.
func (m Meta) CheckHere(stack string) error {
	switch {
	case m.HasLeft():
		return &diag.Error{
			Cause: fmt.Errorf("stack %q has moved to %s", stack, m.Migration.To),
			Next:  "set PURLIN_STATE, or state in purlin.yaml, to that",
		}
	case m.IsArriving():
		return &diag.Error{
			Cause: fmt.Errorf("the move of stack %q here from %s has not finished", stack, m.Migration.From),
			Next:  "with PURLIN_STATE set to that, run `purlin stack migrate` again",
		}
	}
	return nil
}

// Over returns e, made to clear away all the records and intents of old, if any.
func (e Entry) Over(old *Snapshot) Entry {
	if old != nil {
		for key := range old.Records {
			e.Remove = append(e.Remove, key)
		}
		for key := range old.Intents {
			e.Close = append(e.Close, key)
		}
	}
	return e
}
