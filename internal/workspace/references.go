package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// outputsOf returns the outputs of another stack in the same state.
func (w *Workspace) outputsOf(ctx context.Context, project, stack string) (value.Object, error) {
	project = cmp.Or(project, w.Project.Name)
	if err := state.CheckName(stack); err != nil {
		return nil, err
	}
	stored, err := w.Stack.Store.Load(ctx, stack)
	if errors.Is(err, state.ErrNoStack) || err == nil && stored.Project != project {
		return nil, &diag.Error{Cause: fmt.Errorf("this state has no stack %q of the project %q", stack, project),
			Next: "run `purlin up` on that stack first, with the same state as this one"}
	}
	if err != nil {
		return nil, err
	}
	return w.Stack.Keyring.Vault(stored.Envelope).Open(stored.Outputs)
}
