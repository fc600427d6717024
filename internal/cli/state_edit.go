package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// editState makes a command's function from one that works out a change to state.
func (a *app) editState(command string, change func(*state.Snapshot, []string) (state.Entry, error)) func(*cobra.Command, []string) error {
	return a.inWorkspace(func(w *workspace.Workspace, args []string) error {
		var entry state.Entry
		err := w.Stack.Edit(a.ctx, command, false, func(e *engine.Editor) (err error) {
			entry, err = change(e.State(), args)
			if err != nil {
				return err
			}
			return e.Commit(entry)
		})
		if err != nil {
			return err
		}
		for _, note := range entry.Notes {
			a.say("%s: %s", note.Action, note.URN.Label())
		}
		return nil
	})
}

func (a *app) stateRemoveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm RESOURCE...", Short: "Forget resources, and leave them in the cloud", Args: cobra.MinimumNArgs(1),
		Example: examples("purlin state rm logs", "purlin state rm 'kubernetes:*'"),
		RunE: a.editState("state rm", func(stored *state.Snapshot, args []string) (state.Entry, error) {
			return repair.Remove(stored, args, force)
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "forget protected resources too")
	return acceptYes(cmd)
}

func (a *app) stateMoveCommand() *cobra.Command {
	var to destination
	rename := a.editState("state mv", func(stored *state.Snapshot, args []string) (state.Entry, error) {
		return repair.Move(stored, args[0], args[1])
	})
	transfer := a.inWorkspace(func(w *workspace.Workspace, args []string) error { return a.transfer(w, to, args) })
	cmd := &cobra.Command{
		Use: "mv (RESOURCE NAME|URN | RESOURCE... --to-stack STACK)", Short: "Rename a resource, or move resources to another stack",
		Example: examples("purlin state mv logs audit-logs", "purlin state mv logs 'db-*' --to-stack data",
			"purlin state mv network --stack prod --to-dir ../platform --to-stack prod"),
	}
	leaves := func() bool { return cmd.Flags().Changed("to-stack") || cmd.Flags().Changed("to-dir") }
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if leaves() {
			return nil
		}
		return cobra.ExactArgs(2)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if leaves() {
			return transfer(cmd, args)
		}
		return rename(cmd, args)
	}
	cmd.Flags().StringVar(&to.stack, "to-stack", "", "move the resources to this `stack`")
	cmd.Flags().StringVar(&to.dir, "to-dir", "", "the `folder` of that stack's project, if it is another")
	cmd.Flags().BoolVarP(&to.yes, "yes", "y", false, "do not ask before a move to another stack")
	return cmd
}

func (a *app) stateUnprotectCommand() *cobra.Command {
	return acceptYes(&cobra.Command{
		Use: "unprotect RESOURCE...", Short: "Lift Protect from resources in state", Args: cobra.MinimumNArgs(1),
		Example: examples("purlin state unprotect database"),
		RunE:    a.editState("state unprotect", repair.Unprotect),
	})
}

func (a *app) stateResolveCommand() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use: "resolve RESOURCE (--id ID | --none)", Short: "Say which object, if any, an interrupted create made", Args: cobra.ExactArgs(1),
		Example: examples("purlin state resolve alerts --id projects/my-project/notificationChannels/123", "purlin state resolve alerts --none"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			err := w.Stack.Edit(a.ctx, "state resolve", false, func(e *engine.Editor) error {
				intent, err := repair.OpenIntent(e.State(), args[0])
				if err != nil {
					return err
				}
				return e.Resolve(intent.Key, id)
			})
			if err == nil {
				a.say("Settled. Run `purlin up` to go on.")
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&id, "id", "", "the `id` of the object that it made")
	none := cmd.Flags().Bool("none", false, "it made nothing")
	cmd.MarkFlagsMutuallyExclusive("id", "none")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if id == "" && !*none {
			return &diag.Error{Cause: errors.New("say what the create made"), Next: "give --id with the object's id, or --none"}
		}
		return nil
	}
	return acceptYes(cmd)
}
