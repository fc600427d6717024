package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
)

// DefaultStack is made on first use, while the project has no other.
const DefaultStack = "dev"

// newCommand is how `stack new` appears in history.
const newCommand = "stack new"

// ErrUnknownStack is wrapped by the error for a name that no stack has.
var ErrUnknownStack = errors.New("there is no stack")

// StacksInFiles returns, sorted, the stacks that have a settings file or a store note.
func (w *Workspace) StacksInFiles() []string {
	names := stacksInFolder(w.Project.Dir)
	if w.guest != nil {
		names = append(names, w.guest.Stacks()...)
	}
	if w.sandbox != nil {
		names = append(names, stacksInFolder(w.sandbox.dir)...)
	}
	return sortedSet(names)
}

// stacksInFolder counts a file named .yml, so that the error is about the file and not the stack.
func stacksInFolder(dir string) []string {
	return config.StacksIn(dir, "purlin.", ".yaml", ".yml", config.NoteSuffix)
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// CheckExists fails unless the stack exists, or is the default one and may be made. It
// writes nothing, and asks the store only if no file shows that the stack exists.
func (w *Workspace) CheckExists(ctx context.Context) error {
	name, inFiles := w.options.Stack, w.StacksInFiles()
	if slices.Contains(inFiles, name) {
		return nil
	}
	stored, err := w.Stack.Store.Stacks(ctx)
	if err != nil || slices.Contains(stored, name) {
		return err
	}
	stored = slices.DeleteFunc(stored, func(other string) bool { return w.isOfAnotherProject(ctx, other) })
	known := sortedSet(slices.Concat(inFiles, stored))
	rivals := known
	if w.sandbox != nil {
		// A real stack may be tried in the sandbox, and is no reason to keep the default one out of it.
		known = sortedSet(append(known, w.realLocalStacks(ctx)...))
		rivals = append(stored, stacksInFolder(w.sandbox.dir)...)
	}
	if slices.Contains(known, name) || name == DefaultStack && len(rivals) == 0 {
		return nil
	}
	if _, err := config.Load(config.Path(w.Project.Dir, name)); err != nil {
		return err // a file has the name in another case
	}
	return w.unknownStack(known)
}

// isOfAnotherProject is for a file, which has one set of stacks for all the projects that share it.
func (w *Workspace) isOfAnotherProject(ctx context.Context, stack string) bool {
	if w.location.Backend != state.SQLite {
		return false
	}
	stored, err := w.Stack.Store.Load(ctx, stack)
	return err == nil && stored.Project != w.Project.Name
}

// realLocalStacks returns the stacks in the real store if that is a file. The sandbox reaches no server.
func (w *Workspace) realLocalStacks(ctx context.Context) []string {
	at, err := w.realLocation()
	if err != nil || at.Backend != state.SQLite || sqlite.IsAbsent(at.Address()) {
		return nil
	}
	store, err := sqlite.Open(ctx, at.Address())
	if err != nil {
		return nil
	}
	defer store.Close()
	names, _ := store.Stacks(ctx) // trouble there is not the sandbox's
	return names
}

func (w *Workspace) unknownStack(known []string) error {
	name := w.options.Stack
	next := fmt.Sprintf("to make it, run `purlin stack new %s`", name)
	if w.sandbox != nil {
		next = fmt.Sprintf("to make it, run `purlin stack new %s --sandbox`", name)
	}
	if near := diag.Nearest(name, known); near != "" {
		return &diag.Error{Cause: fmt.Errorf("%w %q; did you mean %q?", ErrUnknownStack, name, near),
			Next: "give --stack " + near + "; or " + next}
	}
	if len(known) == 0 {
		return &diag.Error{Cause: fmt.Errorf("%w %q in this project", ErrUnknownStack, name), Next: next}
	}
	return &diag.Error{Cause: fmt.Errorf("%w %q; the project has %s", ErrUnknownStack, name, strings.Join(known, ", ")),
		Next: "choose one with --stack; or " + next}
}

// Creation is what NewStack did.
type Creation int

// The results of NewStack.
const (
	Existed Creation = iota
	Made
	// MadeAgain means that the store note tells of a state that is not this one.
	MadeAgain
)

// NewStack gives the stack a state if it has none, whatever its store note says.
func (w *Workspace) NewStack(ctx context.Context) (Creation, error) {
	name := w.options.Stack
	for _, other := range w.StacksInFiles() {
		if other != name && strings.EqualFold(other, name) {
			return 0, &diag.Error{
				Cause: fmt.Errorf("%q differs only in case from the stack %q, and on some systems their files are one", name, other),
				Next:  "choose another name",
			}
		}
	}
	if _, err := config.ReadNote(config.NotePath(w.Project.Dir, name)); err != nil {
		return 0, err
	}
	_, err := w.Stack.Load(ctx)
	if !errors.Is(err, state.ErrNoStack) {
		return Existed, err
	}
	_, refused := errors.AsType[*engine.RefusedError](err)
	unguarded := *w.Stack
	unguarded.Admit = nil
	if !refused {
		// Only a seed is stored, so a note that a teammate commits later still stops this checkout.
		return Made, unguarded.Edit(ctx, newCommand, true, func(*engine.Editor) error { return nil })
	}
	return MadeAgain, unguarded.Edit(ctx, newCommand, true, func(e *engine.Editor) error { return e.Commit(state.Entry{}) })
}

// RemoveStack removes the stack's state and history, if check accepts the state. With
// evenMoved, that may be a copy that a move has left. The store note goes with the state that it tells of.
func (w *Workspace) RemoveStack(ctx context.Context, evenMoved bool, check func(*state.Snapshot) error) (err error) {
	if _, err := w.Stack.Store.Load(ctx, w.options.Stack); errors.Is(err, state.ErrNoStack) {
		_, err = w.Stack.Load(ctx) // for its words
		return err
	}
	writer, err := w.Stack.Lock(ctx, "stack rm", nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	stored, err := w.LoadAny(ctx, evenMoved)
	if err != nil {
		return err
	}
	if err := check(stored); err != nil {
		return err
	}
	noted, err := w.note.tellsOf(ctx, stored)
	if err != nil {
		return err
	}
	if err := writer.Drop(ctx); err != nil || !noted {
		return err
	}
	if err := os.Remove(w.note.path); err != nil {
		return &diag.Error{Cause: fmt.Errorf("the stack is removed, but its note is not: %w", err),
			Next: "delete " + filepath.Base(w.note.path)}
	}
	return nil
}

// LoadAny returns the stack's state even if the store note tells of another. With evenMoved
// it also returns the copy that a move has left behind.
func (w *Workspace) LoadAny(ctx context.Context, evenMoved bool) (*state.Snapshot, error) {
	stored, err := w.Stack.Store.Load(ctx, w.options.Stack)
	if err == nil && stored.Project == w.Project.Name && (stored.Move == nil || evenMoved) {
		return stored, nil
	}
	return w.Stack.Load(ctx) // for its refusals
}

// Salvage is LoadAny that also reads a file which has lost its log.
func (w *Workspace) Salvage(ctx context.Context) (*state.Snapshot, error) {
	stored, err := w.LoadAny(ctx, true)
	if !errors.Is(err, sqlite.ErrLostLog) {
		return stored, err
	}
	w.options.Notice("warning: the state has lost its log, so this export may lack resources that exist")
	return sqlite.Salvage(ctx, w.location.Address(), w.options.Stack)
}
