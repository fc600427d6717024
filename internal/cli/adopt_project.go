package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/survey"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) adoptProjectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "project ID", Short: "Take over what exists in a Google project, and write its Go program", Args: cobra.ExactArgs(1),
		Example: examples("purlin adopt project acme-prod", "purlin adopt project acme-prod --type compute --label team=web"),
	}
	var filter survey.Filter
	filterFlags(cmd, &filter)
	e := a.newEstateAdoption(cmd, "adopt project")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return e.run(func(w *workspace.Workspace) (adopt.Estate, error) { return a.findInProject(w, args[0], filter) }, nil)
	}
	return cmd
}

func (a *app) findInProject(w *workspace.Workspace, id string, filter survey.Filter) (adopt.Estate, error) {
	tokens := slices.DeleteFunc(catalog.Tokens(), func(token string) bool { return !strings.HasPrefix(token, schema.Google) })
	if err := errors.Join(checkNotNumber(id), filter.Check(), filter.CheckTypes(tokens)); err != nil {
		return adopt.Estate{}, err
	}
	a.say("Searching the project %s.", oneLine(id))
	result, err := survey.Run(a.ctx, w, survey.Request{Package: schema.Google, Scope: id, Filter: filter})
	if err != nil {
		return adopt.Estate{}, err
	}
	found := result.Estate("the project "+id, w.Stack.Project, w.Stack.Name)
	found.Settings = value.Object{"google:project": value.String(id)}
	if len(result.Off) > 0 {
		names := strings.ReplaceAll(strings.Join(result.Off, ", "), ".googleapis.com", "")
		warning := fmt.Sprintf("%s disabled in the project, and so not searched: %s", counted(len(result.Off), "API"), names)
		found.Warnings = append(found.Warnings, warning)
	}
	return found, nil
}

// checkNotNumber refuses a project's number, which would end up in the program where its id belongs.
func checkNotNumber(id string) error {
	if id == "" || strings.Trim(id, "0123456789") != "" {
		return nil
	}
	return &diag.Error{Cause: fmt.Errorf("%s is a project's number", id), Next: "give its id, such as acme-prod"}
}
