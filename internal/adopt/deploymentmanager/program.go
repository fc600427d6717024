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

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/textfile"
)

const (
	mainFile      = "main.go"
	maxSourceSize = 16 << 20

	programStart = "func program(ctx *purlin.Context) error {\n"
	bareMain     = "package main\n\nimport \"github.com/purlin-iac/purlin\"\n\nfunc main() { purlin.Run(program) }\n\n" +
		programStart + "\treturn nil\n}\n"
)

// programWriter writes the function that declares a deployment's resources, and its call.
type programWriter struct {
	project    *project.Project
	deployment string
	code       *adopt.Code

	files, warnings []string
}

// fileName has no underscore, after which a name such as test or linux would mean something to Go.
func fileName(deployment string) string { return "deployment-" + deployment + ".go" }

func functionName(deployment string) string { return codegen.Identifier("deployment-" + deployment) }

func callOf(function string) string {
	return "\tif err := " + function + "(ctx); err != nil {\n\t\treturn err\n\t}\n"
}

// isProgramFile reports whether go build would read a file of this name.
func isProgramFile(name string) bool {
	ignored := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_test.go")
	return filepath.Ext(name) == ".go" && !ignored
}

// findFunction reports whether the program in dir defines a function, and whether it uses it.
func findFunction(dir, name string) (defined, used bool, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !isProgramFile(entry.Name()) {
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

// write writes whatever the program lacks to declare the members.
func (p *programWriter) write(ctx context.Context, all []*member, stackIsEmpty bool) error {
	defined, used, err := findFunction(p.project.Dir, functionName(p.deployment))
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(slices.Clone(all), func(m *member) bool { return !p.declares(m, used) })
	if len(members) == 0 && !used {
		return nil
	}
	if !defined {
		if err := p.writeFunction(ctx, members); err != nil {
			return err
		}
	}
	if used {
		return nil
	}
	return p.callFunction(stackIsEmpty)
}

// declares reports whether a member belongs in the function. One that the stack has already is
// declared elsewhere, unless it came from the function, whose file was deleted to be written again.
func (p *programWriter) declares(m *member, functionIsUsed bool) bool {
	if m.duplicate {
		return false
	}
	if !m.managed {
		return true
	}
	namedByAdoption := m.urn.Name() == m.name || m.urn.Name() == p.deployment+"-"+m.name
	return functionIsUsed && namedByAdoption
}

// writeFunction writes the file last, so that it never lacks its types or its settings.
func (p *programWriter) writeFunction(ctx context.Context, members []*member) error {
	path := filepath.Join(p.project.Dir, fileName(p.deployment))
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return &diag.Error{
			Cause: fmt.Errorf("%s exists already, and does not define %s", path, functionName(p.deployment)),
			Next:  "rename that file, and run this again",
		}
	}
	taken, err := p.code.TakenKeys()
	if err != nil {
		return err
	}
	name := functionName(p.deployment)
	source, err := gen.DeclareAll(ctx, p.code.Types(), codegen.Function{
		Name: name, Resources: link(members), Taken: taken,
		Doc: fmt.Sprintf("%s declares the resources that came from the deployment %s.", name, p.deployment),
	})
	if err != nil {
		return err
	}
	if err := p.code.StoreSecrets(ctx, source.Secrets); err != nil {
		return err
	}
	for _, m := range members {
		if len(m.unknownProperties) > 0 {
			const warning = "%s: its type has no place for %s, so the code has every setting that Google reports instead"
			p.warnings = append(p.warnings, fmt.Sprintf(warning, m.name, strings.Join(m.unknownProperties, ", ")))
		}
	}
	return p.writeFile(fileName(p.deployment), source.Text)
}

func (p *programWriter) writeFile(name string, text []byte) error {
	err := textfile.Write(filepath.Join(p.project.Dir, name), text, 0o644)
	if err == nil {
		p.files = append(p.files, name)
	}
	return err
}

func (p *programWriter) callFunction(stackIsEmpty bool) error {
	text, err := textfile.Read(filepath.Join(p.project.Dir, mainFile), maxSourceSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	name := functionName(p.deployment)
	if edited, ours := withCall(string(text), p.project.Starter(), name, stackIsEmpty); ours {
		return p.writeFile(mainFile, []byte(edited))
	}
	return &diag.Error{
		Cause: fmt.Errorf("nothing is imported yet, because the program does not call %s, and Purlin does not edit your code", name),
		Next:  "add this to the function that you give purlin.Run, and run this again:\n" + strings.TrimSuffix(callOf(name), "\n"),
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
