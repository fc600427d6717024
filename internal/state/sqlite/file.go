package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// Every later format must keep a table named stacks, by which the file is known as ours.
const tables = `
CREATE TABLE stacks  (name TEXT PRIMARY KEY, serial INTEGER NOT NULL, meta BLOB NOT NULL);
CREATE TABLE records (stack TEXT NOT NULL, key INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (stack, key));
CREATE TABLE intents (stack TEXT NOT NULL, key INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (stack, key));
CREATE TABLE notes   (id INTEGER PRIMARY KEY, stack TEXT NOT NULL, body BLOB NOT NULL);
`

// A release of format 1 looks at the format only when it opens the file, and may be running or
// waiting for a lock. Each of its writes updates a serial, which this release never does: it replaces the row.
const stopFirstFormat = `
CREATE TRIGGER IF NOT EXISTS stop_format_1 BEFORE UPDATE OF serial ON stacks
BEGIN SELECT RAISE(ABORT, 'a later Purlin has moved this state to format 2; upgrade Purlin'); END;
`

// IsAbsent reports whether there is no state at path, so that Open would make it.
func IsAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && size(path+"-wal") == 0
}

// locate returns the real path of a file that is fit to open, making it if need be.
// Links are followed so that every way to the file leads to the same locks.
func locate(ctx context.Context, path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(ctx, path); err != nil {
			return "", fmt.Errorf("making the state in %s: %w", path, err)
		}
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", fmt.Errorf("opening the state: %w", err)
	case !info.Mode().IsRegular():
		return "", &diag.Error{
			Cause: fmt.Errorf("the state's path %s is not a file", path),
			Next:  "give the path of a file, such as state.db in a folder",
		}
	case info.Size() < 512: // less than a page, which SQLite may take for a new database
		return "", state.Corrupt(path, errors.New("the file is empty or cut short"))
	}
	return filepath.EvalSymlinks(path)
}

// create builds the file under another name, so that one at path is always whole and
// an empty one is known to be damaged.
func create(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	setup := flock.New(path + "-setup.lock")
	if err := setup.Lock(); err != nil {
		return err
	}
	defer setup.Close()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err // a rival made it
	}
	if size(path+"-wal") > 0 { // SQLite would replay it into the new file
		return &diag.Error{
			Cause: fmt.Errorf("the file is missing, but its log %s-wal is there", path),
			Next:  "put the file back, or move the log aside too",
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+"-new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}
	db, err := connect(draft.Name())
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s PRAGMA user_version=%d; COMMIT; PRAGMA journal_mode=WAL", tables, state.Format))
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path) // SQLite syncs the folder with its first write
}

func connect(path string) (*sql.DB, error) {
	// secure_delete wipes a value that was stored in clear before it became secret.
	pragmas := []string{"busy_timeout(30000)", "synchronous(FULL)", "fullfsync(ON)", "secure_delete(ON)",
		"wal_autocheckpoint(0)", fmt.Sprintf("journal_size_limit(%d)", logLimit)}
	return dial(path, url.Values{"_pragma": pragmas, "_txlock": {"immediate"}})
}

func dial(path string, options url.Values) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	return sql.Open("sqlite", source.String())
}

// recognize fails unless the file is whole, ours, and of a format that we read.
func (s *Store) recognize(ctx context.Context) error {
	const query = `SELECT user_version, application_id, page_size, EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'stacks')
		FROM pragma_user_version, pragma_application_id, pragma_page_size`
	var format, mark int
	var page int64
	var ours bool
	err := s.read(ctx, func(tx *sql.Tx) error { return tx.QueryRowContext(ctx, query).Scan(&format, &mark, &page, &ours) })
	switch {
	case err != nil:
		return err
	case !ours || format <= 0:
		return state.Corrupt(s.path, errors.New("it is a database, but not one of Purlin's"))
	case format > state.Format:
		return &state.NewerError{Format: format}
	case size(s.path)%page != 0 && size(s.path+"-wal") == 0:
		// SQLite would read the missing bytes as zeros. With a log, it may yet fill them.
		return state.Corrupt(s.path, errors.New("the file is cut short"))
	case mark == needsLog:
		return s.checkMarked(ctx)
	}
	return nil
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
