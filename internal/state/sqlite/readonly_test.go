package sqlite_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
)

func TestReadOnly(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, tc := range map[string]struct {
		closed      string // to writes
		made, inUse bool
	}{
		"file": {"state.db", true, false}, "folder": {".", true, false}, "file with a log": {"state.db", true, true},
		"no file": {".", false, false},
	} {
		dir, meta := t.TempDir(), state.NewMeta("p")
		path := filepath.Join(dir, "state.db")
		if tc.made {
			owner, err := sqlite.Open(t.Context(), path)
			must(err)
			defer owner.Close()
			writer, err := owner.TryLock(t.Context(), "dev", state.Holder{})
			must(err)
			must(errors.Join(writer.Append(t.Context(), state.Entry{Meta: meta}), writer.Unlock()))
			if !tc.inUse {
				must(owner.Close())
			}
		}
		must(os.Chmod(filepath.Join(dir, tc.closed), 0o500))
		t.Cleanup(func() { must(os.Chmod(dir, 0o700)) })
		before, _ := os.ReadDir(dir)

		store, err := sqlite.Open(t.Context(), path)
		must(err)
		if got, err := store.Load(t.Context(), "dev"); tc.made && (err != nil || got.Seed != meta.Seed) ||
			!tc.made && !errors.Is(err, state.ErrNoStack) {
			t.Errorf("%s: loaded %v and %v", name, got, err)
		}
		if _, err := store.TryLock(t.Context(), "dev", state.Holder{}); !errors.Is(err, state.ErrReadOnly) {
			t.Errorf("%s: locking gave %v", name, err)
		}
		must(store.Close())
		if after, _ := os.ReadDir(dir); len(after) != len(before) {
			t.Errorf("%s: reading turned %v into %v", name, before, after)
		}
	}
}
