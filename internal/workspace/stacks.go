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
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/state"
)

// DefaultStack is made on first use, while the project has no other.
const DefaultStack = "dev"

// newCommand is how `stack new` appears in history.
const newCommand = "stack new"

// ErrUnknownStack is wrapped by the error for a name that no stack has.
var ErrUnknownStack = errors.New("there is no stack")

// Stacks says which stacks a project has, and makes and removes the open one.
type Stacks struct {
	project    *project.Project
	stack      *engine.Stack
	store      *Store
	sandboxDir string         // empty outside the sandbox
	foreign    ForeignProject // nil unless the folder has one
}

// InFiles returns, sorted, the stacks that have a settings file or a store note.
func (s *Stacks) InFiles() []string {
	names := stacksInFolder(s.project.Dir)
	if s.foreign != nil {
		names = append(names, s.foreign.Stacks()...)
	}
	if s.sandboxDir != "" {
		names = append(names, stacksInFolder(s.sandboxDir)...)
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
func (s *Stacks) CheckExists(ctx context.Context) error {
	name, inFiles := s.stack.Name, s.InFiles()
	if slices.Contains(inFiles, name) {
		return nil
	}
	stored, err := s.stack.Store.Stacks(ctx)
	if err != nil || slices.Contains(stored, name) {
		return err
	}
	stored = slices.DeleteFunc(stored, func(other string) bool { return s.store.isOfAnotherProject(ctx, other) })
	known := sortedSet(slices.Concat(inFiles, stored))
	rivals := known
	if s.sandboxDir != "" {
		// A real stack may be tried in the sandbox, and is no reason to keep the default one out of it.
		known = sortedSet(append(known, s.store.realLocalStacks(ctx)...))
		rivals = append(stored, stacksInFolder(s.sandboxDir)...)
	}
	if slices.Contains(known, name) || name == DefaultStack && len(rivals) == 0 {
		return nil
	}
	if _, err := config.Load(config.Path(s.project.Dir, name)); err != nil {
		return err // a file has the name in another case
	}
	return s.unknownStack(known)
}

func (s *Stacks) unknownStack(known []string) error {
	name := s.stack.Name
	next := fmt.Sprintf("to make it, run `purlin stack new %s`", name)
	if s.sandboxDir != "" {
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

// Creation is what Create did.
type Creation int

// The results of Create.
const (
	Existed Creation = iota
	Made
	// MadeAgain means that the store note tells of a state that is not this one.
	MadeAgain
)

// Create gives the stack a state if it has none, whatever its store note says.
func (s *Stacks) Create(ctx context.Context) (Creation, error) {
	name := s.stack.Name
	for _, other := range s.InFiles() {
		if other != name && strings.EqualFold(other, name) {
			return 0, &diag.Error{
				Cause: fmt.Errorf("%q differs only in case from the stack %q, and on some systems their files are one", name, other),
				Next:  "choose another name",
			}
		}
	}
	if _, err := config.ReadNote(config.NotePath(s.project.Dir, name)); err != nil {
		return 0, err
	}
	_, err := s.stack.Load(ctx)
	if !errors.Is(err, state.ErrNoStack) {
		return Existed, err
	}
	_, refused := errors.AsType[*engine.RefusedError](err)
	unguarded := *s.stack
	unguarded.Admit = nil
	if !refused {
		// Only a seed is stored, so a note that a teammate commits later still stops this checkout.
		return Made, unguarded.Edit(ctx, newCommand, true, func(*engine.Editor) error { return nil })
	}
	return MadeAgain, unguarded.Edit(ctx, newCommand, true, func(e *engine.Editor) error { return e.Commit(state.Entry{}) })
}

// Remove removes the stack's state and history, if check accepts the state. With
// evenMigrated, that may be a copy that a migration has left, or one side of an unfinished move of resources.
// The store note goes with the state that it tells of.
func (s *Stacks) Remove(ctx context.Context, evenMigrated bool, check func(*state.Snapshot) error) (err error) {
	if _, err := s.stack.Store.Load(ctx, s.stack.Name); errors.Is(err, state.ErrNoStack) {
		_, err = s.stack.Load(ctx) // for its words
		return err
	}
	writer, err := s.stack.Lock(ctx, "stack rm", nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	stored, err := s.store.LoadUnguarded(ctx, evenMigrated)
	if err != nil {
		return err
	}
	if err := stored.CheckNoTransfer(s.stack.Name); err != nil && !evenMigrated {
		return err
	}
	if err := check(stored); err != nil {
		return err
	}
	noted, err := s.store.note.tellsOf(ctx, stored)
	if err != nil {
		return err
	}
	if err := writer.Drop(ctx); err != nil || !noted {
		return err
	}
	if err := os.Remove(s.store.note.path); err != nil {
		return &diag.Error{Cause: fmt.Errorf("the stack is removed, but its note is not: %w", err),
			Next: "delete " + filepath.Base(s.store.note.path)}
	}
	return nil
}
