package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	adoptpulumi "github.com/purlin-iac/purlin/internal/adopt/pulumi"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// pulumiAdoption is one `adopt pulumi`, which shows its plan as a preview does.
type pulumiAdoption struct {
	run
	acceptDifferences bool
}

func (a *app) adoptPulumiCommand() *cobra.Command {
	r := &pulumiAdoption{run: run{app: a, request: engine.Request{Mode: plan.Up}}}
	cmd := &cobra.Command{
		Use: "pulumi EXPORT.json", Short: "Take over a Pulumi stack, if a preview of it is empty or you accept the differences",
		Args:    cobra.ExactArgs(1),
		Example: examples("pulumi stack export --file export.json", "purlin adopt pulumi export.json"),
		RunE:    func(cmd *cobra.Command, args []string) error { return r.adopt(args[0], cmd.Flags().Changed("stack")) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&r.acceptDifferences, "accept-differences", false, "keep the stack even if the preview has changes, which the next up makes")
	flags.BoolVarP(&r.yes, "yes", "y", false, "ask nothing; this alone does not accept differences")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "show every field, however long the plan")
	flags.IntVar(&r.parallel, "parallel", engine.DefaultParallel, "how many calls may run at once")
	return cmd
}

func (r *pulumiAdoption) adopt(path string, stackGiven bool) error {
	resources, err := checkpoint.Read(r.path(path), os.Getenv)
	if err != nil {
		return err
	}
	if !stackGiven {
		r.stack = resources[0].URN.Stack()
	}
	err = r.execute(func(w *workspace.Workspace) error {
		source, err := adoptpulumi.NewSource(w.Stack, pulumi.Dialects(w), resources)
		if err != nil {
			return err
		}
		pipeline := adopt.Pipeline{
			Stack: w.Stack, Command: adoptpulumi.Command, Trial: r.request, Accept: r.accept, TakesCharts: true, Stored: w.Store.Note,
		}
		trial, err := pipeline.Run(r.ctx, source)
		if trial != nil {
			r.ending.Summary = trial.Summary()
		}
		return err
	})
	if err == nil {
		r.say("Stack %s is adopted, and no resource was touched. Run Pulumi on it no more: each tool would undo the other's changes.", r.stack)
	}
	return err
}

func (r *pulumiAdoption) accept(*plan.Plan) error {
	switch {
	case r.acceptDifferences:
		return nil
	case !r.yes && isTerminal(os.Stdin):
		return r.confirm("The next `purlin up` would make these changes. Adopt the stack all the same?")
	}
	return &diag.Error{
		Cause: errors.New("the preview has differences, so the stack was not adopted and nothing was kept"),
		Next:  "make the program and its settings match the stack; or add --accept-differences, and the next `purlin up` makes these changes",
	}
}
