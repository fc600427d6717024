package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stateCommand() *cobra.Command {
	return group("state", "Inspect and repair a stack's state; none of this touches a cloud",
		&cobra.Command{Use: "list", Short: "List the resources", Args: cobra.NoArgs, Example: examples("purlin state list"),
			RunE: a.inState(a.listState)},
		&cobra.Command{Use: "check", Short: "Check the state's invariants", Args: cobra.NoArgs,
			Example: examples("purlin state check --stack prod"),
			RunE: a.inState(func(_ *workspace.Workspace, stored *state.Snapshot, _ []string) error {
				a.say("The state is sound: %d records, %d open intents.", len(stored.Records), len(stored.Intents))
				return nil // loading it has checked it
			})},
		a.stateShowCommand(), a.stateExportCommand(), a.stateImportCommand(),
		a.stateRemoveCommand(), a.stateMoveCommand(), a.stateUnprotectCommand(), a.stateResolveCommand(),
	)
}

// inState makes a command's function from work that reads the stack's state.
func (a *app) inState(work func(*workspace.Workspace, *state.Snapshot, []string) error) func(*cobra.Command, []string) error {
	return a.inWorkspace(func(w *workspace.Workspace, args []string) error {
		stored, err := w.Stack.Load(a.ctx)
		if err != nil {
			return err
		}
		return work(w, stored, args)
	})
}

func marks(stored *state.Snapshot, r *state.Record) []string {
	marks := []string{}
	note := func(holds bool, mark string) {
		if holds {
			marks = append(marks, mark)
		}
	}
	note(r.Kind != goal.Managed, string(r.Kind))
	note(r.Protect, "protected")
	note(r.Retain, "retained on delete")
	note(r.Disposable, "disposable")
	note(r.ArrivedFrom != "", "moved from "+r.ArrivedFrom+", not yet declared")
	note(r.Doomed, "replaced, to be deleted")
	note(r.Gone, "deleted, to be made again")
	note(r.Object.Problem != "" || r.FailedUpdate != "", "needs repair")
	if intent := stored.Intents[r.Key]; intent != nil {
		marks = append(marks, "unfinished "+string(intent.Op))
	}
	return marks
}

func (a *app) listState(_ *workspace.Workspace, stored *state.Snapshot, _ []string) error {
	for _, r := range repair.Resources(stored) {
		marked := marks(stored, r)
		row := map[string]any{"urn": r.URN, "type": r.URN.Type(), "name": r.URN.Name(), "id": r.Object.ID, "marks": marked}
		line := string(r.URN) + "  " + r.Object.ID
		if len(marked) > 0 {
			line += "  (" + strings.Join(marked, "; ") + ")"
		}
		if err := a.report(row, strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) stateShowCommand() *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use: "show RESOURCE", Short: "Print a resource's inputs and outputs", Args: cobra.ExactArgs(1),
		Example: examples("purlin state show logs", "purlin state show storage/v1:Bucket::logs"),
		RunE: a.inState(func(w *workspace.Workspace, stored *state.Snapshot, args []string) error {
			r, err := repair.One(stored, args[0])
			if err != nil {
				return err
			}
			texts := func(items []string) value.Value {
				values := make([]value.Value, len(items))
				for i, item := range items {
					values[i] = value.String(item)
				}
				return value.List(values...)
			}
			var edges []string
			for _, key := range r.Edges() {
				edges = append(edges, string(stored.Records[key].URN))
			}
			shown := value.Object{"urn": value.String(string(r.URN)), "id": value.String(r.Object.ID), "marks": texts(marks(stored, r)),
				"dependsOn": texts(edges), "inputs": r.Object.Inputs.Value(), "outputs": r.Object.Outputs.Value()}
			if problem := cmp.Or(r.Object.Problem, r.FailedUpdate); problem != "" {
				shown["problem"] = value.String(problem)
			}
			if reveal {
				shown, err = w.Stack.Keyring.Vault(stored.Envelope).Open(shown)
				if err != nil {
					return err
				}
			}
			masked := display.Masked(shown.Value().Reveal())
			return a.report(masked, indented(masked))
		}),
	}
	showSecretsFlag(cmd, &reveal)
	return cmd
}
