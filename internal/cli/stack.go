package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stackCommand() *cobra.Command {
	return group("stack", "Manage stacks and their keys",
		&cobra.Command{Use: "list", Short: "List the project's stacks", Args: cobra.NoArgs,
			Example: examples("purlin stack list"), RunE: a.inWorkspace(a.listStacks)},
		&cobra.Command{Use: "key", Short: "Print your public key, for a teammate's stack rekey --recipient", Args: cobra.NoArgs,
			Example: examples("purlin stack key"),
			RunE: func(*cobra.Command, []string) error {
				key, err := secrets.NewKeyring(os.Getenv).PublicKey()
				if err != nil {
					return err
				}
				return a.report(key, key)
			}},
		a.stackRemoveCommand(), a.migrateCommand(), a.rekeyCommand(),
	)
}

// objects counts the cloud objects that a state has, or may have.
func objects(snapshot *state.Snapshot) (count int) {
	for _, r := range snapshot.Records {
		if r.Exists() {
			count++
		}
	}
	for _, intent := range snapshot.Intents {
		if intent.Op == state.Create {
			count++
		}
	}
	return count
}

func (a *app) listStacks(w *workspace.Workspace, _ []string) error {
	names, err := w.Stack.Store.Stacks(a.ctx)
	if err != nil {
		return err
	}
	var damaged error
	for _, name := range names {
		snapshot, err := w.Stack.Store.Load(a.ctx, name)
		if err != nil {
			damaged = errors.Join(damaged, fmt.Errorf("stack %s: %w", name, err))
			continue
		}
		row, line := map[string]any{"name": name, "resources": objects(snapshot)}, counted(objects(snapshot), "resource")
		if snapshot.HasLeft() {
			row["movedTo"], line = snapshot.Move.To, "moved to "+snapshot.Move.To
		} else if snapshot.IsArriving() {
			row["movingFrom"], line = snapshot.Move.From, "unfinished move from "+snapshot.Move.From
		}
		if err := a.report(row, name+"\t"+line); err != nil {
			return err
		}
	}
	return damaged
}

// load returns the stack's state, or with force the copy that a move has left behind.
func (a *app) load(w *workspace.Workspace, force bool) (*state.Snapshot, error) {
	if force {
		if stored, err := w.Stack.Store.Load(a.ctx, a.stack); err == nil && stored.Move != nil && stored.Project == w.Project.Name {
			return stored, nil
		}
	}
	return w.Stack.Load(a.ctx)
}

func (a *app) stackRemoveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm [NAME]", Short: "Remove an empty stack's state and history; its settings file stays", Args: cobra.MaximumNArgs(1),
		Example: examples("purlin stack rm staging", "purlin stack rm --sandbox --force"),
		PreRun: func(_ *cobra.Command, args []string) {
			if len(args) == 1 {
				a.stack = args[0]
			}
		},
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) (err error) {
			writer, err := w.Stack.Lock(a.ctx, "stack rm", nil)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, writer.Unlock()) }()
			snapshot, err := a.load(w, force)
			if err != nil {
				return err
			}
			if count := objects(snapshot); count > 0 && !force {
				return fmt.Errorf("stack %q still has %s\nnext: run `purlin destroy` first, or add --force to leave them in the cloud unmanaged", a.stack, counted(count, "resource"))
			}
			if err := writer.Drop(a.ctx); err != nil {
				return err
			}
			a.say("Removed stack %s.", a.stack)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "remove it even if it has resources, which stay in the cloud, or has moved")
	return acceptYes(cmd)
}

func (a *app) rekeyCommand() *cobra.Command {
	var recipients []string
	cmd := &cobra.Command{
		Use: "rekey", Short: "Encrypt the stack's secrets, in state and settings, under a new key", Args: cobra.NoArgs,
		Example: examples("purlin stack rekey", "purlin stack rekey --recipient age1...", "PURLIN_NEW_PASSPHRASE=... purlin stack rekey"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			if err := w.Rekey(a.ctx, recipients); err != nil {
				return err
			}
			if a.say("Stack %s has a new key.", a.stack); !a.sandbox {
				a.say("Commit its settings file.")
			}
			if w.Project.GuestFile != "" {
				a.say("The secrets in Pulumi's own file keep their passphrase.")
			}
			return nil
		}),
	}
	cmd.Flags().StringArrayVar(&recipients, "recipient", nil, "an age public `key` that may open the secrets, besides yours; these replace the present ones (repeatable)")
	return acceptYes(cmd)
}
