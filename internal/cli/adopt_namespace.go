package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/survey"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) adoptNamespaceCommand() *cobra.Command {
	request := survey.Request{Package: schema.Kubernetes}
	cmd := &cobra.Command{
		Use: "namespace NAME", Short: "Take over what people have made in a Kubernetes namespace, and write its Go program",
		Args:    cobra.ExactArgs(1),
		Example: examples("purlin adopt namespace shop", "purlin adopt namespace shop --type Deployment --label app=web --yes"),
	}
	e := a.newEstateAdoption(cmd, "adopt namespace")
	filterFlags(cmd, &request.Filter)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		request.Scope = args[0]
		return e.run(func(w *workspace.Workspace) (adopt.Estate, error) {
			if err := request.Filter.Check(); err != nil {
				return adopt.Estate{}, err
			}
			result, err := survey.Run(a.ctx, w, request)
			if err != nil {
				return adopt.Estate{}, err
			}
			estate := result.Estate("the namespace "+request.Scope, w.Stack.Project, w.Stack.Name)
			leaveReleases(&estate)
			err = adopt.NewCode(w, e.factsOnly).AddServerTypes(a.ctx, &estate)
			return estate, err
		}, nil)
	}
	return cmd
}

// leaveReleases takes out Helm's releases, since a cluster does not know where their charts came from.
func leaveReleases(estate *adopt.Estate) {
	const reason = "Helm installed it, and does not record where the chart came from; declare it with kube.NewChart and the values of " +
		"`helm get values -n %s %s`, and the next plan takes it over"
	estate.Objects = slices.DeleteFunc(estate.Objects, func(found adopt.Found) bool {
		if found.Token == goal.ChartRelease {
			namespace, name, _ := strings.Cut(found.ID, "/")
			estate.LeftOut = append(estate.LeftOut, adopt.LeftOut{
				Address: found.Address, Type: found.Token, Reason: fmt.Sprintf(reason, namespace, name),
			})
		}
		return found.Token == goal.ChartRelease
	})
}
