package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/ui/graph"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// drawing is the graph command, with its flags.
type drawing struct {
	*app
	out, format                   string
	preview, destroy, changesOnly bool
	request                       engine.Request
}

func (a *app) graphCommand() *cobra.Command {
	d := &drawing{app: a, request: engine.Request{Mode: plan.Up}}
	cmd := &cobra.Command{
		Use: "graph", Short: "Draw the stack or its plan, as a page, an SVG, DOT or Mermaid", Args: cobra.NoArgs,
		Example: examples(
			"purlin graph --out stack.html",
			"purlin graph --preview --out plan.html",
			"purlin graph --preview --changes-only --format mermaid",
		),
		RunE: d.execute,
	}
	flags := cmd.Flags()
	flags.StringVar(&d.out, "out", "", "write to this `file`, and not to standard output")
	flags.StringVar(&d.format, "format", "", "html, svg, dot or mermaid; by default as the file's extension says, or dot without --out")
	flags.BoolVar(&d.preview, "preview", false, "draw what up would do, and not the stored state")
	flags.BoolVar(&d.destroy, "destroy", false, "draw what destroy would do")
	flags.BoolVar(&d.changesOnly, "changes-only", false, "draw only what the plan changes, and its direct neighbors")
	flags.StringArrayVar(&d.request.Selection.Targets, "target", nil, "plan only this `resource`, as for preview (repeatable)")
	flags.StringArrayVar(&d.request.Selection.Excludes, "exclude", nil, "leave this `resource` out of the plan (repeatable)")
	flags.BoolVar(&d.request.TrustState, "trust-state", false, "plan without looking for drift, as for preview")
	flags.BoolVar(&d.force, "force-conflicts", false, "plan to take Kubernetes fields that other managers own")
	return cmd
}

func (d *drawing) execute(cmd *cobra.Command, args []string) error {
	if d.out == "-" {
		d.out = ""
	}
	if err := d.checkFlags(cmd); err != nil {
		return err
	}
	format, err := graph.Choose(d.format, d.out)
	if err != nil {
		return err
	}
	return d.inWorkspace(func(w *workspace.Workspace, _ []string) error {
		g, err := d.graph(w)
		if err != nil {
			return err
		}
		if d.sandbox {
			g.Title += ", in the sandbox"
		}
		return d.write(format(g))
	})(cmd, args)
}

func (d *drawing) checkFlags(cmd *cobra.Command) error {
	if d.json {
		return &diag.Error{
			Cause: errors.New("graph writes no JSON"), Next: "leave out --json; `purlin preview --json` and `purlin state export` have the data",
		}
	}
	for _, name := range []string{"changes-only", "target", "exclude", "trust-state", "force-conflicts"} {
		if cmd.Flags().Changed(name) && !d.preview && !d.destroy {
			return &diag.Error{Cause: fmt.Errorf("--%s is for the picture of a plan", name), Next: "add --preview or --destroy"}
		}
	}
	return nil
}

func (d *drawing) graph(w *workspace.Workspace) (*graph.Graph, error) {
	stack := d.stack + " of " + w.Project.Name
	if !d.preview && !d.destroy {
		stored, err := w.Stack.Load(d.ctx)
		if errors.Is(err, state.ErrNoStack) {
			return nil, fmt.Errorf("%w; `purlin graph --preview` draws what that would make", err)
		} else if err != nil {
			return nil, err
		}
		return graph.OfState("Stack "+stack, stored), nil
	}
	title := "Plan for stack " + stack
	if d.destroy {
		d.request.Mode, title = plan.Destroy, "Plan to destroy stack "+stack
	}
	p, stored, err := d.makePlan(w)
	if err != nil {
		return nil, err
	}
	g := graph.OfPlan(title, p, stored)
	if d.changesOnly {
		g = g.Changes()
	}
	return g, nil
}

// makePlan returns the plan, and the state that it starts from.
func (d *drawing) makePlan(w *workspace.Workspace) (*plan.Plan, *state.Snapshot, error) {
	program := w.Program()
	d.request.Program, d.request.Stop, d.request.NoPolicies = program, d.stop, true
	p, err := w.Stack.Preview(context.Background(), d.request) // an interrupt arrives as Stop
	if err = errors.Join(err, program.Close()); err != nil {
		return nil, nil, err
	}
	if p.Unmade || len(p.Deletes) == 0 {
		return p, state.NewSnapshot(), nil // only deletions need it
	}
	stored, err := w.Stack.Load(d.ctx)
	return p, stored, err
}

func (d *drawing) write(picture string) error {
	if d.out == "" {
		if _, err := os.Stdout.WriteString(picture); err != nil {
			return fmt.Errorf("writing the graph: %w", err)
		}
		return nil
	}
	if err := textfile.Write(d.path(d.out), []byte(picture), 0o644); err != nil {
		return err
	}
	d.say("Wrote %s.", d.out)
	return nil
}
