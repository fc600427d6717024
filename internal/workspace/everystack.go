package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/state"
)

// sharedStore is a store that keeps the stacks of each project apart. A file has one set of stacks for all.
type sharedStore interface {
	Projects(context.Context) ([]string, error)
}

// EachStack visits every stack of every project in the store, with its secrets sealed. A stack that cannot be read is an error.
func (s *Store) EachStack(ctx context.Context, visit func(stack string, stored *state.Snapshot)) error {
	if s.isAbsent() {
		return nil
	}
	var others []string
	err := s.withProject(ctx, s.stack.Project, func(store state.Store) (err error) {
		if shared, ok := store.(sharedStore); ok {
			others, err = shared.Projects(ctx)
		}
		return errors.Join(err, visitStacks(ctx, store, visit))
	})
	for _, project := range others {
		if err == nil && project != s.stack.Project {
			err = s.withProject(ctx, project, func(store state.Store) error { return visitStacks(ctx, store, visit) })
		}
	}
	return err
}

func (s *Store) withProject(ctx context.Context, project string, work func(state.Store) error) error {
	store, err := s.open(ctx, s.location, project)
	if err != nil {
		return err
	}
	return errors.Join(work(store), store.Close())
}

func visitStacks(ctx context.Context, store state.Store, visit func(string, *state.Snapshot)) error {
	names, err := store.Stacks(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		stored, err := store.Load(ctx, name)
		if errors.Is(err, state.ErrNoStack) {
			continue // it has just been removed
		}
		if err != nil {
			return fmt.Errorf("reading what the stack %q manages: %w", name, err)
		}
		visit(name, stored)
	}
	return nil
}
