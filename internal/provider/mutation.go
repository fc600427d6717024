package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Mutation is one write, whose intent is on disk before the provider sees it. A
// create has no Old, and a delete no New. The context carries the deadline.
type Mutation struct {
	URN      urn.URN
	Old, New *Object
	Changes  []Change // of an update; Recover gets none
	// Planned is what Plan last said of this mutation. It is in the intent, so Recover gets it too.
	Planned Planned
	// RequestID is a fresh UUID for this mutation, and the same in Recover. A
	// provider that makes several calls derives an id for each from it.
	RequestID string
	// Replacement is set on a create that is not the resource's first.
	Replacement bool
	// DependsOn holds the identities of the objects that the resource depends on.
	DependsOn []string
	// Progress is what Tracker.Save last stored, for Recover. A write gets what a Preparer gave.
	Progress value.Object
	Tracker  Tracker
}

// Tracker follows a mutation while it runs.
type Tracker interface {
	// Save replaces the mutation's progress, and returns once that is on disk:
	// that the name was free, a value to give back. After an error the provider must
	// send no further write.
	Save(ctx context.Context, progress value.Object) error
	// Note is Save without the wait, for what no write rests on, such as an operation's name.
	Note(progress value.Object)
	// Status tells the user what the step is waiting for, or why it retries.
	Status(text string)
}

// Failure is the error of a mutation whose outcome is known.
type Failure struct {
	Err error
	// Left is the object as the mutation left it. It is nil if nothing changed:
	// a create made nothing, or an update or delete left the object as it was.
	Left *Object
}

// Failed returns a Failure.
func Failed(err error, left *Object) error { return &Failure{Err: err, Left: left} }

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// ExistsError is the cause when a create, or its plan, finds its name taken by
// an object that is not ours. The engine adds how to import it.
type ExistsError struct{ ID string }

func (e *ExistsError) Error() string {
	return fmt.Sprintf("%s already exists, and this stack does not manage it", e.ID)
}

// AmbiguousError is Recover's answer when the server picks the name and there is
// no way to tell whether one of the candidates, given by id, is our create.
type AmbiguousError struct {
	Candidates []string
	// Why says what became of the reply, for a provider that has no way to list candidates.
	Why string
}

func (e *AmbiguousError) Error() string {
	if len(e.Candidates) == 0 {
		return "an interrupted create may have made an object: " + e.Why
	}
	return "an interrupted create may have made one of: " + strings.Join(e.Candidates, ", ")
}
