//go:build unix

package e2e

import (
	"bytes"

	"github.com/creack/pty"
)

// typing runs a command with a terminal for its standard input, on which the lines are typed.
func (p *project) typing(lines string, args ...string) result {
	p.t.Helper()
	keyboard, terminal, err := pty.Open()
	must(p.t, err)
	defer keyboard.Close()
	defer terminal.Close()
	_, err = keyboard.WriteString(lines)
	must(p.t, err)
	var stdout, stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return result{p.t, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func askForConsent(p *project) {
	p.env["LOCATION"] = "US"
	p.google.ClearRequests()
	for _, lines := range []string{"yes\nyes\n", "\n", "lgos\n", "cache\n\n"} {
		p.typing(lines, "up").says("Type logs to go on", "nothing was changed")
	}
	p.typing("logs\n", "up", "--yes").says("needs consent").omits("Type logs")
	p.wrote()
	p.typing("yes\nlogs\n", "up").says("yes is not enough", "2 replaced")
}
