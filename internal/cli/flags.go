package cli

import "github.com/spf13/cobra"

// acceptYes lets scripts pass --yes to a command that changes something and asks nothing.
func acceptYes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolP("yes", "y", false, "accepted for scripts; this command asks nothing")
	return cmd
}

func showSecretsFlag(cmd *cobra.Command, reveal *bool) {
	cmd.Flags().BoolVar(reveal, "show-secrets", false, "decrypt secrets and print them in clear")
}

func factsOnlyFlag(cmd *cobra.Command, factsOnly *bool) {
	cmd.Flags().BoolVar(factsOnly, "facts-only", false, "from now on, keep the API's own prose out of the project's generated code")
}
