package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) recipientsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "recipients", Short: "List the age keys and Cloud KMS keys that open the stack's secrets", Args: cobra.NoArgs,
		Example: examples("purlin stack recipients --stack prod"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			recipients, err := w.Keys.Recipients()
			if err != nil {
				return err
			}
			if len(recipients) == 0 {
				return a.report([]string{}, "The stack has no list of recipients: a passphrase or one user's key opens its secrets.")
			}
			return a.report(recipients, strings.Join(recipients, "\n"))
		}),
	}
}
