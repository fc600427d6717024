package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/planfile"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/ui/live"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// run is one of preview, up, refresh and destroy, with its flags.
type run struct {
	*app
	request      engine.Request
	yes, verbose bool
	format       string

	program  *workspace.Program
	display  display.Display
	view     *live.View        // the display, if it is live
	document *display.Document // the display, if it is that
	ending   display.Ending
}

// command returns the subcommand, with the flags that all four share.
func (r *run) command(cmd *cobra.Command, work func(*workspace.Workspace) error) *cobra.Command {
	flags := cmd.Flags()
	flags.BoolVarP(&r.yes, "yes", "y", false, "do not ask for approval")
	flags.BoolVarP(&r.verbose, "verbose", "v", false, "show every field, however long the plan")
	flags.IntVar(&r.parallel, "parallel", engine.DefaultParallel, "how many calls may run at once")
	flags.StringArrayVar(&r.request.Selection.Targets, "target", nil,
		"cover only this `resource`: a name, type, TYPE::NAME or URN, with * for any text (repeatable)")
	flags.StringArrayVar(&r.request.Selection.Excludes, "exclude", nil, "leave out this `resource`, given as for --target (repeatable)")
	if r.request.Mode == plan.Up {
		flags.StringArrayVar(&r.request.Selection.Replaces, "replace", nil,
			"replace this `resource` even if it has not changed, given as for --target (repeatable)")
		flags.BoolVar(&r.request.TrustState, "trust-state", false, "read from the cloud only what the program changes, and so miss other drift")
		flags.BoolVar(&r.force, "force-conflicts", false, "take Kubernetes fields that other managers own")
	}
	if r.request.Mode != plan.Destroy {
		flags.StringArrayVar(&r.request.Consent.Patterns, "allow-data-loss", nil,
			"agree to losing the stored data of this `resource`, given as for --target (repeatable)")
	}
	if r.request.Mode != plan.Refresh {
		flags.StringArrayVar(&r.policyDirs, "policies", nil, "enforce the rules in this `folder` as well as the project's (repeatable)")
	}
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error { return r.execute(work) }
	return cmd
}

func (r *run) execute(work func(*workspace.Workspace) error) (err error) {
	title, err := r.chooseDisplay()
	if err != nil {
		return err
	}
	defer func() {
		r.ending.Mode, r.ending.Err = r.request.Mode, withoutPasswords(err, os.Args[1:])
		if r.markdown && errors.Is(err, errChanges) {
			r.ending.Err = nil // the plan itself is sound
		}
		r.display.End(r.ending)
	}()
	if r.parallel < 1 {
		return errors.New("--parallel must be at least 1")
	}
	if slices.Contains(r.policyDirs, "") {
		return &diag.Error{Cause: errors.New("--policies names no folder"), Next: "check that the variable which gives it is set"}
	}
	return r.open(r.display, func(w *workspace.Workspace) error {
		if r.document != nil {
			r.document.Project = w.Project.Name
		}
		*title = fmt.Sprintf("Stack %s of %s", r.stack, w.Project.Name)
		if r.sandbox {
			*title += ", in the sandbox"
		}
		r.program = w.Program()
		r.request.Program, r.request.Stop, r.request.Show = r.program, r.stop, r.display.Plan
		if r.view != nil {
			r.request.Program = r.view.Watch(r.program)
		}
		return errors.Join(work(w), r.program.Close())
	})
}

// prepare starts to build a program that the request is sure to run. The build of a
// Pulumi program reads state, so it waits its turn.
func (r *run) prepare(w *workspace.Workspace) {
	if r.request.Mode == plan.Up && !w.Project.PulumiOnly {
		r.program.Prepare(context.Background())
	}
}

func (a *app) previewCommand() *cobra.Command {
	r := &run{app: a, request: engine.Request{Mode: plan.Up}}
	var out string
	var expectNone, destroy bool
	cmd := r.command(&cobra.Command{
		Use: "preview", Short: "Show what `up` would do, drift included, and change nothing",
		Example: examples(
			"purlin preview",
			"purlin preview --out plan.json",
			"purlin preview --expect-no-changes",
			"purlin preview --format markdown > plan.md",
		),
	}, func(w *workspace.Workspace) error {
		if destroy {
			r.request.Mode = plan.Destroy
		}
		r.prepare(w)
		p, err := w.Stack.Preview(context.Background(), r.request)
		if p != nil {
			r.ending.Summary = p.Summary()
		}
		if err == nil && out != "" {
			err = r.savePlan(w, p, out)
		}
		if err == nil && expectNone && p.HasChanges() {
			return errChanges
		}
		return err
	})
	cmd.Flags().StringVar(&out, "out", "", "save the plan to this `file`, for up --plan")
	cmd.Flags().StringVar(&r.format, "format", "", "text (the default), json, markdown for a pull request, or document for other tools")
	cmd.Flags().BoolVar(&expectNone, "expect-no-changes", false, "exit with status 2 if the plan has changes")
	cmd.Flags().BoolVar(&destroy, "destroy", false, "show what destroy would do instead")
	cmd.MarkFlagsMutuallyExclusive("out", "destroy")
	cmd.MarkFlagsMutuallyExclusive("replace", "destroy")
	return cmd
}

