package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/workspace"
)

// advisedCommand finds, in an error, a command that works on one stack.
var advisedCommand = regexp.MustCompile("`purlin (up|preview|refresh|destroy|import|output|config|state|stack (rekey|endpoint))\\b[^`]*`")

// flagsToRepeat returns the flags that a command which the error advises needs in order to reach the stack of this run, or "".
// Whoever words a next step seldom knows how the stack was chosen, and without them the command would work on the real dev.
func flagsToRepeat(problem, stack string, sandbox bool) string {
	advised := advisedCommand.FindAllString(problem, -1)
	anyLacks := func(flag string) bool {
		return slices.ContainsFunc(advised, func(command string) bool { return !strings.Contains(command, " "+flag) })
	}
	var flags []string
	if stack != workspace.DefaultStack && anyLacks("--stack") {
		flags = append(flags, "--stack "+stack)
	}
	if sandbox && anyLacks("--sandbox") {
		flags = append(flags, "--sandbox")
	}
	return strings.Join(flags, " ")
}
