package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// RefusedError is the refusal of Stack.Admit. To a reader it is a state.ErrNoStack, since the
// stack's state is not here, but no run makes the stack.
type RefusedError struct{ Cause error }

func (e *RefusedError) Error() string { return e.Cause.Error() }

func (e *RefusedError) Unwrap() []error { return []error{e.Cause, state.ErrNoStack} }

// isUnmade reports whether an error of Load means that the stack may be made.
func isUnmade(err error) bool {
	_, refused := errors.AsType[*RefusedError](err)
	return errors.Is(err, state.ErrNoStack) && !refused
}

// Load returns the stack's state with its secrets sealed, or state.ErrNoStack.
func (st *Stack) Load(ctx context.Context) (*state.Snapshot, error) {
	stored, err := st.loadOwn(ctx)
	if st.Admit == nil || err != nil && !isUnmade(err) {
		return stored, err
	}
	if refusal := st.Admit(ctx, stored); refusal != nil {
		return nil, &RefusedError{refusal}
	}
	return stored, err
}

// loadOwn refuses a state that is another project's, or has moved.
func (st *Stack) loadOwn(ctx context.Context) (*state.Snapshot, error) {
	stored, err := st.Store.Load(ctx, st.Name)
	switch {
	case errors.Is(err, state.ErrNoStack):
		return nil, &diag.Error{
			Cause: fmt.Errorf("%q: %w", st.Name, err),
			Next:  "`purlin stack list` shows the stacks, and `purlin up` makes one",
		}
	case err == nil && stored.Project != st.Project:
		// Going on would plan to delete all that the other project has.
		return nil, &diag.Error{
			Cause: fmt.Errorf("stack %q in this state belongs to the project %q, and this is %q", st.Name, stored.Project, st.Project),
			Next:  "give each project its own state; if the project was renamed, export the state under the old name and import it under the new",
		}
	case err == nil && stored.Migration != nil:
		return nil, stored.CheckHere(st.Name)
	}
	return stored, err
}

// newState returns the state of a stack just made, with the given seed or a fresh one.
func (st *Stack) newState(seed string) *state.Snapshot {
	meta, snapshot := state.NewMeta(st.Project), state.NewSnapshot()
	meta.Seed = cmp.Or(seed, meta.Seed)
	snapshot.Apply(state.Entry{Meta: meta})
	return snapshot
}

// loadOrMake makes a new stack if it can, so that the automatic names in a preview are
// those of a later apply. If it cannot, the state that it returns is stored nowhere.
func (st *Stack) loadOrMake(ctx context.Context) (snapshot *state.Snapshot, unmade bool, err error) {
	snapshot, err = st.Load(ctx)
	if !isUnmade(err) {
		return snapshot, false, err
	}
	hurried := *st
	hurried.LockTimeout = 0
	err = hurried.Edit(ctx, "preview", true, func(*Editor) error { return nil })
	if _, held := errors.AsType[*state.LockedError](err); err != nil && !held && !errors.Is(err, state.ErrReadOnly) {
		return nil, false, err
	}
	snapshot, err = st.Load(ctx)
	if !isUnmade(err) {
		return snapshot, false, err
	}
	st.notify("this stack is new and its state cannot be written now, so the automatic names shown hold only for a saved plan")
	return st.newState(""), true, nil
}
