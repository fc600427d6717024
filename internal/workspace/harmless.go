package workspace

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project"
)

// checkHarmless refuses, in a sandbox, a provider or type that the project has not declared harmless.
func (p *Packages) checkHarmless(name string) error {
	if !p.inSandbox() || slices.Contains(p.harmless, name) {
		return nil
	}
	next := fmt.Sprintf("if it reaches nothing real, add the line `harmless: [%s]` to %s", name, project.FileName)
	if len(p.harmless) > 0 {
		next = fmt.Sprintf("if it reaches nothing real, add %s to the list `harmless` in %s", name, project.FileName)
	}
	if p.givenStandIns != nil {
		next += fmt.Sprintf(" (without that file, add %q to Harmless in purlintest.Options or auto.Sandbox)", name)
	}
	return &diag.Error{
		Cause: fmt.Errorf("a sandbox must reach nothing real, and the project has not declared %s harmless", name),
		Next:  next + "; otherwise leave its resources out in the sandbox",
	}
}

func (p *Packages) inSandbox() bool { return p.sandbox != nil || p.givenStandIns != nil }
