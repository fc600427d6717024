package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/single"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/provider"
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
			return a.importObject(w, adopt.NewCode(w, factsOnly), args[0], args[1], args[2])
		}),
	}
	factsOnlyFlag(cmd, &factsOnly)
	return acceptYes(cmd)
}

func (a *app) importObject(w *workspace.Workspace, code *adopt.Code, typeName, name, id string) error {
	if name == "" || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return &diag.Error{
			Cause: errors.New("the name must be printable text, and not empty"),
			Next:  "give the name that the resource is to have in the program",
		}
	}
	if err := w.Project.CheckOwn(); err != nil {
		problem := diag.Parts(err)
		problem.Next = w.Stack.Advise(&diag.Error{Cause: &provider.ExistsError{ID: id}})
		return &problem
	}
	if err := cmp.Or(refuseGoImport(typeName, id), checkIsToken(a.packages, typeName)); err != nil {
		return err
	}
	schemas, err := w.Schemas()
	if err != nil {
		return err
	}
	token, err := knownTypes{Schemas: schemas, packages: a.packages, dir: w.Project.Dir}.importable(a.ctx, typeName)
	if err != nil {
		return err
	}
	source := &single.Source{Token: token, Name: name, ID: id, Code: code, Show: printImportCode}
	if a.json {
		source.Show = printImportJSON
	}
	pipeline := adopt.Pipeline{Stack: w.Stack, Command: single.Command, Stored: w.Store.Note}
	if _, err := pipeline.Run(a.ctx, source); err != nil {
		return err
	}
	adviseAfterImport(a.stack, source.Result())
	return a.fitRuntime(w.Project)
}

func printImportCode(r single.Result) error {
	_, err := fmt.Print(r.Declared.Imports, "\n", r.Declared.Call)
	return err
}

func printImportJSON(r single.Result) error {
	return printJSON(struct {
		Type     string       `json:"type"`
		URN      urn.URN      `json:"urn"`
		ID       string       `json:"id"`
		Imports  string       `json:"imports"`
		Code     string       `json:"code"`
		Settings []string     `json:"settings,omitempty"`
		Missing  []value.Path `json:"missing,omitempty"`
	}{"import", r.Record.URN, r.Record.Object.ID, r.Declared.Imports, r.Declared.Call, r.Settings, r.Declared.Missing})
}

func adviseAfterImport(stack string, r single.Result) {
	remark("Stack %s now manages %s as %s.", stack, r.Record.Object.ID, r.Record.URN.Label())
	if r.Declared.Generated() {
		remark("Its type was added to %s/.", gen.Folder)
	}
	for _, key := range r.Settings {
		remark("A secret of it is stored, encrypted, in the setting %s.", key)
	}
	for _, path := range r.Declared.Missing {
		remark("warning: %s is required, and the service does not report it. Add it to the code.", path)
	}
	const next = "put the code in your program and run `purlin preview`. Without the code, `purlin up` would delete the object."
	remark("%s", diag.NextLine(next))
}
