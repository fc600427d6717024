package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/estate"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// estateAdoption is what the commands that adopt many objects share: their flags, the question, the report and the exit status.
type estateAdoption struct {
	*app
	name           string
	yes, factsOnly bool
	// input names the file in the folder that is being adopted from, if there is one. The folder still counts as empty.
	input string

	display display.Display
	result  adopt.Report
	// shown holds the lines about what is left out that have been printed.
	shown map[string]bool
}

// newEstateAdoption adds the shared flags to a command, which the stack's history calls by the given name.
func (a *app) newEstateAdoption(cmd *cobra.Command, name string) *estateAdoption {
	e := &estateAdoption{app: a, name: name, shown: map[string]bool{}}
	cmd.Flags().BoolVarP(&e.yes, "yes", "y", false, "adopt without asking")
	factsOnlyFlag(cmd, &e.factsOnly)
	return e
}

// run adopts what find returns. If the stack then manages any of it, closing has the last word, unless it is nil.
func (e *estateAdoption) run(find func(*workspace.Workspace) (adopt.Estate, error), closing func(adopt.Report)) error {
	e.display = e.plainDisplay()
	err := e.inProject(func(before *estate.Checkpoint) error { return e.findAndAdopt(find, before) })
	e.describe(err)
	if err == nil && closing != nil && len(e.result.Resources) > 0 {
		closing(e.result)
	}
	if err == nil {
		err = checkComplete(e.result)
	}
	if !e.json {
		return err
	}
	ending := display.Ending{Mode: plan.Up, Err: err, Summary: e.result.Summary}
	err = errors.Join(err, printJSON(struct {
		Type string `json:"type"`
		adopt.Report
	}{"adoption", e.result}))
	e.display.End(ending)
	return err
}

func (a *app) plainDisplay() display.Display {
	if a.json {
		return &display.JSON{Out: stdout}
	}
	return &display.Text{Out: stdout, Color: colored(os.Stdout)}
}

// needsProject reports whether the folder is in no project, and holds only hidden files and the named ones.
func (a *app) needsProject(besides ...string) (bool, error) {
	if _, err := project.Find(a.dir); !errors.Is(err, project.ErrNotFound) {
		return false, nil // opening it reports any other problem
	}
	entries, err := os.ReadDir(a.dir)
	counts := func(e fs.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), ".") && !slices.Contains(besides, e.Name())
	}
	return err == nil && !slices.ContainsFunc(entries, counts), err
}

// inProject runs work in the folder's project, which it makes if need be. Unless something is adopted, the folder is left as it was.
// Work gets the checkpoint of a project that was there before, and otherwise nil.
func (e *estateAdoption) inProject(work func(*estate.Checkpoint) error) error {
	if err := estate.ClearUnfinished(e.dir); err != nil {
		return err
	}
	isNew, err := e.needsProject(e.input)
	if err != nil {
		return err
	}
	var existing *estate.Checkpoint
	restore := func() error { return existing.Restore() }
	if isNew {
		if restore, err = estate.NewProject(e.dir); err != nil {
			return err
		}
	} else if found, notFound := project.Find(e.dir); notFound == nil {
		existing, err = estate.Save(found.Dir)
	} else if errors.Is(notFound, project.ErrNotFound) {
		err = &diag.Error{
			Cause: errors.New("this folder is in no project, and is not empty"),
			Next:  "make an empty folder for the program, and run this there",
		}
	}
	if err == nil {
		err = work(existing)
	}
	if imported(e.result) == 0 {
		return errors.Join(err, restore())
	}
	if isNew {
		e.say("Made a project in this folder.")
	}
	return err
}

