package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stackCommand() *cobra.Command {
	return group("stack", "Manage stacks and their keys",
		&cobra.Command{Use: "list", Short: "List the project's stacks", Args: cobra.NoArgs, RunE: a.inWorkspace(a.listStacks)},
		&cobra.Command{Use: "key", Short: "Print your public key, for a teammate's stack rekey --recipient", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error {
				key, err := secrets.NewKeyring(os.Getenv).PublicKey()
				if err == nil {
					fmt.Println(key)
				}
				return err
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

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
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
		if !a.json {
			a.say("%s\t%s", name, line)
		} else if err := printJSON(row); err != nil {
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
	acceptYes(cmd)
	return cmd
}

// acceptYes lets scripts pass --yes to a command that asks nothing.
func acceptYes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolP("yes", "y", false, "accepted for scripts; this command asks nothing")
	return cmd
}

func (a *app) rekeyCommand() *cobra.Command {
	var recipients []string
	cmd := &cobra.Command{
		Use: "rekey", Short: "Encrypt the stack's secrets, in state and settings, under a new key", Args: cobra.NoArgs,
		Example: "  purlin stack rekey\n  purlin stack rekey --recipient age1...\n  PURLIN_NEW_PASSPHRASE=... purlin stack rekey",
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

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "history", Short: "Show who changed what and when, newest last", Args: cobra.NoArgs,
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			if _, err := w.Stack.Load(a.ctx); err != nil {
				return err
			}
			notes, err := w.Stack.Store.History(a.ctx, a.stack)
			for _, run := range state.Runs(notes) {
				if a.json {
					err = errors.Join(err, printJSON(run))
					continue
				}
				a.say("%d  %s  %s  %s  %s", run.Number, run.Started.Local().Format(time.RFC3339), run.User, run.Command, run.Result)
				for _, change := range run.Changes {
					line := "     " + change.Action + " " + change.URN.Label()
					if len(change.Fields) > 0 {
						line += ": " + strings.Join(change.Fields, ", ")
					}
					a.say("%s", line)
				}
			}
			return err
		}),
	}
}
