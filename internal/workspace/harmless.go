package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// checkHarmless refuses, in a sandbox, a provider or type that the project has not declared harmless.
func (p *Packages) checkHarmless(name string) error {
	if !p.inSandbox() || slices.Contains(p.harmless, name) {
		return nil
	}
	all := strings.Join(append(slices.Clone(p.harmless), name), ", ")
	next := fmt.Sprintf("if it reaches nothing real, list it in %s: `harmless: [%s]`", p.harmlessIn, all)
	if p.givenStandIns != nil {
		next += fmt.Sprintf(" (without that file, add %q to Harmless in purlintest.Options or auto.Sandbox)", name)
	}
	return &diag.Error{
		Cause: fmt.Errorf("a sandbox must reach nothing real, and the project has not declared %s harmless", name),
		Next:  next + "; otherwise leave its resources out in the sandbox",
	}
}

func (p *Packages) inSandbox() bool { return p.sandbox != nil || p.givenStandIns != nil }
