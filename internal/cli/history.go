package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "history", Short: "Show who changed what and when, newest last", Args: cobra.NoArgs,
		Example: examples("purlin history", "purlin history --stack prod --json"),
		RunE: a.inState(func(w *workspace.Workspace, _ *state.Snapshot, _ []string) error {
			notes, err := w.Stack.Store.History(a.ctx, a.stack)
			for _, run := range state.Runs(notes) {
				if a.json {
					err = errors.Join(err, printJSON(run))
					continue
				}
				commit := ""
				if run.Git.Commit != "" {
					commit = "  commit " + run.Git.String()
				}
				a.say("%d  %s  %s  %s  %s%s", run.Number, run.Started.Local().Format(time.RFC3339), run.User, run.Command, run.Result, commit)
				for _, change := range run.Changes {
					line := "     " + change.Action
					if change.URN != "" {
						line += " " + change.URN.Label()
					}
					if len(change.Fields) > 0 {
						line += ": " + strings.Join(change.Fields, ", ")
					}
					a.say("%s", line)
				}
			}
			return err
		}),
	}
}
