package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin-iac/purlin/internal/state"
)

type writer struct {
	store *Store
	stack string

	mu        sync.Mutex // shared with the heartbeat
	conn      *pgconn.PgConn
	heartbeat *time.Timer
	serial    int64 // zero while the stack does not exist
	ended     error // why no more can be written
}

// appendEntries returns a row if it wrote. It writes nothing unless the serial and the session
// are still those of the lock, and the format is one that we know. It raises the format
// to what the entries need. Being prepared, it travels as
// one large message, during which the server's idle timeout keeps running. Rows to delete
// are looked up one by one: given a list of keys, the planner may read the whole stack.
const appendEntries = `
WITH stack AS (
	INSERT INTO purlin.stacks AS old (project, name, serial, meta) SELECT $1::text, $2::text, $3::bigint, coalesce($4::bytea, '')
	WHERE $5::bigint = coalesce((SELECT serial FROM purlin.stacks WHERE project = $1 AND name = $2), 0)
		AND $6::integer >= (SELECT max(version) FROM purlin.format) AND $7::integer = pg_backend_pid()
	ON CONFLICT (project, name) DO UPDATE SET serial = excluded.serial, meta = coalesce($4, old.meta) RETURNING id
), raised AS (
	UPDATE purlin.format SET version = $15::integer WHERE version < $15::integer AND EXISTS (SELECT FROM stack)
), removed AS (
	DELETE FROM purlin.records WHERE ctid = ANY (ARRAY (
		SELECT (SELECT ctid FROM purlin.records WHERE stack = id AND key = wanted) FROM stack, unnest($8::bigint[]) AS wanted))
), put AS (
	INSERT INTO purlin.records (stack, key, body) SELECT id, key, body FROM stack, unnest($9::bigint[], $10::bytea[]) AS new (key, body)
	ON CONFLICT (stack, key) DO UPDATE SET body = excluded.body
), closed AS (
	DELETE FROM purlin.intents WHERE ctid = ANY (ARRAY (
		SELECT (SELECT ctid FROM purlin.intents WHERE stack = id AND key = wanted) FROM stack, unnest($11::bigint[]) AS wanted))
), opened AS (
	INSERT INTO purlin.intents (stack, key, body) SELECT id, key, body FROM stack, unnest($12::bigint[], $13::bytea[]) AS new (key, body)
	ON CONFLICT (stack, key) DO UPDATE SET body = excluded.body
), noted AS (
	INSERT INTO purlin.notes (stack, serial, position, body)
	SELECT id, $3, position, body FROM stack, unnest($14::bytea[]) WITH ORDINALITY AS new (body, position)
)
SELECT FROM stack`

const appendName = "append"

// begin makes w the writer of a connection that has just taken the lock.
func (w *writer) begin(ctx context.Context, conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	rows, err := query(ctx, conn, "SELECT coalesce(max(serial), 0)::text FROM purlin.stacks WHERE project = $1 AND name = $2",
		w.arguments()...)
	if err != nil {
		return err
	}
	if w.serial, err = strconv.ParseInt(string(rows[0][0]), 10, 64); err != nil {
		return state.Corrupt(w.store.where, err)
	}
	if _, err := conn.Prepare(ctx, appendName, appendEntries, nil); err != nil {
		return &statementError{err}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.conn, w.heartbeat = conn, time.AfterFunc(w.store.lease/4, w.beat)
	return nil
}

// arguments puts the project and the stack first.
func (w *writer) arguments(more ...argument) []argument {
	return append([]argument{text(w.store.project), text(w.stack)}, more...)
}

func (w *writer) Append(ctx context.Context, entries ...state.Entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(entries) == 0 {
		return w.ended
	}
	delta, err := state.Fold(entries) // a statement may touch a row only once
	if err != nil {
		return err
	}
	if w.serial == 0 && delta.Meta == nil {
		return fmt.Errorf("writing to stack %q: %w", w.stack, state.ErrNoStack)
	}
	serial := delta.After(w.serial)
	args := w.arguments(number(serial), bytea(state.Stamp(delta.Meta)), number(w.serial), number(state.Format), number(int64(w.conn.PID())))
	args = append(args, tableArguments(delta.Records)...)
	args = append(args, tableArguments(delta.Intents)...)
	args = append(args, array(byteaType, delta.Notes), number(int64(delta.Format)))
	values, formats := split(args)
	return w.write(func() error {
		ctx, cancel := context.WithTimeout(ctx, statementTimeout)
		defer cancel()
		tag, err := w.conn.ExecPrepared(ctx, appendName, values, formats, nil).Close()
		if err != nil {
			return &statementError{err}
		}
		if tag.RowsAffected() == 0 {
			hangUp(w.conn)
			return errors.New("the stack, the format or the session changed under it")
		}
		w.serial = serial
		return nil
	})
}

// tableArguments returns the keys to delete, the keys to write, and the bodies of those.
func tableArguments(table state.Table) []argument {
	var deleted, written, contents [][]byte
	for key, body := range table {
		encoded := binary.BigEndian.AppendUint64(nil, uint64(key))
		if body == nil {
			deleted = append(deleted, encoded)
		} else {
			written = append(written, encoded)
			contents = append(contents, state.Stamp(body))
		}
	}
	return []argument{array(bigintType, deleted), array(bigintType, written), array(byteaType, contents)}
}

func (w *writer) Drop(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.write(func() error {
		if _, err := w.store.recognize(ctx, w.conn); err != nil {
			return err
		}
		_, err := query(ctx, w.conn, "DELETE FROM purlin.stacks WHERE project = $1 AND name = $2", w.arguments()...)
		if err == nil {
			w.serial = 0
		}
		return err
	})
}
