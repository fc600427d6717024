package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		path := filepath.Join(t.TempDir(), "new", "state.db")
		return func() (state.Store, error) { return Open(t.Context(), path) }
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// use opens the file as a command would, appends to the stack dev and reads it.
func use(t *testing.T, path string, entries ...state.Entry) error {
	store, err := Open(t.Context(), path)
	if err != nil {
		return err
	}
	defer store.Close()
	writer, err := store.TryLock(t.Context(), "dev", state.Holder{})
	if err != nil {
		return err
	}
	if err := errors.Join(writer.Append(t.Context(), entries...), writer.Unlock()); err != nil {
		return err
	}
	_, err = store.Load(t.Context(), "dev")
	return err
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestBadFileIsRefusedAndUntouched(t *testing.T) {
	const page, damaged = 4096, "is damaged, and was left untouched"
	cut := func(keep func(size int) int) func([]byte) []byte {
		return func(data []byte) []byte { return data[:keep(len(data))] }
	}
	var records []*state.Record
	for key := range state.Key(100) {
		records = append(records, storetest.Record(key+1))
	}
	for name, tc := range map[string]struct {
		sql  string
		edit func([]byte) []byte
		want string
	}{
		"emptied":          {edit: cut(func(int) int { return 0 }), want: damaged},
		"one byte":         {edit: cut(func(int) int { return 1 }), want: damaged},
		"less a page":      {edit: cut(func(size int) int { return size - page }), want: damaged},
		"less a byte":      {edit: cut(func(size int) int { return size - 1 }), want: damaged},
		"text":             {edit: func([]byte) []byte { return bytes.Repeat([]byte("notes\n"), 1000) }, want: damaged},
		"zeroed page":      {edit: func(data []byte) []byte { clear(data[len(data)-page:]); return data }, want: damaged},
		"garbled record":   {sql: "UPDATE records SET body = '{' WHERE key = 7", want: damaged},
		"changed value":    {edit: func(d []byte) []byte { return bytes.ReplaceAll(d, []byte(`:"r7"}`), []byte(`:"r8"}`)) }, want: "checksum"},
		"missing table":    {sql: "DROP TABLE intents", want: damaged},
		"foreign":          {sql: "DROP TABLE stacks; PRAGMA user_version=0; PRAGMA journal_mode=DELETE", want: "not one of Purlin's"},
		"foreign, version": {sql: "DROP TABLE stacks; PRAGMA user_version=7", want: "not one of Purlin's"},
		"newer":            {sql: "PRAGMA user_version=3", want: "upgrade Purlin"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state.db")
			must(t, use(t, path, storetest.First(records...)))
			if tc.edit != nil {
				must(t, os.WriteFile(path, tc.edit(read(t, path)), 0o600))
			} else {
				db, err := connect(path)
				must(t, err)
				_, err = db.Exec(tc.sql)
				must(t, errors.Join(err, db.Close()))
			}
			before := read(t, path)
			if err := use(t, path); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
			if !bytes.Equal(read(t, path), before) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestOddFolderNames(t *testing.T) {
	names := []string{"my infra", "c#", "100%25 é&x=1"}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=memory")
	}
	for _, name := range names {
		parent := t.TempDir()
		path := filepath.Join(parent, name, "state.db")
		must(t, use(t, path, storetest.First(storetest.Record(1))))
		if beside, _ := os.ReadDir(parent); len(beside) != 1 || !bytes.Contains(read(t, path), []byte("things/r1")) {
			t.Errorf("%s: the state went elsewhere: %v", name, beside)
		}
	}
}

func TestLinkSharesTheLock(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "state.db"), filepath.Join(t.TempDir(), "link.db")
	store, err := Open(t.Context(), path)
	must(t, errors.Join(err, os.Symlink(path, link)))
	defer store.Close()
	writer, err := store.TryLock(t.Context(), "dev", state.Holder{})
	must(t, err)
	if _, locked := errors.AsType[*state.LockedError](use(t, link, storetest.First())); !locked {
		t.Error("the link has a lock of its own")
	}
	must(t, writer.Unlock())
}

func TestStrayLogIsNotReplayed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	must(t, os.WriteFile(path+"-wal", []byte("log"), 0o600))
	if err := use(t, path); err == nil || !strings.Contains(err.Error(), "move the log aside") || string(read(t, path+"-wal")) != "log" {
		t.Errorf("got %v", err)
	}
}

func TestValueThatBecameSecretIsWiped(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "state.db"), storetest.Record(1)
	for _, v := range []value.Value{value.String(strings.Repeat("canary", 2000)), value.Sealed("x")} {
		r.Object.Inputs["password"] = v
		must(t, use(t, path, storetest.First(r)))
		if found := bytes.Contains(read(t, path), []byte("canary")); found == v.IsSecret() {
			t.Errorf("with a %s stored, the clear text is in the file: %v", v.Kind(), found)
		}
	}
}
