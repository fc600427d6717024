package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/version"
)

// versionCommand also gives root the flag --version, which prints the same.
func (a *app) versionCommand(root *cobra.Command) *cobra.Command {
	show := func(*cobra.Command, []string) error {
		if a.json {
			return printJSON(version.Current())
		}
		a.say("%s", version.Current())
		return nil
	}
	// Cobra's own flag would ignore --json.
	asked := root.Flags().Bool("version", false, "show the version")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *asked {
			return show(cmd, args)
		}
		return cmd.Help()
	}
	return &cobra.Command{
		Use: "version", Short: "Show the version of this binary", Args: cobra.NoArgs, RunE: show,
		Example: "  purlin version --json",
	}
}
