package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/workspace"
)

// checkStack refuses a stack that does not exist, before the command can make it or call it done.
func (a *app) checkStack(w *workspace.Workspace) error {
	mayName := []string{"stack new", "state import", "stack list", projectConfigCommand}
	if slices.Contains(mayName, a.command) || strings.HasPrefix(a.command, "adopt ") {
		return nil
	}
	err := w.Stacks.CheckExists(a.ctx)
	if err == nil || errors.Is(err, workspace.ErrUnknownStack) {
		return err
	}
	if a.command == "state export" {
		return nil // it meets the store's trouble itself, and with --force may get past it
	}
	// The store is out of reach. A first stack can be set up without it.
	needsNoState := strings.HasPrefix(a.command, "config ") || a.command == "add"
	if needsNoState && a.stack == workspace.DefaultStack && len(w.Stacks.InFiles()) == 0 {
		return nil
	}
	return err
}
