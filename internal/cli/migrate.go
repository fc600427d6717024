package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) migrateCommand() *cobra.Command {
	return acceptYes(&cobra.Command{
		Use: "migrate URL", Short: "Move the stack, with its history, to another state store", Args: cobra.ExactArgs(1),
		Example: examples("purlin stack migrate gs://acme-state/purlin",
			"purlin stack migrate postgres://purlin@db.example.com/state --stack prod"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			moved, to, err := w.Store.Migrate(a.ctx, args[0])
			if err != nil {
				return err
			}
			a.say("Moved stack %s, with %s and its history, to %s, and checked the copy.", a.stack, counted(objects(moved), "resource"), to)
			if len(state.Passwords(args[0])) > 0 {
				a.say("%s", diag.NextLine("set PURLIN_STATE to that URL, with its password. Keep the password out of purlin.yaml."))
			} else {
				next := diag.NextLine("put this line in purlin.yaml, or set PURLIN_STATE, which outranks it:")
				a.say("%s\n  state: %q", next, state.Redact(args[0]))
			}
			if left := a.stacksInUse(w); len(left) > 0 {
				a.say("Before that, move the stacks that are still in the old store: %s.", strings.Join(left, ", "))
			}
			return nil
		}),
	})
}

// stacksInUse serves a hint only, so it passes over what cannot be read.
func (a *app) stacksInUse(w *workspace.Workspace) []string {
	names, _ := w.Stack.Store.Stacks(a.ctx)
	return slices.DeleteFunc(names, func(name string) bool {
		stored, err := w.Stack.Store.Load(a.ctx, name)
		return err != nil || stored.Migration != nil || stored.Project != w.Project.Name
	})
}
