//go:build unix

package live

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
)

// render returns what output leaves on a terminal. It knows only the sequences that
// set no mode, and fails for any other.
func render(t *testing.T, output string) string {
	rows, y, x := [][]rune{nil}, 0, 0
	for _, token := range regexp.MustCompile(`(?s)\x1b\[\d*[AJK]|.`).FindAllString(output, -1) {
		switch {
		case token == "\r":
			x = 0
		case token == "\n":
			if y++; y == len(rows) {
				rows = append(rows, nil)
			}
		case token == eraseLine:
			rows[y] = rows[y][:x]
		case token == eraseBelow:
			rows[y], rows = rows[y][:x], rows[:y+1]
		case token == "\x1b":
			t.Fatalf("there is an unknown sequence in %q", output)
		case token[0] == '\x1b':
			up, _ := strconv.Atoi(token[2 : len(token)-1])
			y -= up
		case x < len(rows[y]):
			rows[y][x], x = []rune(token)[0], x+1
		default:
			rows[y], x = append(rows[y], []rune(token)...), x+1
		}
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(string(row) + "\n")
	}
	return text.String()
}

func TestARunOnATerminalLeavesOnlyItsLines(t *testing.T) {
	reader, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	written := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(reader) // a terminal's end is an error
		written <- all
	}()
	for env, want := range map[[2]string]bool{{"NO_COLOR", "1"}: true, {"TERM", "dumb"}: false, {"CI", "true"}: false} {
		if Suits(terminal, func(name string) string { return map[string]string{env[0]: env[1]}[name] }) != want {
			t.Errorf("with %v, Suits is not %v", env, want)
		}
	}
	resize := func(width, height uint16) {
		if err := pty.Setsize(terminal, &pty.Winsize{Cols: width, Rows: height}); err != nil {
			t.Fatal(err)
		}
	}
	resize(80, 24)
	v := Start(&display.Text{Out: terminal, Title: "Stack"}, func() Size { return SizeOf(terminal) }, nil)
	for _, name := range []string{"one", "two"} { // two rounds
		p := &plan.Plan{Mode: plan.Up, Steps: []*plan.Step{step(name, plan.Create, "")}}
		v.change(func(s *scene) { s.enter(planning) })
		v.tick()
		v.Plan(p)
		v.tick()
		fmt.Fprintln(terminal, "Apply? yes")
		v.Apply(p)
		for _, e := range []engine.Event{{Type: engine.Started}, {Type: engine.Status, Text: "waiting for it"},
			{Type: engine.Status, Text: "left a field"}, {Type: engine.Done}, {Type: engine.Notice, Text: "n"}} {
			e.URN, e.Action = named(name), plan.Create
			v.Event(e)
			v.tick()
		}
		fmt.Fprintln(v.Above(terminal), "debug")
		resize(24, 10)
	}
	v.End(display.Ending{Mode: plan.Up, Applied: true, Summary: plan.Summary{Create: 2}})
	v.tick()
	terminal.Close()

	output := string(<-written)
	for _, drawn := range []string{"Reading and planning", `+ a/v1:T "one"  creating`, "waiting for it", `  + T "two"  `} {
		if !strings.Contains(output, drawn) {
			t.Errorf("%q was never drawn in %q", drawn, output)
		}
	}
	const round = "Stack\n\n  + a/v1:T @  create\n\nPlan: 1 to create.\nApply? yes\n\n  + a/v1:T @  left a field\n  + " +
		"a/v1:T @  created in 0s\nnote: n\ndebug\n"
	want := strings.ReplaceAll(round, "@", `"one"`) + strings.ReplaceAll(round, "@", `"two"`) + "\nDone: 2 created.\n\n"
	if diff := cmp.Diff(want, render(t, output)); diff != "" {
		t.Error(diff)
	}
}
