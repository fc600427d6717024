package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) outputCommand() *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use: "output [NAME]", Short: "Print the stack's outputs, or one of them bare", Args: cobra.MaximumNArgs(1),
		Example: examples("purlin output", "purlin output password --show-secrets", "purlin output --json"),
		RunE: a.inState(func(w *workspace.Workspace, stored *state.Snapshot, args []string) error {
			outputs, err := choose("output", stored.Outputs, args)
			if err == nil && reveal {
				outputs, err = w.Stack.Keyring.Vault(stored.Envelope).Open(outputs)
			}
			if err != nil {
				return err
			}
			return a.printValues(outputs, args)
		}),
	}
	showSecretsFlag(cmd, &reveal)
	return cmd
}
