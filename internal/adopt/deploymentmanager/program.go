package deploymentmanager

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/textfile"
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

// write writes whatever the program lacks to declare the members.
func (p *programWriter) write(ctx context.Context, all []*member, stackIsEmpty bool) error {
	program, err := wiring.Read(p.project.Dir)
	if err != nil {
		return err
	}
	defined, used := program.Defined[functionName(p.deployment)], program.Used[functionName(p.deployment)]
	members := slices.DeleteFunc(slices.Clone(all), func(m *member) bool { return !p.declares(m, used) })
	if len(members) == 0 && !used {
		return nil
	}
	if !defined {
		if err := p.writeFunction(ctx, members, program.Defined); err != nil {
			return err
		}
	}
	if used {
		return nil
	}
	return p.callFunction(program, stackIsEmpty)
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
func (p *programWriter) writeFunction(ctx context.Context, members []*member, reserved map[string]bool) error {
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
	function, _ := compose.Arrange(declarations(members), nil)
	function.Name, function.File, function.Taken, function.Reserved = functionName(p.deployment), fileName(p.deployment), taken, reserved
	function.Doc = fmt.Sprintf("%s declares the resources that came from the deployment %s.", function.Name, p.deployment)
	source, err := gen.DeclareAll(ctx, p.code.Types(), function)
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
	return p.writeFile(function.File, source.Files[function.File])
}

func (p *programWriter) writeFile(name string, text []byte) error {
	err := textfile.Write(filepath.Join(p.project.Dir, name), text, 0o644)
	if err == nil {
		p.files = append(p.files, name)
	}
	return err
}

func (p *programWriter) callFunction(program *wiring.Program, stackIsEmpty bool) error {
	name := functionName(p.deployment)
	if edit, ours := program.IntoStarter(p.project.Starter(), name, stackIsEmpty); ours {
		return p.writeFile(edit.File, []byte(edit.Text))
	}
	return &diag.Error{
		Cause: fmt.Errorf("nothing is imported yet, because the program does not call %s, and Purlin does not edit your code", name),
		Next:  "add this to the function that you give purlin.Run, and run this again:\n" + strings.TrimSuffix(wiring.Call(name), "\n"),
	}
}
