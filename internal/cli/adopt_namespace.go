package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/namespace"
	"github.com/purlin-iac/purlin/internal/adopt/survey"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) adoptNamespaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "namespace NAME", Short: "Take over what people have made in a Kubernetes namespace, and write its Go program",
		Args:    cobra.ExactArgs(1),
		Example: examples("purlin adopt namespace shop", "purlin adopt namespace shop --type Deployment --label app=web --yes"),
	}
	var filter survey.Filter
	filterFlags(cmd, &filter)
	e := a.newEstateAdoption(cmd, "adopt namespace")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return e.run(func(w *workspace.Workspace) (adopt.Estate, error) {
			estate, err := namespace.Find(a.ctx, w, args[0], filter)
			if err == nil {
				err = adopt.NewCode(w, e.factsOnly).AddServerTypes(a.ctx, &estate)
			}
			return estate, err
		}, nil)
	}
	return cmd
}
