package program

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func build(t *testing.T, dir string) *Binary {
	t.Helper()
	b, err := Build(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

// TestSubprocess shares one project among its parts, to compile the runtime once.
func TestSubprocess(t *testing.T) {
	source, err := os.ReadFile("testdata/moods/main.go")
	if err != nil {
		t.Fatal(err)
	}
	above := t.TempDir()
	write(t, filepath.Join(above, "go.work"), "go 1.26.0\nuse ./elsewhere\n")
	p, err := project.New(filepath.Join(above, "with space"))
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(p.Dir, "main.go"), string(source))
	b := build(t, p.Dir)

	t.Run("runs", func(t *testing.T) { testRuns(t, b) })
	t.Run("bad ends", func(t *testing.T) { testBadEnds(t, b) })
	t.Run("is stopped", func(t *testing.T) { testIsStopped(t, b) })
	t.Run("dies with its parent", func(t *testing.T) { testDiesWithParent(t, b) })
	t.Run("rebuilds", func(t *testing.T) { testRebuilds(t, b, string(source)) })
	t.Run("mistakes", func(t *testing.T) { testMistakesDoNotCompile(t, p.Dir) })
}

func seen(t *testing.T, b *Binary) (*recorder, string) {
	t.Helper()
	r := &recorder{}
	if err := b.Run(t.Context(), testInfo(t), r); err != nil {
		t.Fatal(err, r.printed)
	}
	return r, tagged(r.exports["seen"])
}

func testRuns(t *testing.T, b *Binary) {
	t.Setenv("PURLIN_PASSPHRASE", "hunter2")
	r, got := seen(t, b)
	if got != `["id-id","edition 1",true,"",""]` || !slices.Equal(r.printed, []string{"out", "err, unended"}) ||
		r.goals["id"].Source != "main.go:36" {
		t.Errorf("got %s, %q and %+v", got, r.printed, r.goals)
	}
	t.Setenv("MOOD", "long line")
	if r, _ = seen(t, b); len(r.printed) != 4 || len(r.printed[0])+len(r.printed[1]) != 3<<19 {
		t.Errorf("a long line came in %d pieces", len(r.printed)-2)
	}
	output, err := exec.Command(b.path).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "`purlin up`") {
		t.Errorf("run directly: %v, %s", err, output)
	}
}

func testBadEnds(t *testing.T, b *Binary) {
	for mood, want := range map[string]string{
		"error":     "not today",
		"crash":     "the program crashed: panic: in a goroutine",
		"exit 0":    "exited with status 0 before it had finished",
		"exit 3":    "exited with status 3",
		"exit late": "exited with status 4",
		"signal":    killedMessage,
	} {
		t.Setenv("MOOD", mood)
		r := &recorder{}
		err := b.Run(t.Context(), testInfo(t), r)
		if wantError(t, err, want); r.exports != nil || len(diag.Split(err)) != 1 {
			t.Errorf("%s: exported %v, with %v", mood, r.exports, err)
		}
	}
	t.Setenv("MOOD", "marks and exits")
	r := &recorder{}
	if err := b.Run(t.Context(), testInfo(t), r); err == nil || !slices.Equal(r.concealed, []string{"opensesame"}) {
		t.Errorf("the engine heard of the secrets %q, and the run ended with %v", r.concealed, err)
	}
}

func testIsStopped(t *testing.T, b *Binary) {
	t.Setenv("MOOD", "spin")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := b.Run(ctx, testInfo(t), &recorder{onPrint: func(string) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	// With no help from the system, a closed pipe alone must end it.
	p, err := start(b.path, b.dir)
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll(p.messages, p.printed)
	_, _ = p.requests.WriteString(`{"start":{"project":"p","stack":"s"}}` + "\n")
	relay(p.printed, func(string) { closeAll(p.requests) })
	if <-p.exited; p.state.ExitCode() != 1 {
		t.Errorf("got %v", p.state)
	}
}

func testRebuilds(t *testing.T, b *Binary, source string) {
	same := build(t, b.dir)
	before, _ := os.Stat(b.path)
	if after, err := os.Stat(same.path); err != nil || !os.SameFile(before, after) {
		t.Errorf("an unchanged program was linked again: %v", err)
	}
	_ = same.held.Close() // as when its command ends

	write(t, filepath.Join(b.dir, "main.go"), strings.Replace(source, "edition 1", "edition 2", 1))
	_, edited := seen(t, build(t, b.dir))
	if _, kept := seen(t, b); !strings.Contains(kept, "edition 1") || !strings.Contains(edited, "edition 2") {
		t.Errorf("the first binary says %s, and the second %s", kept, edited)
	}
	if _, err := os.Stat(same.path); err == nil {
		t.Error("a binary that nobody holds was kept")
	}
}

func testMistakesDoNotCompile(t *testing.T, dir string) {
	const prelude = "package main\nimport \"github.com/purlin-iac/purlin\"\nvar id purlin.RandomID\nfunc main() {\n"
	write(t, filepath.Join(dir, "main.go"), prelude+`purlin.Apply(id.Hex, func(int64) (int, error) { return 0, nil })
_ = purlin.RandomIDArgs{ByteLength: purlin.String("4")}
_ = purlin.RandomIDArgs{ByteLength: id.Hex}
_ = purlin.StringMap{"k": purlin.Int(1)}
_ = purlin.IntOrStringInput(purlin.Bool(true))
purlin.OrElse(id.Hex, purlin.Int(1))
}`)
	_, err := Build(t.Context(), dir)
	wantError(t, err, "does not compile", "main.go:5:", "main.go:6:", "main.go:7:", "main.go:8:", "main.go:9:", "main.go:10:")

	for source, want := range map[string]string{
		"package main\nimport _ \"with-space/gen/google/dns/v1\"\nfunc main() {}": "purlin add",
		"package library": "main package",
	} {
		write(t, filepath.Join(dir, "main.go"), source)
		_, err = Build(t.Context(), dir)
		wantError(t, err, want)
	}
	t.Setenv("PATH", "")
	_, err = Build(t.Context(), dir)
	wantError(t, err, "no go command on the PATH")
}
