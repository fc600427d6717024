package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/state"
)

// storeNote is the committed file that says that a stack has state, and in which kind of
// store. It is nil for a stack that keeps none: one in the sandbox, or with no folder.
type storeNote struct {
	path, stack string
	store       state.Store
	location    state.Location
	notice      func(string)
}

// write never fails, since a checkout that cannot be written must still apply.
func (n *storeNote) write(backend state.Backend) {
	if n == nil {
		return
	}
	if noted, _ := config.ReadNote(n.path); noted == string(backend) {
		return
	}
	text := fmt.Sprintf("wrote %s; commit it, so that a checkout without this state makes no second copy", filepath.Base(n.path))
	if err := config.WriteNote(n.path, string(backend)); err != nil {
		text = fmt.Sprintf("warning: without %s, a checkout that lacks this state could make a second copy: %v", filepath.Base(n.path), err)
	}
	if n.notice != nil {
		n.notice(text)
	}
}

// migrate follows a stack to another kind of store. One that was never applied still gets no note.
func (n *storeNote) migrate(moved *state.Snapshot, to state.Backend) {
	if n == nil {
		return
	}
	if noted, _ := config.ReadNote(n.path); noted != "" || !moved.IsEmpty() {
		n.write(to)
	}
}

// admit refuses a state that cannot be the one that the note tells of. Stored is nil if there is none.
func (n *storeNote) admit(ctx context.Context, stored *state.Snapshot) error {
	noted, err := config.ReadNote(n.path)
	if err != nil || noted == "" {
		return err
	}
	if stored == nil {
		return n.refusal(noted, "has no state for it")
	}
	leftover := n.isLeftover(noted)
	// Only an apply records defaults, so they spare an emptied stack the reading of its history.
	applied := !stored.IsEmpty() || len(stored.Defaults) > 0
	if !leftover && applied {
		return nil
	}
	past, err := n.readPast(ctx)
	switch {
	case err != nil:
		return err
	case past.overridden:
		return nil
	case stored.IsEmpty() && !past.applied:
		return n.refusal(noted, "has no state for it")
	case leftover:
		return n.refusal(noted, "has only a local copy, which may be out of date")
	}
	return nil
}

// isLeftover reports whether the store is a local file, though the stack lives in a shared one.
// The other way round, it is the note that is behind, and the next apply corrects it.
func (n *storeNote) isLeftover(noted string) bool {
	return n.location.Backend == state.SQLite && noted != string(state.SQLite)
}

// tellsOf reports whether there is a note, and stored is surely the state that it means.
func (n *storeNote) tellsOf(ctx context.Context, stored *state.Snapshot) (bool, error) {
	if n == nil || stored.Migration != nil {
		return false, nil
	}
	noted, err := config.ReadNote(n.path)
	if err != nil || noted == "" || n.isLeftover(noted) {
		return false, err
	}
	past, err := n.readPast(ctx)
	return !past.overridden && (past.applied || !stored.IsEmpty()), err
}

// past is what a state's history says of its standing.
type past struct {
	applied    bool // it has been applied, or has had resources
	overridden bool // `stack new` made it in spite of a note
}

func (n *storeNote) readPast(ctx context.Context) (p past, err error) {
	notes, err := n.store.History(ctx, n.stack)
	for _, run := range state.Runs(notes) {
		if run.Command == newCommand {
			p.overridden = true
		}
		hadResources := slices.ContainsFunc(run.Changes, func(change state.Note) bool { return change.URN != "" })
		if hadResources || slices.Contains([]string{"up", "state import", "adopt pulumi"}, run.Command) {
			p.applied = true
		}
	}
	return p, err
}

func (n *storeNote) refusal(noted, lack string) error {
	var place, reach string
	switch state.Backend(noted) {
	case state.SQLite:
		place = "a SQLite file"
		reach = "work where that file is, or point PURLIN_STATE at it; to share the state, run `purlin stack migrate URL` there, " +
			"with a postgres:// or gs:// URL, and give that URL in PURLIN_STATE or as state in purlin.yaml"
	case state.Postgres:
		place, reach = "PostgreSQL", "set PURLIN_STATE, or state in purlin.yaml, to that database's postgres:// URL"
	case state.GCS:
		place, reach = "Cloud Storage", "set PURLIN_STATE, or state in purlin.yaml, to that bucket's gs:// URL"
	default:
		place, reach = fmt.Sprintf("a store of the kind %q", noted), "set PURLIN_STATE, or state in purlin.yaml, to that store"
	}
	return &diag.Error{
		Source: filepath.Base(n.path),
		Cause: fmt.Errorf("stack %q was applied with its state in %s, and %s %s; going on could make a second copy of its resources",
			n.stack, place, n.location, lack),
		Next: fmt.Sprintf("%s. If a separate copy is what you want, run `purlin stack new %s`", reach, n.stack),
	}
}
