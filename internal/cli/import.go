package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) importCommand() *cobra.Command {
	return acceptYes(&cobra.Command{
		Use: "import TYPE NAME ID", Short: "Adopt an existing object, and print the Go code that declares it", Args: cobra.ExactArgs(3),
		Example: "  purlin import compute/v1:Network main projects/my-project/global/networks/main",
		RunE:    a.inWorkspace(a.importResource),
	})
}

func (a *app) importResource(w *workspace.Workspace, args []string) error {
	_, _, _ = gen.Folder, os.Stdout, state.Format
	_ = engine.DefaultParallel
	return fmt.Errorf("%v", args)
}
