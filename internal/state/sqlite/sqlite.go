// Package sqlite keeps state in one local SQLite file, with a row for each record
// and intent. An append is one synced transaction, so its cost follows what
// changed. The lock is a file lock, which the system frees when its holder dies.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// Store is a state.Store in a file.
type Store struct {
	path string
	db   *sql.DB // nil if the file may only be read
	// absent is set when there is no file, and none can be made.
	absent bool
}

// Open opens the file at path, making it if there is none. A file that is damaged,
// foreign or of a newer format is refused and left as it is. One that may not be
// written can still be read, and one that may not be made has no stacks.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && !canMake(path) {
		return &Store{path: path, absent: true}, nil
	}
	s := new(Store)
	if s.path, err = locate(ctx, path); err != nil {
		return nil, err
	}
	if writable(s.path) && writable(filepath.Dir(s.path)) {
		if s.db, err = connect(s.path); err != nil {
			return nil, err
		}
	}
	if err := s.recognize(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// explain words an error from SQLite, and passes on any other.
func (s *Store) explain(err error) error {
	var failure *driver.Error
	if !errors.As(err, &failure) {
		return err
	}
	switch failure.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR:
		return state.Corrupt(s.path, err)
	case codes.SQLITE_READONLY:
		return s.refuseWrite()
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return &diag.Error{
			Cause: fmt.Errorf("the state in %s: %w", s.path, err),
			Next:  "make room on that disk, or check it, and run the command again",
		}
	}
	return fmt.Errorf("the state in %s: %w", s.path, err)
}

func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already, and err says why
		return err
	}
	return tx.Commit()
}

// Close implements state.Store.
func (s *Store) Close() error {
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}

// Stacks implements state.Store.
func (s *Store) Stacks(ctx context.Context) ([]string, error) {
	var names []string
	err := s.read(ctx, func(tx *sql.Tx) error {
		add := func(name *string) { names = append(names, *name) }
		return decodeRows(ctx, s, tx, decodeJSON, add, "SELECT json_quote(name) FROM stacks ORDER BY name")
	})
	return names, err
}

// History implements state.Store.
func (s *Store) History(ctx context.Context, stack string) ([]state.Note, error) {
	var notes []state.Note
	err := s.read(ctx, func(tx *sql.Tx) error {
		add := func(n *state.Note) { notes = append(notes, *n) }
		return decodeRows(ctx, s, tx, decodeJSON, add, "SELECT body FROM notes WHERE stack = ? ORDER BY id", stack)
	})
	return notes, err
}

// Load implements state.Store.
func (s *Store) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	if s.absent {
		return nil, state.ErrNoStack
	}
	snapshot := state.NewSnapshot()
	err := s.read(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT serial FROM stacks WHERE name = ?", stack).Scan(&snapshot.Serial)
		if errors.Is(err, sql.ErrNoRows) {
			return state.ErrNoStack
		}
		setMeta := func(m *state.Meta) { snapshot.Meta = *m }
		addRecord := func(r *state.Record) { snapshot.Records[r.Key] = r }
		addIntent := func(i *state.Intent) { snapshot.Intents[i.Key] = i }
		return errors.Join(err,
			decodeRows(ctx, s, tx, decodeJSON, setMeta, "SELECT meta FROM stacks WHERE name = ?", stack),
			decodeRows(ctx, s, tx, decodeRecord, addRecord, "SELECT body FROM records WHERE stack = ?", stack),
			decodeRows(ctx, s, tx, decodeJSON, addIntent, "SELECT body FROM intents WHERE stack = ?", stack))
	})
	if err != nil {
		return nil, err
	}
	if err := snapshot.Check(); err != nil {
		return nil, state.Corrupt(s.path, err)
	}
	return snapshot, nil
}

func (s *Store) read(ctx context.Context, work func(*sql.Tx) error) error {
	switch {
	case s.absent:
		return nil
	case s.db == nil:
		return s.explain(s.readWithoutWriting(ctx, work))
	}
	return s.explain(transact(ctx, s.db, &sql.TxOptions{ReadOnly: true}, work))
}

func decodeRows[T any](
	ctx context.Context, s *Store, tx *sql.Tx, decode func([]byte, *T) error, use func(*T), query string, args ...any,
) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return err
		}
		item := new(T)
		if err := cmp.Or(state.CheckStamp(body), decode(body, item)); err != nil {
			return state.Corrupt(s.path, err)
		}
		use(item)
	}
	return rows.Err()
}
