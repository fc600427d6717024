package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/purlin-iac/purlin/internal/ui/display"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func colored(file *os.File) bool {
	return isTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// say writes a line for people. It keeps off a standard output that holds JSON or markdown.
func (a *app) say(format string, args ...any) {
	var out io.Writer = stdout
	if a.json || a.markdown {
		out = os.Stderr
	}
	fmt.Fprintln(out, display.Clean(fmt.Sprintf(format, args...)))
}

func printJSON(v any) error { return display.WriteJSON(stdout, v) }

// remark writes a line for people to standard error, beside output that a script may read.
func remark(format string, args ...any) {
	fmt.Fprintln(os.Stderr, display.Clean(fmt.Sprintf(format, args...)))
}

// report writes a result: as JSON under --json, and otherwise as its text.
func (a *app) report(result any, text string) error {
	if a.json {
		return printJSON(result)
	}
	a.say("%s", text)
	return nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func indented(data []byte) string {
	pretty, err := json.MarshalIndent(json.RawMessage(data), "", "  ")
	if err != nil {
		return string(data)
	}
	return string(pretty)
}
