package outside

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// shell runs commands in a folder.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) with(env ...string) shell { return shell{s.t, s.dir, slices.Concat(s.env, env)} }

func (s shell) run(want, command string, args ...string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), command, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		s.t.Fatalf("%s: %v, want %q in:\n%s", cmd, err, want, output)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (s shell) place(name, fixture string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, read(s.t, "testdata", fixture), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func TestAProjectOutsideTheCheckout(t *testing.T) {
	home := t.TempDir()
	purlin := filepath.Join(home, "purlin.exe")
	shell{t, "../..", os.Environ()}.run("", "go", "build", "-o", purlin, "./cmd/purlin")
	catalog := read(t, "../../internal/schema/catalog/catalog.zip")
	if n := bytes.Count(read(t, purlin), catalog); n != 1 {
		t.Errorf("the binary holds the catalog %d times", n)
	}

	in := shell{t, home, os.Environ()}.with("GOPROXY=off", "GOWORK=off", "PURLIN_KEY_FILE="+filepath.Join(home, "key"))
	in.with("PATH=").run("", purlin, "new", "shop")
	in.dir = filepath.Join(home, "shop")
	in.with("PATH=").run("purlintest", purlin, "sdk", "--full")
	files := func() string { return string(read(t, in.dir, "go.mod")) + string(read(t, in.dir, "go.sum")) }
	written := files()
	in.with("PATH=").run("purlintest", purlin, "sdk")

	in.place("main_test.go", "main_test.go.txt")
	in.place("service/main.go", "service.go.txt")
	in.run("--- PASS: TestProgram", "go", "test", "-v", "-timeout", "5m", ".")
	in.run("created 1", "go", "run", "./service")
	if now := files(); now != written {
		t.Errorf("go.mod and go.sum went from\n%s\nto\n%s", written, now)
	}

	// The program itself needs none of the modules.
	in.with("GOMODCACHE="+t.TempDir()).run(`"create":2`, purlin, "up", "--sandbox", "--yes", "--json")

	in.run("", purlin, "sdk", "--full=false")
	if _, err := os.Stat(filepath.Join(in.dir, "purlin-sdk", "auto")); err == nil {
		t.Error("--full=false left the full copy")
	}
	in.run("", purlin, "preview", "--sandbox", "--expect-no-changes")
}
