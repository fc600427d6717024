package revision

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
)

func TestOf(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	top := t.TempDir()
	project := filepath.Join(top, "infra")
	write := func(name, text string) {
		t.Helper()
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) string {
		t.Helper()
		out, err := git(t.Context(), top, args...)
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return out
	}
	want := func(when, dir string, want state.Revision) {
		t.Helper()
		if got := Of(t.Context(), dir); got != want {
			t.Errorf("%s: got %+v, want %+v", when, got, want)
		}
	}
	write("infra/main.go", "a")
	write(".gitignore", "ignored\n")
	want("with no repository", project, state.Revision{})
	run("init")
	want("with no commit", project, state.Revision{})
	run("add", ".")
	run("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "first")
	clean := state.Revision{Commit: run("rev-parse", "HEAD")}
	dirty := state.Revision{Commit: clean.Commit, Dirty: true}
	want("at the top", top, clean)
	for _, name := range []string{"elsewhere.txt", "infra/.purlin/state.db", "infra/purlin.dev.store", "infra/plan.json", "ignored/main.go"} {
		write(name, "a")
	}
	want("with by-products, and changes elsewhere", project, clean)
	want("in an ignored folder", filepath.Join(top, "ignored"), dirty)
	write("infra/new.go", "a")
	want("with a new file", project, dirty)
	linked := filepath.Join(t.TempDir(), "linked")
	run("worktree", "add", "--detach", linked)
	want("in a worktree", filepath.Join(linked, "infra"), clean)
	t.Setenv("PATH", "")
	want("without git", project, state.Revision{})
}
