package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/cli/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check Go, the project, state, keys, credentials and the cluster, and say how to fix each", Args: cobra.NoArgs,
		Long: "Check all that a run of the stack needs, and say how to fix what is broken. It changes nothing.\n" +
			"The exit status is 1 if something that the project needs is broken.",
		Example: examples("purlin doctor", "purlin doctor --stack prod --json", "purlin doctor --sandbox"),
		RunE: func(*cobra.Command, []string) error {
			var broken []string
			for _, finding := range doctor.Run(a.ctx, doctor.Options{Options: a.workspaceOptions()}) {
				if err := a.report(finding, finding.Text()); err != nil {
					return err
				}
				if finding.Status == doctor.Broken {
					broken = append(broken, finding.Check)
				}
			}
			if len(broken) > 0 {
				return fmt.Errorf("%s failed: %s", counted(len(broken), "check"), strings.Join(broken, ", "))
			}
			return nil
		},
	}
}
