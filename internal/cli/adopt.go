package cli

import "github.com/spf13/cobra"

func (a *app) adoptCommand() *cobra.Command {
	return group("adopt", "Take over what another tool manages, and touch none of it",
		a.adoptTerraformCommand(), a.adoptProjectCommand(), a.adoptNamespaceCommand(), a.adoptPulumiCommand(), a.adoptDeploymentCommand())
}
