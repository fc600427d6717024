package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// destination holds the flags of a `state mv` to another stack.
type destination struct {
	stack, dir string
	yes        bool
}

func (a *app) transfer(source *workspace.Workspace, to destination, patterns []string) (err error) {
	target, err := a.openDestination(source, to)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	if err := a.checkDestination(source, target); err != nil {
		return err
	}
	label := target.Project.Name + "/" + target.Stack.Name
	report := &transfer.Report{
		From: source.Project.Name + "/" + a.stack, To: label,
		Resources: []transfer.Resource{}, Crossings: []transfer.Crossing{}, Warnings: []string{},
	}
	departed := false
	var move engine.Transfer
	move.Choose = func(stored *state.Snapshot) ([]state.Key, error) {
		departed = slices.ContainsFunc(stored.Departed, func(d state.Departure) bool { return d.To == label })
		if len(patterns) == 0 && !departed {
			return nil, &diag.Error{Cause: errors.New("no move to that stack is unfinished"), Next: "name the resources to move"}
		}
		return repair.ToTransfer(stored, patterns, label)
	}
	move.Approve = func(planned *transfer.Report) error {
		report = planned
		a.showTransfer(report, target.Store.Location())
		if to.yes {
			return nil
		}
		if err := canAsk("state mv", false); err != nil {
			return err
		}
		return a.confirm("Move them?")
	}
	if err := source.Transfer(a.ctx, move, target); err != nil {
		return err
	}
	if len(report.Resources) == 0 {
		a.say("The move to stack %s is complete.", label)
	} else {
		a.say("\nMoved %s to stack %s.", counted(countManaged(report), "resource"), label)
	}
	a.say("%s", diag.NextLine(codeAdvice(report, source.Project.Dir == target.Project.Dir)))
	if !a.json {
		return nil
	}
	return printJSON(report)
}

func (a *app) openDestination(source *workspace.Workspace, to destination) (*workspace.Workspace, error) {
	options := a.workspaceOptions()
	options.Stack, options.State = cmp.Or(to.stack, a.stack), os.Getenv("PURLIN_TO_STATE")
	if to.dir != "" {
		options.Dir = a.path(to.dir)
		if _, err := os.Stat(options.Dir); err != nil { // or else a project above it would be found
			return nil, &diag.Error{Cause: fmt.Errorf("--to-dir: %w", err), Next: "give the folder of the other project"}
		}
	}
	options.Run.Events = source.Stack.Events
	options.Notice = func(text string) { source.Stack.Events(engine.Event{Type: engine.Notice, Text: text}) }
	options.Keyring = destinationKeyring()
	options.Keyring.Notice = options.Notice
	return workspace.Open(a.ctx, options)
}

// destinationKeyring reads PURLIN_TO_KEY and its like, and if none is set the usual variables.
func destinationKeyring() *secrets.Keyring {
	own := func(name string) string { return os.Getenv("PURLIN_TO_" + strings.TrimPrefix(name, "PURLIN_")) }
	getenv := own
	if own("PURLIN_KEY")+own("PURLIN_KEY_FILE")+own("PURLIN_PASSPHRASE") == "" {
		getenv = os.Getenv
	}
	keyring := secrets.NewKeyring(getenv)
	keyring.NewPassphrase = "" // that is for a rekey
	keyring.PassphraseFrom = "PURLIN_TO_PASSPHRASE (or else PURLIN_PASSPHRASE)"
	keyring.IdentitiesFrom = "PURLIN_TO_KEY or PURLIN_TO_KEY_FILE (or else your own)"
	return keyring
}

func (a *app) checkDestination(source, target *workspace.Workspace) error {
	if a.sandbox && source.Project.Dir != target.Project.Dir {
		return &diag.Error{
			Cause: errors.New("each project has a sandbox of its own, so the other would not find the resources"),
			Next:  "leave out --sandbox or --to-dir",
		}
	}
	err := target.Stacks.CheckExists(a.ctx)
	problem, ok := errors.AsType[*diag.Error](err)
	if !ok || !errors.Is(err, workspace.ErrUnknownStack) {
		return err
	}
	next := strings.ReplaceAll(problem.Next, "--stack", "--to-stack")
	if source.Project.Dir != target.Project.Dir {
		next += " in " + target.Project.Dir
	}
	return &diag.Error{Cause: problem.Cause, Next: next}
}

func countManaged(report *transfer.Report) (count int) {
	for _, r := range report.Resources {
		if r.Kind == goal.Managed {
			count++
		}
	}
	return count
}

func (a *app) showTransfer(report *transfer.Report, store state.Location) {
	a.say("From stack %s to stack %s, whose state is in %s:\n", report.From, report.To, store)
	for _, r := range report.Resources {
		verb, notes := "move", ""
		if r.Copied {
			verb = "copy"
		}
		if r.Secret {
			notes += ", with its secrets"
		}
		if r.To != r.From.In(r.To.Stack(), r.To.Project()) {
			notes += ", as " + string(r.To)
		}
		a.say("  %s %s%s", verb, r.From.Label(), notes)
	}
	if len(report.Crossings) > 0 {
		a.say("\nThese dependencies will cross the stacks. Neither will know of them, so one can delete what the other needs:\n")
	}
	placed := func(u urn.URN) string { return fmt.Sprintf("%s in %s/%s", u.Label(), u.Project(), u.Stack()) }
	for _, crossing := range report.Crossings {
		a.say("  %s depends on %s", placed(crossing.Resource), placed(crossing.DependsOn))
	}
	if len(report.Warnings) > 0 {
		a.say("")
	}
	for _, warning := range report.Warnings {
		a.say("warning: %s", warning)
	}
}

func codeAdvice(report *transfer.Report, sameProject bool) string {
	advice := fmt.Sprintf("move the declarations from the program of %s to that of %s, with the same names, "+
		"and give it the settings that they read and, with `purlin add`, their types.", report.From, report.To)
	if sameProject {
		advice = fmt.Sprintf("have the program declare them in %s and not in %s, with the same names, "+
			"and copy the settings that they read.", report.To, report.From)
	}
	if len(report.Crossings) > 0 {
		advice += " Pass values between the stacks with Export and StackOutput."
	}
	return advice + " Until then `purlin up` stops on both stacks, so that nothing is deleted or made twice."
}
