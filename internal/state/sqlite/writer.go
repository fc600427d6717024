package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/state"
)

type writer struct {
	store *Store
	stack string
	lock  *flock.Flock
	// statements last as long as the lock, since preparing one costs more than running it.
	statements map[string]*sql.Stmt
	// pinned is set by the first write. While it is open, SQLite makes no checkpoint of its own.
	pinned *sql.Conn
	// format is the least that the file is known to have.
	format int
	body   []byte // room that each row's body reuses
}

// TryLock implements state.Store.
func (s *Store) TryLock(_ context.Context, stack string, holder state.Holder) (state.Writer, error) {
	if err := state.CheckName(stack); err != nil {
		return nil, err
	}
	if s.db == nil {
		return nil, s.refuseWrite()
	}
	lock := flock.New(s.path + "." + stack + ".lock")
	locked, err := lock.TryLock()
	if denied(err) {
		return nil, fmt.Errorf("locking stack %q: %w: %w", stack, err, s.refuseWrite())
	}
	if err != nil {
		return nil, fmt.Errorf("locking stack %q: %w", stack, err)
	}
	// The holder's name is a courtesy, so failing to write or read it is no error.
	// It has a file of its own because Windows forbids reading a locked one.
	holderFile := s.path + "." + stack + ".holder"
	if !locked {
		refusal := &state.LockedError{Stack: stack}
		if data, err := os.ReadFile(holderFile); err == nil {
			_ = json.Unmarshal(data, &refusal.Holder)
		}
		return nil, refusal
	}
	if data, err := json.Marshal(holder); err == nil {
		_ = os.WriteFile(holderFile, data, 0o600)
	}
	return &writer{store: s, stack: stack, lock: lock, statements: map[string]*sql.Stmt{}}, nil
}

func (w *writer) Unlock() error {
	for _, statement := range w.statements {
		_ = statement.Close() // it has nothing left to write
	}
	if w.pinned != nil {
		_ = w.pinned.Close() // it goes back to the pool
	}
	return w.lock.Unlock()
}

func (w *writer) Drop(ctx context.Context) error {
	return w.write(ctx, state.FirstFormat, func(b *batch) {
		b.exec("DELETE FROM stacks WHERE name = ?")
		for _, table := range []string{"records", "intents", "notes"} {
			b.exec("DELETE FROM " + table + " WHERE stack = ?")
		}
	})
}

func (w *writer) Append(ctx context.Context, entries ...state.Entry) error {
	for _, entry := range entries {
		if err := entry.Storable(); err != nil {
			return err
		}
	}
	if len(entries) == 0 {
		return w.checkLocked()
	}
	return w.write(ctx, state.FormatFor(entries), func(b *batch) {
		var floor int64 // where the entries would take the serial of a new stack
		for _, entry := range entries {
			b.apply(entry)
			floor = entry.After(floor)
		}
		const raiseSerial = "INSERT OR REPLACE INTO stacks SELECT name, max(serial + ?2, ?3), meta FROM stacks WHERE name = ?1"
		if b.exec(raiseSerial, len(entries), floor) == 0 && b.err == nil {
			b.err = fmt.Errorf("writing to stack %q: %w", w.stack, state.ErrNoStack)
		}
	})
}

func (w *writer) checkLocked() error {
	if !w.lock.Locked() {
		return fmt.Errorf("refusing to write to stack %q without its lock; this is a bug in Purlin", w.stack)
	}
	return nil
}

// write runs work in one transaction, which also gives the file the format that work needs.
func (w *writer) write(ctx context.Context, format int, work func(*batch)) error {
	if err := w.checkLocked(); err != nil {
		return err
	}
	if err := w.checkpointIfDue(ctx); err != nil {
		return w.store.explain(err)
	}
	err := transact(ctx, w.store.db, nil, func(tx *sql.Tx) error {
		if w.format < format {
			if err := raiseFormat(ctx, tx, format); err != nil {
				return err
			}
		}
		b := &batch{writer: w, ctx: ctx, tx: tx, bound: map[string]*sql.Stmt{}}
		work(b)
		return b.err
	})
	if err == nil {
		w.format = max(w.format, format)
	}
	return w.store.explain(err)
}

// checkpointIfDue makes a checkpoint before the first write, and whenever the log has grown long.
func (w *writer) checkpointIfDue(ctx context.Context) error {
	if w.pinned != nil {
		if size(w.store.path+"-wal") <= logLimit {
			return nil
		}
		return w.store.checkpoint(ctx, w.pinned, false)
	}
	conn, err := w.store.db.Conn(ctx)
	if err != nil {
		return err
	}
	if err := w.store.checkpoint(ctx, conn, true); err != nil {
		return errors.Join(err, conn.Close())
	}
	w.pinned = conn
	return nil
}

// raiseFormat looks at the format anew, since a run may have waited long for its lock.
func raiseFormat(ctx context.Context, tx *sql.Tx, needed int) error {
	var format int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	if format > state.Format {
		return &state.NewerError{Format: format}
	}
	if format >= needed {
		return nil
	}
	_, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version=%d", stopFirstFormat, needed))
	return err
}
