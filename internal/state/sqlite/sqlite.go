// Package sqlite keeps state in one local SQLite file, with a row for each record
// and intent. An append is one synced transaction, so its cost follows what
// changed. The lock is a file lock, which the system frees when its holder dies.
package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/purlin-iac/purlin/internal/state"
)

const tables = `
CREATE TABLE stacks  (name TEXT PRIMARY KEY, serial INTEGER NOT NULL, meta BLOB NOT NULL);
CREATE TABLE records (stack TEXT NOT NULL, key INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (stack, key));
CREATE TABLE intents (stack TEXT NOT NULL, key INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (stack, key));
CREATE TABLE notes   (id INTEGER PRIMARY KEY, stack TEXT NOT NULL, body BLOB NOT NULL);
`

// Store is a state.Store in a file.
type Store struct {
	path string
	db   *sql.DB
}

// Open opens the file at path, making it if need be.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("making the folder for state: %w", err)
	}
	// secure_delete wipes a value that was stored in clear before it became secret.
	options := url.Values{"_pragma": {"busy_timeout(30000)", "synchronous(FULL)", "fullfsync(ON)", "secure_delete(ON)"}, "_txlock": {"immediate"}}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, db: db}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(s.explain(err), db.Close())
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	if ready, err := s.ready(ctx); ready || err != nil {
		return err
	}
	// SQLite does not wait for a rival when it changes the journal mode.
	setup := flock.New(s.path + ".setup.lock")
	if err := setup.Lock(); err != nil {
		return err
	}
	defer setup.Close()
	if ready, err := s.ready(ctx); ready || err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	return s.transact(ctx, nil, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version=%d", tables, state.Format))
		return err
	})
}

// ready reports whether the file holds our tables; if not, it is empty.
func (s *Store) ready(ctx context.Context) (bool, error) {
	var format, objects int
	err := s.db.QueryRowContext(ctx, "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&format, &objects)
	switch {
	case err != nil:
		return false, err
	case format > state.Format:
		return false, &state.NewerError{Format: format}
	case format <= 0 && objects > 0:
		return false, state.Corrupt(s.path, errors.New("it is a database, but not one of Purlin's"))
	}
	return format > 0, nil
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
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return fmt.Errorf("the state in %s: %w\nnext: make room on that disk, or check it, and run the command again", s.path, err)
	}
	return fmt.Errorf("the state in %s: %w", s.path, err)
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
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
func (s *Store) Close() error { return s.db.Close() }

// Stacks implements state.Store.
func (s *Store) Stacks(ctx context.Context) ([]string, error) {
	var names []string
	err := s.read(ctx, func(tx *sql.Tx) error {
		return decodeRows(ctx, s, tx, func(name *string) { names = append(names, *name) }, "SELECT json_quote(name) FROM stacks ORDER BY name")
	})
	return names, err
}

// History implements state.Store.
func (s *Store) History(ctx context.Context, stack string) ([]state.Note, error) {
	var notes []state.Note
	err := s.read(ctx, func(tx *sql.Tx) error {
		return decodeRows(ctx, s, tx, func(n *state.Note) { notes = append(notes, *n) }, "SELECT body FROM notes WHERE stack = ? ORDER BY id", stack)
	})
	return notes, err
}

// Load implements state.Store.
func (s *Store) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	snapshot := state.NewSnapshot()
	err := s.read(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT serial FROM stacks WHERE name = ?", stack).Scan(&snapshot.Serial)
		if errors.Is(err, sql.ErrNoRows) {
			return state.ErrNoStack
		}
		return errors.Join(err,
			decodeRows(ctx, s, tx, func(m *state.Meta) { snapshot.Meta = *m }, "SELECT meta FROM stacks WHERE name = ?", stack),
			decodeRows(ctx, s, tx, func(r *state.Record) { snapshot.Records[r.Key] = r }, "SELECT body FROM records WHERE stack = ?", stack),
			decodeRows(ctx, s, tx, func(i *state.Intent) { snapshot.Intents[i.Key] = i }, "SELECT body FROM intents WHERE stack = ?", stack))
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
	return s.explain(s.transact(ctx, &sql.TxOptions{ReadOnly: true}, work))
}

func decodeRows[T any](ctx context.Context, s *Store, tx *sql.Tx, use func(*T), query string, args ...any) error {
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
		if err := json.Unmarshal(body, item); err != nil {
			return state.Corrupt(s.path, err)
		}
		use(item)
	}
	return rows.Err()
}