func (a *app) upCommand() *cobra.Command {
	r := &run{app: a, request: engine.Request{Mode: plan.Up}}
	var saved string
	cmd := r.command(&cobra.Command{
		Use: "up", Short: "Make the cloud match the program",
		Example: "  purlin up --sandbox\n  purlin up --stack prod --plan plan.json --yes\n  purlin up --target 'compute/*:Firewall'",
	}, func(w *workspace.Workspace) error {
		if saved == "" {
			r.request.Quick = r.yes
			return r.apply(w, "Apply this plan?", nil)
		}
		file, err := r.loadPlan(w, saved)
		if err != nil {
			return err
		}
		return r.apply(w, "Apply this plan?", file.CheckPlan)
	})
	cmd.Flags().StringVar(&saved, "plan", "", "apply the plan saved in this `file`, or refuse if it is stale")
	for _, recorded := range []string{"target", "exclude", "replace", "trust-state", "force-conflicts"} {
		cmd.MarkFlagsMutuallyExclusive("plan", recorded)
	}
	return cmd
}

func (a *app) refreshCommand() *cobra.Command {
	r := &run{app: a, request: engine.Request{Mode: plan.Refresh}}
	return r.command(&cobra.Command{
		Use: "refresh", Short: "Accept into state what has changed in the cloud", Example: "  purlin refresh --yes",
	}, func(w *workspace.Workspace) error {
		if r.yes || isTerminal(os.Stdin) {
			return r.apply(w, "Accept these changes into state?", nil)
		}
		r.yes = true // it changes no cloud, so only forgetting needs approval
		return r.apply(w, "", refuseToForget)
	})
}

func refuseToForget(p *plan.Plan) error {
	if len(p.Deletes) == 0 {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("refresh would forget %s, and there is no terminal to ask on; nothing was changed",
			counted(len(p.Deletes), "resource")),
		Next: "check that they are really gone, then add --yes",
	}
}

func (a *app) destroyCommand() *cobra.Command {
	r := &run{app: a, request: engine.Request{Mode: plan.Destroy}}
	return r.command(&cobra.Command{
		Use: "destroy", Short: "Delete every resource of the stack",
		Example: "  purlin destroy --sandbox --yes\n  purlin destroy --exclude database",
	}, func(w *workspace.Workspace) error { return r.apply(w, "Delete these resources?", nil) })
}

// apply runs the request once check, if any, and the user have approved its plan.
func (r *run) apply(w *workspace.Workspace, question string, check func(*plan.Plan) error) error {
	if err := canAsk(string(r.request.Mode), r.yes); err != nil {
		return err
	}
	r.request.Approve = func(p *plan.Plan) (err error) {
		if check != nil {
			err = check(p)
		}
		switch {
		case err != nil || r.yes:
		case len(p.WithoutConsent()) > 0:
			err = r.askConsent(p)
		case p.HasChanges():
			err = r.confirm(question)
		}
		if errors.Is(err, errDeclined) && r.ending.Applied {
			err = errors.New("this round was not approved; what the earlier ones did is saved in state")
		}
		if err != nil || len(p.WithoutConsent()) > 0 { // the engine refuses that, and lists it
			return err
		}
		r.ending.Applied = true
		if r.view != nil {
			r.view.Apply(p)
		}
		return nil
	}
	r.prepare(w)
	// An interrupt reaches the engine as Stop, so that running steps can finish.
	outcome, err := w.Stack.Apply(context.Background(), r.request)
	r.ending.Summary, r.ending.Outputs = outcome.Summary, outcome.Outputs
	return err
}

func (r *run) origin(w *workspace.Workspace) (planfile.Origin, error) {
	schemas, err := w.Schemas()
	if err != nil {
		return planfile.Origin{}, err
	}
	return planfile.Origin{Project: w.Project.Name, Stack: r.stack, Schemas: schemas.Hash(), TrustState: r.request.TrustState,
		Force: r.force, Providers: w.Packages.Versions()}, nil
}

func (r *run) savePlan(w *workspace.Workspace, p *plan.Plan, path string) error {
	origin, err := r.origin(w)
	if err != nil {
		return err
	}
	if err := planfile.Save(r.path(path), p, origin, w.Keys.Vault(r.ctx)); err != nil {
		return fmt.Errorf("saving the plan: %w", err)
	}
	r.say("Saved to %s.", path)
	return nil
}

// loadPlan reads a saved plan, and sets the run up as it was for the preview.
func (r *run) loadPlan(w *workspace.Workspace, path string) (*planfile.File, error) {
	file, err := planfile.Load(r.path(path), w.Stack.Keyring)
	if err != nil {
		return nil, err
	}
	origin, err := r.origin(w)
	if err != nil {
		return nil, err
	}
	r.request.OneRound, r.request.Seed, r.request.Consent.Resources = true, file.NewSeed(), file.Consented()
	r.request.Selection, r.request.TrustState, r.request.Expect, r.force = file.Selection, file.TrustState, file.CheckState, file.Force
	return file, file.CheckOrigin(origin)
}
