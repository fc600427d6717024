package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt/deploymentmanager"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// deploymentAdoption is one `adopt deployment`, with its flags.
type deploymentAdoption struct {
	*app
	options      deploymentmanager.Options
	abandon, yes bool

	display  display.Display
	adoption *deploymentmanager.Adoption
}

func (a *app) adoptDeploymentCommand() *cobra.Command {
	d := &deploymentAdoption{app: a}
	cmd := &cobra.Command{
		Use: "deployment NAME", Short: "Take over a Deployment Manager deployment, and write its Go program", Args: cobra.ExactArgs(1),
		Example: examples("purlin adopt deployment web --project my-project", "purlin adopt deployment web --project my-project --abandon"),
		RunE: func(_ *cobra.Command, args []string) error {
			d.options.Name = args[0]
			d.display = d.plainDisplay()
			return d.end(d.run())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&d.options.Project, "project", "", "the Google `project` of the deployment, if not the stack's")
	flags.BoolVar(&d.abandon, "abandon", false, "once the plan is empty, delete the deployment and keep its resources")
	flags.BoolVarP(&d.yes, "yes", "y", false, "do not ask before abandoning")
	factsOnlyFlag(cmd, &d.options.FactsOnly)
	return cmd
}

func (d *deploymentAdoption) run() error {
	if err := errors.Join(d.options.Check(), canAsk("--abandon", d.yes || !d.abandon)); err != nil {
		return err
	}
	if err := d.startProject(); err != nil {
		return err
	}
	return d.open(d.display, func(w *workspace.Workspace) (err error) {
		if d.adoption, err = deploymentmanager.New(d.ctx, w, d.options); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.adoption.Close()) }()
		if err := d.fitRuntime(w.Project); err != nil {
			return err
		}
		err = d.adoption.Import(d.ctx)
		d.describe(d.adoption.Report)
		if err != nil {
			return err
		}
		return d.finish()
	})
}

// startProject makes a project of a folder that is in none and holds only hidden files.
func (d *deploymentAdoption) startProject() error {
	if needed, err := d.needsProject(); !needed {
		return err
	}
	made, err := d.newProject(d.dir, d.options.FactsOnly)
	if err == nil {
		d.say("Made the project %s in this folder.", made.Name)
	}
	return err
}

func (d *deploymentAdoption) describe(r deploymentmanager.Report) {
	for _, file := range r.Files {
		d.say("Wrote %s.", file)
	}
	for _, key := range r.Settings {
		d.say("A secret is stored, encrypted, in the setting %s.", key)
	}
	for _, warning := range r.Warnings {
		d.say("warning: %s", warning)
	}
	if r.Differences != nil {
		d.display.Plan(r.Differences)
	}
	for _, resource := range r.Resources {
		verb := "managed "
		if resource.Imported {
			verb = "imported"
		}
		d.say("  %s  %s  %s", verb, resource.URN.Label(), resource.ID)
	}
	for _, resource := range r.Unmapped {
		d.say("  unmapped  %q of type %s: %s", resource.Name, resource.Type, resource.Reason)
	}
	verifiedAfterAbandon := r.Gone && r.Summary.Same > 0 && r.Differences == nil
	if len(r.Resources) > 0 || verifiedAfterAbandon {
		d.say("The plan of stack %s is empty.", d.stack)
	}
}

func (d *deploymentAdoption) finish() error {
	a := d.adoption
	switch err := a.Complete(); {
	case err != nil:
		return err
	case a.Gone:
		d.say("The project %s has no deployment %s, so there is nothing to abandon.", a.Project, a.Deployment)
		return nil
	case !d.abandon:
		d.say("The deployment %s is as it was, and deleting it would still delete these resources.\n%s",
			a.Deployment, diag.NextLine("read the code, then run this again with --abandon"))
		return nil
	case !d.yes:
		question := fmt.Sprintf("Abandon the deployment %s of %s? Its resources stay; its config, manifests and outputs go for good.",
			a.Deployment, a.Project)
		if err := d.confirm(question); err != nil {
			return err
		}
	}
	if err := a.Abandon(d.ctx); err != nil {
		return err
	}
	d.say("Abandoned the deployment %s. Its resources are now stack %s's alone.", a.Deployment, d.stack)
	return nil
}

// end writes the last events of --json, whatever happened.
func (d *deploymentAdoption) end(err error) error {
	if !d.json {
		return err
	}
	ending := display.Ending{Mode: plan.Up, Err: err}
	if d.adoption != nil {
		ending.Summary = d.adoption.Summary
		err = errors.Join(err, printJSON(struct {
			Type string `json:"type"`
			deploymentmanager.Report
		}{"adoption", d.adoption.Report}))
	}
	d.display.End(ending)
	return err
}
