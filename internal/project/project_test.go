package project

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func goList(t *testing.T, dir string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.Fields(string(output))
}

func TestNewIsFoundAgain(t *testing.T) {
	for folder, want := range map[string]Project{
		"fleet":        {Name: "fleet", Module: "fleet"},
		"My Infra (2)": {Name: "My-Infra-2", Module: "My-Infra-2"},
		"net":          {Name: "net", Module: "net-infra"},
		"007":          {Name: "007", Module: "007"},
		"基盤":           {Name: "基盤", Module: "infra"},
		"-x.":          {Name: "x", Module: "x"},
	} {
		want.Dir = filepath.Join(t.TempDir(), folder)
		made := must(New(want.Dir))
		if found := must(Find(filepath.Join(want.Dir, RuntimeDir))); !reflect.DeepEqual(*made, want) || !reflect.DeepEqual(*found, want) {
			t.Errorf("made %+v and found %+v, want %+v", made, found, want)
		}
	}
}

func TestNoModuleClashesWithTheStandardLibrary(t *testing.T) {
	for _, path := range append(goList(t, ".", "std"), "aux", "a...b", "std") {
		if top, _, _ := strings.Cut(path, "/"); modulePath(top) == top {
			t.Errorf("%q is left as a module path", top)
		}
	}
}

func TestNewOverwritesNothing(t *testing.T) {
	for _, name := range []string{FileName, "go.mod", "main.go", RuntimeDir} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, name), "mine")
		if _, err := New(dir); err == nil || !strings.Contains(err.Error(), name) || len(must(os.ReadDir(dir))) != 1 {
			t.Errorf("%s: got %v", name, err)
		}
	}
	ignore := filepath.Join(t.TempDir(), ".gitignore")
	put(t, ignore, "*.log")
	must(New(filepath.Dir(ignore)))
	if got := string(must(os.ReadFile(ignore))); got != "*.log\n.purlin/\n" {
		t.Errorf("got %q", got)
	}
}

func TestFind(t *testing.T) {
	if _, err := Find(t.TempDir()); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]string{
		"name: no\nstate: 1.10":       "no 1.10",
		"\ufeffname: 007\r\n":         "007 ",
		"name: a\nstat: x":            "purlin.yaml:2: unknown key \"stat\"\nnext: did you mean \"state\"?",
		"version: 2\nname: a\nnew: 1": "format 2 is newer",
		"version: 0\nname: a":         "no format 0",
		"":                            "has no name",
		"name: a::b":                  "cannot name a project",
	} {
		dir, got := t.TempDir(), ""
		put(t, filepath.Join(dir, FileName), text)
		put(t, filepath.Join(dir, "go.mod"), "module example.com/m")
		if p, err := Find(dir); err != nil {
			got = err.Error()
		} else {
			got = p.Name + " " + p.State
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWriteRuntime(t *testing.T) {
	p := &Project{Dir: t.TempDir()}
	stale := filepath.Join(p.Dir, RuntimeDir, "stale.go")
	put(t, filepath.Join(p.Dir, "go.mod"), "module m // mine\n\ngo 1.21\n")
	put(t, stale, "mine")
	if err := p.WriteRuntime(); err == nil {
		t.Fatal("a folder of the user's was replaced")
	}
	put(t, filepath.Join(p.Dir, RuntimeDir, "go.mod"), runtimeGoMod)
	if err := p.WriteRuntime(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(stale); err == nil || len(must(os.ReadDir(p.Dir))) != 2 {
		t.Error("a stale or temporary file is left")
	}
	if text := string(must(os.ReadFile(filepath.Join(p.Dir, "go.mod")))); !strings.Contains(text, "// mine") {
		t.Errorf("go.mod is now %s", text)
	}
	// The copy has no requirements, so it lists only if it needs none.
	imports := goList(t, p.Dir, "-deps", runtimeModule+"/binding")
	for _, heavy := range []string{"net", "crypto", "embed", "regexp", "os/exec"} {
		if slices.Contains(imports, heavy) {
			t.Errorf("the runtime imports %s", heavy)
		}
	}
}
