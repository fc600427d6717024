package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func TestTheNoteFollowsAMove(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, bucket := t.TempDir(), gcstest.Start(t, gcstest.Options{})
	must(os.WriteFile(filepath.Join(dir, "purlin.yaml"), []byte("name: shop\n"), 0o600))
	must(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module shop\n"), 0o600))
	open := func(location string) *Workspace {
		env := map[string]string{"PURLIN_STATE": location, "STORAGE_EMULATOR_HOST": bucket.URL()}
		w, err := Open(t.Context(), Options{Packages: builtin.Registry(), Dir: dir, Stack: "dev",
			Getenv: func(name string) string { return env[name] }})
		must(err)
		t.Cleanup(func() { must(w.Close()) })
		return w
	}
	local := open("")
	must(local.Stack.Edit(t.Context(), "up", true, func(e *engine.Editor) error {
		return e.Commit(state.Entry{Put: []*state.Record{storetest.Record(1)}})
	}))
	must(local.Stack.BeforeApply())
	const shared = "gs://" + gcstest.Bucket + "/team"
	_, _, err := local.Store.Migrate(t.Context(), shared)
	must(err)
	must(local.Stacks.Remove(t.Context(), true, func(*state.Snapshot) error { return nil }))

	note, err := os.ReadFile(config.NotePath(dir, "dev"))
	if must(err); !strings.HasSuffix(string(note), "store: gs\n") || strings.Contains(string(note), "/team") {
		t.Errorf("the note is %s", note)
	}
	if _, err := local.Stack.Load(t.Context()); err == nil || !strings.Contains(err.Error(), "in Cloud Storage") {
		t.Errorf("without PURLIN_STATE, got %v", err)
	}
	_, err = open(shared).Stack.Load(t.Context())
	must(err)
}

func TestANoteThatCannotBeWrittenIsAWarning(t *testing.T) {
	var said string
	note := &storeNote{path: filepath.Join(t.TempDir(), "absent", "purlin.dev.store"), notice: func(text string) { said = text }}
	if note.write(state.SQLite); !strings.HasPrefix(said, "warning: without purlin.dev.store") {
		t.Errorf("it said %q", said)
	}
}
