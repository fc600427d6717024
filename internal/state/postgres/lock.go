package postgres

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// takeLock returns rows if it took the lock. Being an insert, it fails for a role that
// cannot write before it locks anything. With the lock, the session:
//   - ends when its client has been silent, or deaf, for the lease;
//   - waits for the disk at each commit, keeping any stronger setting;
//   - plans an append once, and by index, though the tables may then be empty.
const takeLock = `
WITH held AS (
	INSERT INTO purlin.holders (project, name, body) SELECT $1, $2, $3 WHERE pg_try_advisory_lock($4::bigint)
	ON CONFLICT (project, name) DO UPDATE SET body = excluded.body RETURNING 1)
SELECT set_config(name, setting, false) FROM held, (VALUES
	('idle_session_timeout', $5::text), ('tcp_user_timeout', $5::text),
	('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on')),
	('default_transaction_isolation', 'read committed'),
	('plan_cache_mode', 'force_generic_plan'), ('enable_seqscan', 'off'), ('jit', 'off')
) AS settings (name, setting)`

// TryLock implements state.Store.
func (s *Store) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	if err := state.CheckName(stack); err != nil {
		return nil, err
	}
	name, err := json.Marshal(holder)
	if err != nil {
		return nil, err
	}
	w := &writer{store: s, stack: stack}
	refusal := &state.LockedError{Stack: stack}
	err = s.pool.borrow(ctx, func(conn *pgconn.PgConn) (kept bool, err error) {
		if err := s.checkSession(ctx, conn); err != nil {
			return false, err
		}
		if err := s.prepare(ctx, conn); err != nil {
			return false, err
		}
		rows, err := query(ctx, conn, takeLock, w.arguments(bytea(name), w.lockKey(), number(s.lease.Milliseconds()))...)
		if err != nil {
			return false, err
		}
		if len(rows) > 0 {
			if err = w.begin(ctx, conn); err != nil {
				w.release(conn)
			}
			return true, err
		}
		rows, err = query(ctx, conn, "SELECT body FROM purlin.holders WHERE project = $1 AND name = $2", w.arguments()...)
		if len(rows) > 0 {
			_ = json.Unmarshal(rows[0][0], &refusal.Holder) // the name is a courtesy
		}
		return false, err
	})
	switch {
	case err != nil:
		return nil, s.explainWrite(err)
	case w.conn == nil:
		return nil, refusal
	}
	return w, nil
}

// checkSession fails unless a lock can be trusted to end with this connection. A connection
// pooler is detected by the process id that it reports at sign-in, which is not the server's.
func (s *Store) checkSession(ctx context.Context, conn *pgconn.PgConn) error {
	rows, err := query(ctx, conn, "SELECT pg_backend_pid()::text, current_setting('idle_session_timeout', true)")
	switch {
	case err != nil:
		return err
	case string(rows[0][0]) != strconv.FormatUint(uint64(conn.PID()), 10):
		return &diag.Error{
			Cause: fmt.Errorf("%s: %w: it leads to a connection pooler, behind which a lock could outlive its run or be shared with another",
				s.where, state.ErrReadOnly),
			Next: "give the address of the PostgreSQL server itself",
		}
	case rows[0][1] == nil:
		return &diag.Error{
			Cause: fmt.Errorf("the server at %s is too old to free the lock of a run that has gone silent", s.where),
			Next:  "use PostgreSQL 14 or later",
		}
	}
	return nil
}

// lockKey is the same in every release. Two stacks whose keys collide only take turns.
func (w *writer) lockKey() argument {
	sum := sha256.Sum256([]byte("purlin\x00" + w.store.project + "\x00" + w.stack))
	return number(int64(binary.BigEndian.Uint64(sum[:])))
}

// beat keeps the session from going idle, until the lock is given up or lost.
func (w *writer) beat() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended == nil && w.confirm() == nil {
		w.heartbeat.Reset(w.store.lease / 4)
	}
}

// confirm fails if the session, and so the lock, is gone.
func (w *writer) confirm() error {
	ctx, cancel := context.WithTimeout(context.Background(), max(w.store.lease, defaultLease))
	defer cancel()
	if err := w.conn.Ping(ctx); err != nil {
		return w.lose(err)
	}
	return nil
}

// lose ends the writer for good: another run may hold the lock by the time of any new
// connection.
func (w *writer) lose(cause error) error {
	hangUp(w.conn)
	w.ended = &diag.Error{Cause: fmt.Errorf("lost the lock on stack %q in %s: %w", w.stack, w.store.where, cause), Next: checkAndRetry}
	return w.ended
}

func (w *writer) Unlock() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heartbeat.Stop()
	if w.ended == nil {
		w.release(w.conn)
		w.ended = fmt.Errorf("refusing to write to stack %q without its lock; this is a bug in Purlin", w.stack)
	}
	return nil
}

// release frees the lock before it returns, which hanging up alone would not. If that
// fails the lock is gone already, or goes within the lease.
func (w *writer) release(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_, _ = query(ctx, conn, `WITH gone AS (DELETE FROM purlin.holders WHERE project = $1 AND name = $2 RETURNING 1)
		SELECT pg_advisory_unlock($3::bigint)::text FROM (SELECT count(*) FROM gone) AS first`, w.arguments(w.lockKey())...)
	hangUp(conn)
}

// write runs a statement on the lock's connection.
func (w *writer) write(run func() error) error {
	if w.ended != nil {
		return w.ended
	}
	sent := time.Now()
	err := run()
	switch {
	case err != nil && w.conn.IsClosed():
		return w.lose(err)
	case err != nil:
		return w.store.explainWrite(err)
	case max(time.Since(sent), time.Since(sent.Round(0))) > w.store.lease/2:
		// The reply may have waited while this process was paused, or its machine asleep,
		// which only the wall clock shows. The caller starts a step on success, so the lock must still hold.
		return w.confirm()
	}
	return nil
}