func (e *estateAdoption) findAndAdopt(find func(*workspace.Workspace) (adopt.Estate, error), before *estate.Checkpoint) error {
	var found adopt.Estate
	err := e.open(e.display, func(w *workspace.Workspace) (err error) {
		if err := w.Project.CheckOwn(); err != nil {
			return err
		}
		found, err = find(w)
		return err
	})
	if err := errors.Join(err, before.Narrow()); err != nil {
		return err
	}
	// The stack is opened again, to see the types and providers that find has added.
	return e.open(e.display, func(w *workspace.Workspace) (err error) {
		options := estate.Options{Command: e.name, FactsOnly: e.factsOnly, Stop: e.stop}
		options.Approve = func(r adopt.Report) error { return e.approve(w, r) }
		e.result, err = estate.Adopt(e.ctx, w, found, options)
		return err
	})
}

func (e *estateAdoption) approve(w *workspace.Workspace, r adopt.Report) error {
	var tokens []string
	var lines strings.Builder
	for _, resource := range r.Resources {
		if resource.Imported {
			tokens = append(tokens, resource.URN.Type())
			fmt.Fprintf(&lines, "  adopt     %s  %s\n", resource.URN.Label(), oneLine(resource.ID))
		}
	}
	e.say("%s", strings.TrimSuffix(lines.String(), "\n"))
	e.listLeftOut(r)
	if err := canAsk(e.name, e.yes); err != nil {
		return err
	}
	if !e.yes {
		question := fmt.Sprintf("Write the code for %s, and adopt into stack %s? No cloud is changed.", counted(len(tokens), "resource"), e.stack)
		if err := e.confirm(question); err != nil {
			return err
		}
	}
	e.display.Event(engine.Event{Type: engine.Notice, Text: "building the program and planning it"})
	return e.fitRuntime(w.Project)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// listLeftOut lists what it has not listed before. Many that are skipped for one reason share a line.
func (e *estateAdoption) listLeftOut(r adopt.Report) {
	const mostAlike = 3
	kindOf := func(left adopt.LeftOut) adopt.LeftOut {
		left.Address = ""
		return left
	}
	alike := map[adopt.LeftOut]int{}
	for _, left := range r.LeftOut {
		alike[kindOf(left)]++
	}
	for _, left := range r.LeftOut {
		verb, what := "left out", oneLine(left.Address)
		if left.Harmless {
			verb = "skipped "
		}
		if n := alike[kindOf(left)]; left.Harmless && n > mostAlike {
			what = fmt.Sprintf("%d of %s", n, left.Type)
		}
		if line := fmt.Sprintf("  %s  %s: %s", verb, what, oneLine(left.Reason)); !e.shown[line] {
			e.shown[line] = true
			e.say("%s", line)
		}
	}
}

func imported(r adopt.Report) (n int) {
	for _, resource := range r.Resources {
		if resource.Imported {
			n++
		}
	}
	return n
}

func (e *estateAdoption) describe(err error) {
	r := e.result
	e.listLeftOut(r)
	for _, warning := range r.Warnings {
		e.say("warning: %s", warning)
	}
	if r.Differences != nil {
		e.display.Plan(r.Differences)
	}
	if len(r.Files) > 0 {
		e.say("Wrote %s.", strings.Join(r.Files, ", "))
	}
	for _, key := range r.Settings {
		e.say("A secret is stored, encrypted, in the setting %s.", key)
	}
	switch n := imported(r); {
	case n > 0:
		e.say("Adopted %s. The plan of stack %s is empty, and no cloud was changed.", counted(n, "resource"), e.stack)
	case err == nil && len(r.Resources) > 0:
		e.say("There is nothing new to adopt: stack %s has %s of these already.", e.stack, counted(len(r.Resources), "resource"))
	case err == nil:
		e.say("There is nothing to adopt.")
	}
}

// checkComplete fails if anything that someone might want is left out.
func checkComplete(r adopt.Report) error {
	missed := slices.DeleteFunc(slices.Clone(r.LeftOut), func(left adopt.LeftOut) bool { return left.Harmless })
	if len(missed) == 0 {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("the adoption is incomplete: it left out %d, and the stack has %d", len(missed), len(r.Resources)),
		Next:  "mend what each reason names and run this again, which adopts only what is new",
	}
}
