package cli

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/adopt/terraform/google"
	"github.com/purlin-iac/purlin/internal/adopt/terraform/kubernetes"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// terraformAdoption is one `adopt terraform`, with its flags.
type terraformAdoption struct {
	*estateAdoption
	options       terraform.Options
	configuration string
	removedBlocks bool
}

func (a *app) adoptTerraformCommand() *cobra.Command {
	t := &terraformAdoption{options: terraform.Options{Mappers: []terraform.Mapper{google.Mapper{}}, Notice: notice}}
	cmd := &cobra.Command{
		Use: "terraform STATE", Short: "Take over what a Terraform or OpenTofu state has, and write its Go program",
		Args: cobra.ExactArgs(1), Aliases: []string{"tofu", "opentofu"},
		Example: examples(
			"purlin adopt terraform ../infra/terraform.tfstate",
			"purlin adopt terraform - --configuration ../infra --allow-provider hashicorp/random --yes",
		),
		RunE: func(_ *cobra.Command, args []string) error { return t.adopt(args[0]) },
	}
	t.estateAdoption = a.newEstateAdoption(cmd, "adopt terraform")
	flags := cmd.Flags()
	flags.StringSliceVar(&t.options.Allow, "allow-provider", nil,
		"agree to download and run this `provider`, as NAMESPACE/NAME or NAMESPACE/NAME@VERSION (repeatable)")
	flags.StringSliceVar(&t.options.Skip, "skip-provider", nil, "leave to Terraform what only this `provider` could manage (repeatable)")
	flags.StringArrayVar(&t.options.Set, "set", nil, "a provider's `setting`, as NAME:KEY=VALUE or NAME.ALIAS:KEY=VALUE (repeatable)")
	flags.StringVar(&t.configuration, "configuration", "", "the `folder` in which Terraform runs, if the state is not in it")
	flags.BoolVar(&t.removedBlocks, "removed-blocks", false, "end with removed blocks in place of state rm commands")
	return cmd
}

func (t *terraformAdoption) adopt(file string) error {
	if info, err := os.Stat(t.path(file)); err == nil && info.IsDir() {
		file = filepath.Join(file, "terraform.tfstate")
	}
	if isSameFile(t.path(file), t.path(filepath.Base(file))) {
		t.input = filepath.Base(file)
	}
	state, err := t.read(file)
	if err == nil {
		err = t.findConfiguration(file)
	}
	if err != nil {
		if t.json {
			t.plainDisplay().End(display.Ending{Mode: plan.Up, Err: err})
		}
		return err
	}
	t.options.FactsOnly = t.factsOnly
	if isTerminal(os.Stdin) && !t.yes {
		t.options.Confirm = t.confirm
	}
	var survey *terraform.Survey
	return t.run(func(w *workspace.Workspace) (adopt.Estate, error) {
		t.options.Mappers = append(t.options.Mappers, kubernetes.Mapper{ProjectDir: w.Project.Dir, ConfigDir: t.options.Dir})
		if survey, err = terraform.NewSurvey(t.ctx, w, state, t.options); err != nil {
			return adopt.Estate{}, err
		}
		if t.input != "" && len(survey.Estate.Secrets) > 0 {
			survey.Estate.Warnings = append(survey.Estate.Warnings, t.input+" holds secrets in clear; do not commit it with the project")
		}
		err = adopt.NewCode(w, t.factsOnly).AddServerTypes(t.ctx, &survey.Estate)
		return survey.Estate, err
	}, func(report adopt.Report) { t.handOver(survey, report) })
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (t *terraformAdoption) read(file string) (*terraform.State, error) {
	const next = "name a state file, or pipe `terraform state pull` into `purlin adopt terraform -`"
	if file != "-" && file != "/dev/stdin" {
		opened, err := os.Open(t.path(file))
		if err != nil {
			return nil, &diag.Error{Cause: err, Next: next}
		}
		defer opened.Close()
		return terraform.Read(opened, file)
	}
	if isTerminal(os.Stdin) {
		return nil, &diag.Error{Cause: errors.New("standard input is a terminal, not a state"), Next: next}
	}
	defer askOnTerminal()
	return terraform.Read(os.Stdin, "standard input")
}

// askOnTerminal takes answers from the terminal that shows the questions, if there is one, once standard input is used up.
func askOnTerminal() {
	if !isTerminal(os.Stderr) {
		return
	}
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	if terminal, err := os.OpenFile(name, os.O_RDWR, 0); err == nil {
		os.Stdin = terminal
	}
}

func (t *terraformAdoption) findConfiguration(file string) error {
	if t.configuration == "" {
		t.options.Dir = terraform.ConfigurationDir(t.path(file))
		return nil
	}
	t.options.Dir = t.path(t.configuration)
	if _, err := os.ReadDir(t.options.Dir); err != nil {
		return &diag.Error{Field: "--configuration", Cause: err, Next: "name the folder that holds the .tf files"}
	}
	return nil
}

// handOver says how to make Terraform forget what the stack now manages.
func (t *terraformAdoption) handOver(survey *terraform.Survey, report adopt.Report) {
	managed := map[string]bool{}
	for _, resource := range report.Resources {
		managed[resource.Address] = true
	}
	handover := survey.Handover(managed)
	if t.json {
		_ = printJSON(struct { // the next event reports an output that fails
			Type string `json:"type"`
			terraform.Handover
		}{"handover", handover})
		return
	}
	t.list("These stay Terraform's:", handover.Stays)
	t.list("These are adopted, but have a deposed object that Terraform would forget with them. "+
		"Apply there first, then run this again:", handover.Later)
	if !t.removedBlocks {
		t.list("Terraform still manages what was adopted. To make it forget and destroy nothing, run these in its folder, and then delete\n"+
			"the resources from its configuration (--removed-blocks gives removed blocks instead):", handover.Commands)
		return
	}
	if handover.Removed != "" {
		t.say("\nTerraform still manages what was adopted. To make it forget and destroy nothing, put these blocks in its root module\n"+
			"in place of the resources, and apply:\n\n%s", strings.TrimSuffix(handover.Removed, "\n"))
	}
	t.list("A removed block cannot name one instance, so for these take the key out of the configuration, and run:", handover.RemovedLacks)
}

func (t *terraformAdoption) list(heading string, lines []string) {
	if len(lines) > 0 {
		t.say("\n%s\n\n  %s", heading, strings.Join(lines, "\n  "))
	}
}
