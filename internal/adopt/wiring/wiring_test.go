package wiring

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIntoStarter(t *testing.T) {
	starter := "package main\n" + programStart + "\tsample()\n}\n"
	with := func(text string, functions ...string) string {
		var calls string
		for _, function := range functions {
			calls += Call(function)
		}
		return strings.Replace(text, programStart, programStart+calls, 1)
	}
	for name, tc := range map[string]struct {
		text  string
		empty bool
		want  string
	}{
		"unused samples go":     {starter, true, with(bareMain, "deploymentB")},
		"applied samples stay":  {starter, false, with(starter, "deploymentB")},
		"Windows line ends":     {strings.ReplaceAll(starter, "\n", "\r\n"), true, with(bareMain, "deploymentB")},
		"a second deployment":   {with(bareMain, "deploymentA"), false, with(bareMain, "deploymentA", "deploymentB")},
		"an edited sample":      {starter + "// mine\n", true, ""},
		"a call of the user's":  {with(bareMain, "mine"), true, ""},
		"no main file to go by": {"", true, ""},
	} {
		edit, ours := (&Program{files: []sourceFile{{name: MainFile, text: tc.text}}}).IntoStarter(starter, "deploymentB", tc.empty)
		if got := edit.Text; got != tc.want || ours != (tc.want != "") {
			t.Errorf("%s: got %t and\n%s\nwant\n%s", name, ours, got, tc.want)
		}
	}
}

func TestIntoRun(t *testing.T) {
	const head = "package main\n\nimport p \"github.com/purlin-iac/purlin\"\n\n"
	const call = "\tif err := adopted(c); err != nil {\n\t\treturn err\n\t}\n"
	// A | marks where the call goes.
	for _, text := range []string{
		head + "func main() { p.Run(mine) }\n\nfunc mine(c *p.Context) error { // a note\n|\treturn nil\n}\n",
		"\ufeff" + strings.ReplaceAll(head+"func main() { p.Run(mine) }\nfunc mine(c *p.Context) error {\n|\treturn nil\n}", "\n", "\r\n"),
		head + "func main() { p.Run(func(_ *p.Context) error { return nil }) }\n",
		head + "func main() { p.Run(other.Program) }\n",
		head + "func main() { p.Run(mine); p.Run(mine) }\nfunc mine(c *p.Context) error { return nil }\n",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "infra.go"), []byte(strings.Replace(text, "|", "", 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		program, err := Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		var want Edit
		if strings.Contains(text, "\r") {
			want = Edit{"infra.go", strings.Replace(text, "|", strings.ReplaceAll(call, "\n", "\r\n"), 1)}
		} else if strings.Contains(text, "|") {
			want = Edit{"infra.go", strings.Replace(text, "|", call, 1)}
		}
		if got, ok := program.IntoRun("adopted"); got != want || ok != (want.File != "") {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
