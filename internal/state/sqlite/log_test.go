package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
	"github.com/purlin-iac/purlin/internal/value"
)

// hold opens the file and locks a stack, until the test ends.
func hold(t *testing.T, path, stack string) (*Store, *writer) {
	store, err := Open(t.Context(), path)
	must(t, err)
	w, err := store.TryLock(t.Context(), stack, state.Holder{})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(w.Unlock(), store.Close())) })
	return store, w.(*writer)
}

// copyOf returns the path of a copy of the state's files with the given endings, as a crash would leave them.
func copyOf(t *testing.T, path string, endings ...string) string {
	copied := filepath.Join(t.TempDir(), "state.db")
	for _, ending := range endings {
		must(t, os.WriteFile(copied+ending, read(t, path+ending), 0o600))
	}
	return copied
}

func records(t *testing.T, path string) (int, error) {
	store, err := Open(t.Context(), path)
	if err != nil {
		return 0, err
	}
	defer store.Close()
	stored, err := store.Load(t.Context(), "dev")
	if err != nil {
		return 0, err
	}
	return len(stored.Records), nil
}

func TestAFileWithoutItsLogIsNeverSound(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	must(t, use(t, path, storetest.First(storetest.Record(1))))
	if n, err := records(t, copyOf(t, path, "")); n != 1 {
		t.Fatalf("after a clean end, the file alone has %d records: %v", n, err)
	}
	_, w := hold(t, path, "dev")
	const last = 9
	for key := state.Key(2); key <= last; key++ {
		r := storetest.Record(key)
		r.Object.Inputs["bulk"] = value.String(strings.Repeat("x", logLimit/4)) // so that checkpoints come between
		must(t, w.Append(t.Context(), state.Entry{Put: []*state.Record{r}}))

		alone := copyOf(t, path, "")
		before := read(t, alone)
		for range 2 { // a refusal must not make it look sound
			if _, err := records(t, alone); !errors.Is(err, ErrLostLog) || !bytes.Equal(read(t, alone), before) {
				t.Fatalf("with record %d, the file alone gives %v", key, err)
			}
		}
		if salvaged, err := Salvage(t.Context(), alone, "dev"); err != nil || key == last && len(salvaged.Records) == 1 {
			t.Fatalf("with record %d, salvage gives %v, or no checkpoint was made", key, err)
		}
		both := copyOf(t, path, "", "-wal")
		for range 2 { // the first reader folds the log in
			if n, err := records(t, both); n != int(key) {
				t.Fatalf("with its log, the file has %d records of %d: %v", n, key, err)
			}
		}
	}
	if log := size(path + "-wal"); log > logLimit*3/2 {
		t.Errorf("the log has grown to %d bytes", log)
	}
}

func TestACrashInACheckpointLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	_, w := hold(t, path, "dev")
	must(t, w.Append(t.Context(), storetest.First(storetest.Record(1))))
	must(t, setMark(t.Context(), w.pinned, needsLog))
	crashed := copyOf(t, path, "", "-wal")
	for range 2 {
		if n, err := records(t, crashed); n != 1 {
			t.Fatalf("got %d records: %v", n, err)
		}
	}
}

func TestFormatOneIsRaisedByItsFirstRealWrite(t *testing.T) {
	const fixture = "../../cli/testdata/format1/state.db"
	path := copyOf(t, fixture, "")
	had, err := records(t, path)
	if must(t, err); !bytes.Equal(read(t, path), read(t, fixture)) {
		t.Error("reading changed the file")
	}
	store, w := hold(t, path, "other")
	format := func() (format int) {
		must(t, store.db.QueryRow("PRAGMA user_version").Scan(&format))
		return format
	}
	if err := w.Append(t.Context(), state.Entry{Put: []*state.Record{storetest.Record(1)}}); err == nil || format() != 1 {
		t.Errorf("a refused write gives %v, and format %d", err, format())
	}
	if must(t, w.Append(t.Context(), storetest.Seed())); format() != 1 {
		t.Error("a preview's seed raised the format")
	}
	if must(t, w.Append(t.Context(), storetest.SecondFormat())); format() != 2 {
		t.Error("the new fields are in a file of format 1")
	}
	if has, err := records(t, path); has != had {
		t.Errorf("the other stack has %d records of %d: %v", has, had, err)
	}
	// This is how a release of format 1 that has the file open ends each write.
	_, err = store.db.Exec("UPDATE stacks SET serial = max(serial + 1, 1) WHERE name = 'dev'")
	if err == nil || !strings.Contains(err.Error(), "upgrade Purlin") {
		t.Errorf("an earlier release's write gives %v", err)
	}
}
