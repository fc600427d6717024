package deploymentmanager

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/textfile"
)

const (
	mainFile      = "main.go"
	maxSourceSize = 16 << 20

	programStart = "func program(ctx *purlin.Context) error {\n"
	bareMain     = "package main\n\nimport \"github.com/purlin-iac/purlin\"\n\nfunc main() { purlin.Run(program) }\n\n" +
		programStart + "\treturn nil\n}\n"
)

// fileName has no underscore, after which a name such as test or linux would mean something to Go.
func (a *Adoption) fileName() string { return "deployment-" + a.client.name + ".go" }

func (a *Adoption) functionName() string { return codegen.Identifier("deployment-" + a.client.name) }

func callOf(function string) string {
	return "\tif err := " + function + "(ctx); err != nil {\n\t\treturn err\n\t}\n"
}

// findFunction reports whether the program in dir defines a function, and whether it uses it.
func findFunction(dir, name string) (defined, used bool, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if base := entry.Name(); filepath.Ext(base) != ".go" || strings.HasSuffix(base, "_test.go") || base[0] == '.' || base[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			return false, false, &diag.Error{Cause: err, Next: "mend the program, and run this again"}
		}
		var definition *ast.Ident
		for node := range ast.Preorder(file) {
			if function, ok := node.(*ast.FuncDecl); ok && function.Name.Name == name {
				defined, definition = true, function.Name
			} else if ident, ok := node.(*ast.Ident); ok && ident.Name == name && ident != definition {
				used = true
			}
		}
	}
	return defined, used, err
}

// writeProgram writes whatever the program lacks to declare the members.
func (a *Adoption) writeProgram(ctx context.Context, stackIsEmpty bool) error {
	defined, used, err := findFunction(a.w.Project.Dir, a.functionName())
	if err != nil {
		return err
	}
	// What the stack has is declared elsewhere, unless its file was deleted to be written again.
	members := slices.DeleteFunc(slices.Clone(a.members), func(m *member) bool {
		return m.twin || m.managed && (!used || strings.TrimPrefix(m.urn.Name(), a.client.name+"-") != m.name && m.urn.Name() != m.name)
	})
	if len(members) == 0 && !used {
		return nil
	}
	if !defined {
		if err := a.writeFunction(ctx, members); err != nil {
			return err
		}
	}
	if used {
		return nil
	}
	return a.callFunction(stackIsEmpty)
}

// writeFunction writes the file last, so that it never lacks its types or its settings.
func (a *Adoption) writeFunction(ctx context.Context, members []*member) error {
	path := filepath.Join(a.w.Project.Dir, a.fileName())
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return &diag.Error{Cause: fmt.Errorf("%s exists already, and does not define %s", path, a.functionName()), Next: "rename that file, and run this again"}
	}
	taken, err := a.w.Config(func(string) bool { return false })
	if err != nil {
		return err
	}
	source, err := gen.DeclareAll(ctx, gen.AddRequest{Dir: a.w.Project.Dir, Module: a.w.Project.Module, FactsOnly: a.options.FactsOnly}, codegen.Function{
		Name: a.functionName(), Resources: link(members), Taken: taken.Keys(),
		Doc: fmt.Sprintf("%s declares the resources that came from the deployment %s.", a.functionName(), a.client.name),
	})
	if err != nil {
		return err
	}
	for _, key := range source.Secrets.Keys() {
		if err := a.w.SetConfig(ctx, key, source.Secrets[key]); err != nil {
			return err
		}
		a.Settings = append(a.Settings, key)
	}
	for _, m := range members {
		if len(m.strays) > 0 {
			a.Warnings = append(a.Warnings, fmt.Sprintf("%s: its type has no place for %s, so the code has every setting that Google reports instead",
				m.name, strings.Join(m.strays, ", ")))
		}
	}
	return a.write(a.fileName(), source.Text)
}

func (a *Adoption) write(name string, text []byte) error {
	err := textfile.Write(filepath.Join(a.w.Project.Dir, name), text, 0o644)
	if err == nil {
		a.Files = append(a.Files, name)
	}
	return err
}

func (a *Adoption) callFunction(stackIsEmpty bool) error {
	text, err := textfile.Read(filepath.Join(a.w.Project.Dir, mainFile), maxSourceSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if edited, ours := withCall(string(text), a.w.Project.Starter(), a.functionName(), stackIsEmpty); ours {
		return a.write(mainFile, []byte(edited))
	}
	return &diag.Error{
		Cause: fmt.Errorf("nothing is imported yet, because the program does not call %s, and Purlin does not edit your code", a.functionName()),
		Next:  "add this to the function that you give purlin.Run, and run this again:\n" + strings.TrimSuffix(callOf(a.functionName()), "\n"),
	}
}

// withCall adds a call to a main file, if nobody but Purlin has written in it. The
// sample resources of a new project go, unless the stack may have them.
func withCall(text, starter, function string, stackIsEmpty bool) (string, bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	head, body, _ := strings.Cut(text, programStart)
	anyCall := strings.Replace(regexp.QuoteMeta(callOf("NAME")), "NAME", `deployment\w+`, 1)
	calls := regexp.MustCompile(`^(?:` + anyCall + `)*`).FindString(body)
	rest := head + programStart + body[len(calls):]
	if rest != starter && rest != bareMain {
		return "", false
	}
	if stackIsEmpty {
		rest = bareMain
	}
	return strings.Replace(rest, programStart, programStart+calls+callOf(function), 1), true
}
