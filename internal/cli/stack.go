package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stackCommand() *cobra.Command {
	return group("stack", "Manage stacks and their keys",
		&cobra.Command{Use: "list", Short: "List the project's stacks", Args: cobra.NoArgs,
			Example: examples("purlin stack list"), RunE: a.inWorkspace(a.listStacks)},
		a.stackNewCommand(),
		&cobra.Command{Use: "key", Short: "Print your public key, for a teammate's stack rekey --add-recipient", Args: cobra.NoArgs,
			Example: examples("purlin stack key"),
			RunE: func(*cobra.Command, []string) error {
				keyring := secrets.NewKeyring(os.Getenv)
				keyring.Notice = func(text string) { remark("note: %s", text) }
				key, err := keyring.PublicKey()
				if err != nil {
					return err
				}
				return a.report(key, key)
			}},
		a.stackRemoveCommand(), a.stackEndpointCommand(), a.migrateCommand(), a.rekeyCommand(), a.recipientsCommand(),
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
			row["movedTo"], line = snapshot.Migration.To, "moved to "+snapshot.Migration.To
		} else if snapshot.IsArriving() {
			row["movingFrom"], line = snapshot.Migration.From, "unfinished move from "+snapshot.Migration.From
		}
		if err := a.report(row, name+"\t"+line); err != nil {
			return err
		}
	}
	stateless := slices.DeleteFunc(w.Stacks.InFiles(), func(name string) bool { return slices.Contains(names, name) })
	if len(stateless) > 0 {
		remark("note: these stacks have files in the project, and no state in this store: %s", strings.Join(stateless, ", "))
	}
	return damaged
}

// stackFromArgument lets a command's argument name the stack, as --stack does.
func (a *app) stackFromArgument(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if cmd.Flags().Changed("stack") && a.stack != args[0] {
		return &diag.Error{Cause: fmt.Errorf("the argument names the stack %q, and --stack names %q", args[0], a.stack),
			Next: "leave one out"}
	}
	a.stack = args[0]
	return nil
}

func (a *app) stackNewCommand() *cobra.Command {
	var recipients []string
	cmd := &cobra.Command{
		Use: "new NAME", Short: "Make a stack, unless it has state already", Args: cobra.ExactArgs(1),
		Example: examples("purlin stack new prod"), PreRunE: a.stackFromArgument,
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			creation, err := w.Create(a.ctx, recipients)
			if err != nil {
				return err
			}
			if creation == workspace.MadeAgain {
				remark("warning: stack %s was applied with another state, so `purlin up` here makes a separate copy", a.stack)
			}
			text := fmt.Sprintf("Made stack %s.", a.stack)
			if creation == workspace.Existed {
				text = fmt.Sprintf("Stack %s exists already.", a.stack)
			}
			return a.report(map[string]any{"name": a.stack, "made": creation != workspace.Existed}, text)
		}),
	}
	cmd.Flags().StringArrayVar(&recipients, "recipient", nil,
		"an age public `key` or a Cloud KMS key that is to open the stack's secrets (repeatable)")
	return acceptYes(cmd)
}

func (a *app) stackRemoveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm [NAME]", Short: "Remove an empty stack's state and history; its settings file stays", Args: cobra.MaximumNArgs(1),
		Example: examples("purlin stack rm staging", "purlin stack rm --sandbox --force"),
		PreRunE: a.stackFromArgument,
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			err := w.Stacks.Remove(a.ctx, force, func(stored *state.Snapshot) error {
				if count := objects(stored); count > 0 && !force {
					return &diag.Error{Cause: fmt.Errorf("stack %q still has %s", a.stack, counted(count, "resource")),
						Next: "run `purlin destroy` first, or add --force to leave them in the cloud unmanaged"}
				}
				return nil
			})
			if err != nil {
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
	var recipients, add, remove []string
	cmd := &cobra.Command{
		Use: "rekey", Short: "Encrypt the stack's secrets, in state and settings, under a new key", Args: cobra.NoArgs,
		Example: examples("purlin stack rekey", "purlin stack rekey --recipient age1...", "PURLIN_NEW_PASSPHRASE=... purlin stack rekey"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			var err error
			if len(add)+len(remove) > 0 {
				err = w.Keys.ChangeRecipients(a.ctx, add, remove)
			} else {
				err = w.Keys.Rekey(a.ctx, recipients)
			}
			if err != nil {
				return err
			}
			if a.say("Stack %s has a new key.", a.stack); !a.sandbox {
				a.say("Commit its settings file.")
			}
			if w.Project.PulumiFile != "" {
				a.say("The secrets in Pulumi's own file keep their passphrase.")
			}
			return nil
		}),
	}
	cmd.Flags().StringArrayVar(&recipients, "recipient", nil,
		"an age public `key` or a Cloud KMS key that may open the secrets; these replace the present ones (repeatable)")
	cmd.Flags().StringArrayVar(&add, "add-recipient", nil, "a `key` that may open the secrets, besides the present ones (repeatable)")
	cmd.Flags().StringArrayVar(&remove, "remove-recipient", nil, "a `key` that may no longer open them (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("recipient", "add-recipient")
	cmd.MarkFlagsMutuallyExclusive("recipient", "remove-recipient")
	return acceptYes(cmd)
}
