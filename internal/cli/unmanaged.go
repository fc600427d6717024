package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt/unmanaged"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/workspace"
)

var (
	errUnmanaged  = errors.New("no stack manages")
	errIncomplete = errors.New("the search is incomplete")
)

func (a *app) unmanagedCommand() *cobra.Command {
	var options unmanaged.Options
	scopes := map[string]*[]string{} // by package
	cmd := &cobra.Command{
		Use: "unmanaged", Short: "List what exists in the stack's projects and namespaces and belongs to no stack", Args: cobra.NoArgs,
		Long: "List what exists in the stack's projects and namespaces and belongs to no stack in the store.\n" +
			"The exit status is 0 if there is nothing, 2 if there is something, and 3 if the search was incomplete.",
		Example: examples("purlin unmanaged --stack prod", "purlin unmanaged --type compute --accept 'Address::*/legacy-*'"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, _ []string) error {
			if err := options.Filter.Check(); err != nil {
				return err
			}
			options.Scopes = map[string][]string{}
			for pkg, given := range scopes {
				options.Scopes[pkg] = *given
			}
			maps.DeleteFunc(options.Scopes, func(_ string, given []string) bool { return len(given) == 0 })
			report, err := unmanaged.Search(a.ctx, w, options)
			if err != nil {
				return err
			}
			if err := a.showUnmanaged(report); err != nil {
				return err
			}
			return verdictOn(report)
		}),
	}
	filterFlags(cmd, &options.Filter)
	cmd.Flags().StringArrayVar(&options.Accept, "accept", nil,
		"do not report this `object`, as ID or TYPE::ID with * for any text, or this API's refusal; repeatable")
	for _, entry := range a.packages.Listed {
		if entry.Survey != nil {
			word := entry.Survey.Setting
			scopes[entry.Name] = cmd.Flags().StringSlice(word, nil, "search this `"+word+"`, and no scope that is not named; repeatable")
		}
	}
	return cmd
}

func (a *app) showUnmanaged(r unmanaged.Report) error {
	if a.json {
		return printUnmanagedEvents(r)
	}
	for _, scope := range r.Scopes {
		var lines []string
		for _, object := range r.Objects {
			if _, short, _ := strings.Cut(object.Token, ":"); object.Scope == scope {
				lines = append(lines, "  unmanaged     "+short+"::"+object.ID)
			}
		}
		for _, gap := range r.Gaps {
			if gap.Scope == scope {
				lines = append(lines, "  not searched  "+strings.TrimPrefix(strings.TrimSpace(gap.API+" "+gap.Where)+": ", ": ")+gap.Reason)
			}
		}
		if len(lines) > 0 {
			for _, line := range slices.Concat([]string{"In the " + scope + ":"}, lines, []string{""}) {
				a.say("%s", line)
			}
		}
	}
	a.say("Searched the %s: %d unmanaged, %d managed, %d accepted, %d made by the cloud or a controller.",
		strings.Join(r.Scopes, ", the "), len(r.Objects), r.Managed, r.Accepted, r.LeftOut)
	return nil
}

func printUnmanagedEvents(r unmanaged.Report) error {
	var problems []error
	for _, object := range r.Objects {
		problems = append(problems, printJSON(struct {
			Type string `json:"type"`
			unmanaged.Object
		}{"unmanaged", object}))
	}
	for _, gap := range r.Gaps {
		problems = append(problems, printJSON(struct {
			Type string `json:"type"`
			unmanaged.Gap
		}{"unsearched", gap}))
	}
	return errors.Join(append(problems, printJSON(map[string]any{
		"type": "summary", "scopes": r.Scopes, "unmanaged": len(r.Objects), "unsearched": len(r.Gaps),
		"managed": r.Managed, "accepted": r.Accepted, "leftOut": r.LeftOut,
	}))...)
}

// verdictOn puts an incomplete search first, since whatever it found is not all.
func verdictOn(r unmanaged.Report) error {
	switch {
	case len(r.Gaps) > 0:
		return &diag.Error{
			Cause: fmt.Errorf("%w: %s could not be searched", errIncomplete, counted(len(r.Gaps), "part")),
			Next:  "grant the right to list them, or narrow the search with --type, or name the API in --accept",
		}
	case len(r.Objects) > 0:
		return &diag.Error{
			Cause: fmt.Errorf("found %s that %w", counted(len(r.Objects), "object"), errUnmanaged),
			Next:  "take each over with `purlin adopt`, or delete it, or name it in --accept or the setting " + goal.AcceptUnmanaged,
		}
	}
	return nil
}
