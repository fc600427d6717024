// Package postgres keeps the state of many projects in one PostgreSQL database, with
// a row for each record and intent. An append is one statement, committed
// synchronously, so its cost follows what changed. The lock is an advisory lock on the
// connection that also carries the writes: a run that has lost it cannot write. No
// error holds the URL's password.
package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin-iac/purlin/internal/state"
)

// Store is a state.Store for one project in a database.
type Store struct {
	address
	project string
	// made is set once the tables have been seen.
	made atomic.Bool
	pool pool
}

// Open connects to the database at a postgres:// URL, and writes nothing. Tables that
// are foreign or of a newer format are refused and left as they are.
func Open(ctx context.Context, url, project string) (*Store, error) {
	address, err := parse(url)
	if err != nil {
		return nil, err
	}
	s := &Store{address: address, project: project, pool: pool{config: address.config}}
	err = s.pool.borrow(ctx, func(conn *pgconn.PgConn) (kept bool, err error) {
		_, err = s.recognize(ctx, conn)
		return false, err
	})
	if err != nil {
		return nil, s.explain(err)
	}
	return s, nil
}

// Close implements state.Store. A lock has its own connection, which Unlock ends.
func (s *Store) Close() error {
	s.pool.close()
	return nil
}

// Stacks implements state.Store.
func (s *Store) Stacks(ctx context.Context) ([]string, error) {
	rows, err := s.read(ctx, `SELECT name FROM purlin.stacks WHERE project = $1 ORDER BY name COLLATE "C"`, text(s.project))
	var names []string
	for _, row := range rows {
		names = append(names, string(row[0]))
	}
	return names, err
}

// History implements state.Store.
func (s *Store) History(ctx context.Context, stack string) ([]state.Note, error) {
	rows, err := s.read(ctx, `SELECT body FROM purlin.notes
		WHERE stack = (SELECT id FROM purlin.stacks WHERE project = $1 AND name = $2) ORDER BY serial, position`, text(s.project), text(stack))
	if err != nil {
		return nil, err
	}
	notes := make([]state.Note, len(rows))
	for i, row := range rows {
		if err := json.Unmarshal(row[0], &notes[i]); err != nil {
			return nil, state.Corrupt(s.where, fmt.Errorf("stack %q, table notes: %w", stack, err))
		}
	}
	return notes, nil
}

// One statement sees one moment of the database.
const selectStack = `
WITH stack AS (SELECT id, serial, meta FROM purlin.stacks WHERE project = $1 AND name = $2)
SELECT 'stacks', serial::text, meta FROM stack
UNION ALL SELECT 'records', key::text, body FROM purlin.records WHERE stack = (SELECT id FROM stack)
UNION ALL SELECT 'intents', key::text, body FROM purlin.intents WHERE stack = (SELECT id FROM stack)`

// Load implements state.Store.
func (s *Store) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	rows, err := s.read(ctx, selectStack, text(s.project), text(stack))
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, state.ErrNoStack
	}
	snapshot := state.NewSnapshot()
	for _, row := range rows {
		if err := decode(snapshot, string(row[0]), string(row[1]), row[2]); err != nil {
			return nil, state.Corrupt(s.where, fmt.Errorf("stack %q, table %s, row %s: %w", stack, row[0], row[1], err))
		}
	}
	if err := snapshot.Check(); err != nil {
		return nil, state.Corrupt(s.where, err)
	}
	return snapshot, nil
}

// decode adds a row of selectStack to a snapshot.
func decode(snapshot *state.Snapshot, table, number string, body []byte) error {
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return err
	}
	if err := state.CheckStamp(body); err != nil {
		return err
	}
	var key state.Key
	switch table {
	case "stacks":
		snapshot.Serial = n
		return json.Unmarshal(body, &snapshot.Meta)
	case "records":
		record := new(state.Record)
		err = json.Unmarshal(body, record)
		key, snapshot.Records[record.Key] = record.Key, record
	default:
		intent := new(state.Intent)
		err = json.Unmarshal(body, intent)
		key, snapshot.Intents[intent.Key] = intent.Key, intent
	}
	if err == nil && key != state.Key(n) {
		return fmt.Errorf("it holds key %d", key)
	}
	return err
}

// read returns no rows if the tables are not made yet.
func (s *Store) read(ctx context.Context, sql string, args ...argument) (rows []row, err error) {
	err = s.pool.borrow(ctx, func(conn *pgconn.PgConn) (kept bool, err error) {
		made, err := s.recognize(ctx, conn)
		if made && err == nil {
			rows, err = query(ctx, conn, sql, args...)
		}
		return false, err
	})
	return rows, s.explain(err)
}
