//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// goTypes is a project whose types keep their objects as files in a folder outside it.
type goTypes struct {
	*watch
	service string
}

func (g goTypes) files(pattern string, want int) []string {
	g.t.Helper()
	found, err := filepath.Glob(filepath.Join(g.service, pattern))
	if err != nil || len(found) != want {
		g.t.Fatalf("the service has %v, want %d of %s (%v)", found, want, pattern, err)
	}
	return found
}

// faulty runs up with a fault at one point of one handler.
func (g goTypes) faulty(fault string, status int) result {
	g.t.Helper()
	g.env["FAULT"] = fault
	defer delete(g.env, "FAULT")
	return g.exits(status, "up", "--yes")
}

// One project serves all the parts, since each new program takes a build.
func TestResourcesWrittenInGo(t *testing.T) {
	t.Parallel()
	const token, pin, issued = "tok-8c1f0b7e55", "pin-d41c77a0e9", "issued-for-"
	p := newProject(t, "gotypes", emulator.Options{})
	g := goTypes{&watch{p, []string{token, pin, issued + "00"}}, t.TempDir()}
	p.write("main.go", read(t, filepath.Join("testdata", "gotypes.go.txt")))
	p.env["SERVICE"], p.env["PIN"], p.env["KEYS"] = g.service, pin, "a"
	g.exits(1, "up", "--yes").says("config apiToken", "purlin config set --secret apiToken")
	g.exits(0, "config", "set", "--secret", "apiToken", token)
	g.exits(1, "up", "--yes", "--sandbox").says("has not declared go:test:Key harmless")
	g.files("*", 0)

	// Secrets stay secret, through a saved plan too.
	g.exits(0, "preview", "--out", "plan.json").says(`go:test:Key "a"`, "Pin: [secret]").omits("does not read")
	g.exits(0, "up", "--yes", "--plan", "plan.json").says("made [secret] with [secret] and [secret]")
	g.exits(0, "graph").says("Key")
	g.exits(0, "state", "export")
	g.exits(0, "explain", "go:test:Key").says("Holds data: no", "replaces", "required, secret, config")
	g.exits(1, "import", "go:test:Note", "n", "n").says(`purlin.Import("n")`)
	g.exits(0, "preview", "--expect-no-changes")

	// A kill at either side of the write, and again in the recovery, leaves each object once.
	for i, kills := range [][]string{
		{"before key"}, {"after key"}, {"before note"}, {"after note"}, {"before key", "after key"}, {"before note", "after note"},
	} {
		p.env["KEYS"] += "," + string(rune('b'+i))
		for _, point := range kills {
			g.faulty("kill "+point, killedStatus)
		}
		g.exits(0, "up", "--yes")
		g.files("key-*", i+2)
		g.files("note-*", i+2)
		p.holds(2*(i+2), 0)
	}

	p.env["KEYS"] += ",z"
	for _, fault := range []string{"exit", "crash", "panic"} {
		r := g.faulty(fault+" before key", 1).says("main.go:58)")
		if count := strings.Count(r.stdout+r.stderr, "Create of go:test:Key"); count != 1 {
			t.Errorf("%s is told %d times:\n%s%s", fault, count, r.stdout, r.stderr)
		}
	}
	g.exits(0, "up", "--yes")
	g.files("key-*", 8)

	// A type that nothing can find is held for the user's word.
	p.env["TICKET"] = "yes"
	g.faulty("kill after ticket", killedStatus)
	g.exits(1, "up", "--yes").says("purlin state resolve")
	g.exits(0, "state", "resolve", "ticket", "--id", filepath.Base(g.files("ticket-*", 1)[0]))
	g.exits(0, "preview", "--expect-no-changes")

	// Without its type the ticket stops the run before any write, and with it alone it is deleted.
	p.env["TICKET"], p.env["KEYS"] = "undefined", "a,y"
	for _, flags := range [][]string{nil, {"--trust-state"}} {
		g.exits(1, append([]string{"up", "--yes", "--allow-data-loss", "*"}, flags...)...).says("does not register the type go:test:Ticket")
	}
	g.files("key-*", 8)
	p.env["TICKET"] = ""
	g.exits(1, "up", "--yes").says("--allow-data-loss")
	g.exits(0, "up", "--yes", "--allow-data-loss", "ticket")
	g.files("*", 4)

	// Note has no Update, so any change that its new struct showed would replace it.
	p.edit("\tRetired string\n", "\tColor string\n\tSize struct{ Width int }\n", `Retired: "x", `, "",
		"// more of Read", `n.Color = "default"`)
	g.exits(0, "preview", "--expect-no-changes")

	// They move to another stack, whose handlers need their own settings, and back.
	p.ok("stack", "new", "other")
	g.exits(0, "state", "mv", "*", "--to-stack", "other", "--yes").says("Moved 4 resources")
	g.exits(1, "up", "--yes").says("it was moved to stack gotypes/other")
	g.exits(0, "config", "set", "--secret", "apiToken", token, "--stack", "other")
	g.exits(0, "preview", "--expect-no-changes", "--stack", "other")
	g.exits(0, "state", "mv", "*", "--stack", "other", "--to-stack", "dev", "--yes")
	g.exits(0, "up", "--yes")
	g.files("*", 4)

	// Neither refresh nor destroy needs the program's function.
	p.env["KEYS"] = "panic"
	must(t, os.Remove(g.files("note-a", 1)[0]))
	g.check(p.does(plan.Summary{Update: 1, Delete: 1}, "refresh", "--yes"))
	g.exits(0, "destroy", "--yes")
	g.files("*", 0)
}
