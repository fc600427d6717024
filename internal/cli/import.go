package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) importCommand() *cobra.Command {
	var factsOnly bool
	cmd := &cobra.Command{
		Use: "import TYPE NAME ID", Short: "Adopt an existing object, and print the Go code that declares it", Args: cobra.ExactArgs(3),
		Example: examples(
			"purlin import compute/v1:Network main projects/my-project/global/networks/main",
			"purlin import core/v1:ConfigMap settings default/settings",
		),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			return (&importing{app: a, w: w, factsOnly: factsOnly}).run(args[0], args[1], args[2])
		}),
	}
	factsOnlyFlag(cmd, &factsOnly)
	return acceptYes(cmd)
}

// importing is one import, with what it has written besides state.
type importing struct {
	*app
	w         *workspace.Workspace
	factsOnly bool

	record   *state.Record
	declared gen.Declared
	settings []string
}

func (i *importing) run(word, name, id string) error {
	if name == "" || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New("the name must be printable text, and not empty\nnext: give the name that the resource is to have in the program")
	}
	if err := cmp.Or(i.w.Project.CheckOwn(), checkIsToken(word)); err != nil {
		return err
	}
	schemas, err := i.w.Schemas()
	if err != nil {
		return err
	}
	token, err := schemas.Resolve(word)
	if err != nil {
		return err
	}
	err = i.w.Stack.Edit(i.ctx, "import", true, func(e *engine.Editor) error { return e.Import(token, name, id, i.accept) })
	if err != nil {
		return errors.Join(err, i.undo())
	}
	i.w.NoteStore()
	i.advise()
	return nil
}

// accept does all that comes before the record is stored. That includes printing:
// code without a record is harmless, but a record without code is deleted by the next up.
func (i *importing) accept(r *state.Record) error {
	i.record = r
	taken, err := i.w.Config(sealed)
	if err != nil {
		return err
	}
	i.declared, err = gen.Declare(i.ctx, gen.AddRequest{Dir: i.w.Project.Dir, Module: i.w.Project.Module, FactsOnly: i.factsOnly},
		codegen.Declaration{Token: r.URN.Type(), Name: r.URN.Name(), Inputs: r.Object.Inputs, Taken: taken.Keys()})
	if err != nil {
		return diag.About(r.URN, "", err)
	}
	for _, key := range i.declared.Secrets.Keys() {
		if err := i.w.SetConfig(i.ctx, key, i.declared.Secrets[key]); err != nil {
			return err
		}
		i.settings = append(i.settings, key)
	}
	return i.print()
}

func (i *importing) print() error {
	if !i.json {
		_, err := fmt.Print(i.declared.Imports, "\n", i.declared.Call)
		return err
	}
	return printJSON(struct {
		Type     string       `json:"type"`
		URN      urn.URN      `json:"urn"`
		ID       string       `json:"id"`
		Imports  string       `json:"imports"`
		Code     string       `json:"code"`
		Settings []string     `json:"settings,omitempty"`
		Missing  []value.Path `json:"missing,omitempty"`
	}{"import", i.record.URN, i.record.Object.ID, i.declared.Imports, i.declared.Call, i.settings, i.declared.Missing})
}

func (i *importing) undo() error {
	err := i.declared.Undo()
	for _, key := range i.settings {
		err = errors.Join(err, i.w.SetConfig(context.WithoutCancel(i.ctx), key, value.Value{}))
	}
	return err
}

func (i *importing) advise() {
	remark("Stack %s now manages %s as %s.", i.stack, i.record.Object.ID, i.record.URN.Label())
	if i.declared.Generated() {
		remark("Its type was added to %s/.", gen.Folder)
	}
	for _, key := range i.settings {
		remark("A secret of it is stored, encrypted, in the setting %s.", key)
	}
	for _, path := range i.declared.Missing {
		remark("warning: %s is required, and the service does not report it. Add it to the code.", path)
	}
	remark("next: put the code in your program and run `purlin preview`. Without the code, `purlin up` would delete the object.")
}
