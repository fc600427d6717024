package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/stackref"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// outputsOf returns the outputs of another stack in the same state.
func (s *Store) outputsOf(ctx context.Context, project, stack string) (outputs value.Object, err error) {
	project = cmp.Or(project, s.stack.Project)
	if err := state.CheckName(stack); err != nil {
		return nil, err
	}
	store := s.stack.Store
	// A file has one set of stacks for all its projects, and a server one for each.
	if project != s.stack.Project && s.location.Backend != state.SQLite {
		store, err = s.open(ctx, s.location, project)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, store.Close()) }()
	}
	stored, err := store.Load(ctx, stack)
	if errors.Is(err, state.ErrNoStack) || err == nil && stored.Project != project {
		return nil, noSuchStack(ctx, store, s.location, project, stack)
	}
	if err != nil {
		return nil, err
	}
	if stored.Migration != nil {
		elsewhere := cmp.Or(stored.Migration.To, stored.Migration.From)
		return nil, &diag.Error{
			Cause: fmt.Errorf("stack %q of the project %q is no longer, or not yet, in this state: see %s", stack, project, elsewhere),
			Next:  "bring both stacks to one store with `purlin stack migrate`",
		}
	}
	outputs, err = s.stack.Keyring.Vault(stored.Envelope).Open(stored.Outputs)
	if err != nil {
		return nil, &stackref.SealedError{Outputs: stored.Outputs, Cause: err}
	}
	return outputs, nil
}

func noSuchStack(ctx context.Context, store state.Store, at state.Location, project, stack string) error {
	names, err := store.Stacks(ctx)
	if err != nil {
		return err
	}
	for i, name := range names {
		owner := project
		if at.Backend == state.SQLite {
			if stored, err := store.Load(ctx, name); err == nil { // a damaged one is no part of this error
				owner = stored.Project
			}
		}
		names[i] = owner + "/" + name
	}
	has := cmp.Or(strings.Join(names, ", "), "none of that project")
	return &diag.Error{
		Cause: fmt.Errorf("this state has no stack %q of the project %q; it has %s", stack, project, has),
		Next:  "check the name, or run `purlin up` on that stack first, with the same state as this one",
	}
}
