package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// A commit goes to the log, state.db-wal, and reaches the main file only at a checkpoint. So
// the main file alone may be an earlier state that looks sound. To make that show, it carries a mark:
//
//  1. Before its first write, a writer commits the mark, makes a checkpoint, and commits the
//     mark's removal. The main file now has the mark, and only the log takes it away.
//  2. Each later checkpoint is made in the same way. SQLite's automatic ones are turned off.
//  3. When the last connection closes, SQLite copies the whole log, and with it the removal.
//     That holds after a crash too, whichever program opens the file next.
//
// Whoever sees the mark and no log has therefore lost the log. The mark is the header's
// application id, which format 1 left at zero.
const (
	needsLog = 0x504c4f47 // "PLOG"
	// logLimit is the size of the log at which a checkpoint is due, as in SQLite's default.
	logLimit = 4 << 20
)

// ErrLostLog is wrapped by the error for a file that was parted from its log.
var ErrLostLog = errors.New("its latest changes are in a log that is not here")

func (s *Store) lostLog() error {
	log := filepath.Base(s.path) + "-wal"
	return &diag.Error{
		Cause: fmt.Errorf("the state in %s is incomplete, and was left untouched: "+
			"it was copied during a run or after a crash, and %w", s.path, ErrLostLog),
		Next: fmt.Sprintf("put %s beside it, from where the file came. "+
			"If that is lost, `purlin state export --force FILE` gives the earlier state of a stack: "+
			"move the file aside, run `purlin state import FILE`, and adopt what was made since with `purlin import` before any `up`", log),
	}
}

// withSetupLock keeps other processes from the mark while work runs.
func (s *Store) withSetupLock(work func() error) error {
	lock := flock.New(s.path + "-setup.lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func setMark(ctx context.Context, conn *sql.Conn, mark int) error {
	_, err := conn.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id=%d", mark))
	return err
}

// checkpoint copies the log into the main file, and leaves the mark there. With wait, it
// waits for readers, and fails if they keep the mark from the file.
func (s *Store) checkpoint(ctx context.Context, conn *sql.Conn, wait bool) error {
	ctx = context.WithoutCancel(ctx) // the mark must not stay in the log
	return s.withSetupLock(func() error {
		if err := setMark(ctx, conn, needsLog); err != nil {
			return err
		}
		mode := "PASSIVE"
		if wait {
			mode = "FULL"
		}
		var busy, logged, copied int
		err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint("+mode+")").Scan(&busy, &logged, &copied)
		if err == nil && wait && busy != 0 {
			err = &diag.Error{
				Cause: fmt.Errorf("another program keeps reading the state in %s", s.path),
				Next:  "close it, and run the command again",
			}
		}
		return errors.Join(err, setMark(ctx, conn, 0))
	})
}

// checkMarked is for a file that shows the mark. Beside its log, that means that a writer is
// in the middle of a checkpoint, or was killed there, and nothing is missing.
func (s *Store) checkMarked(ctx context.Context) error {
	if size(s.path+"-wal") == 0 {
		return s.lostLog()
	}
	if s.db == nil {
		return nil
	}
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Closing the file ends the log, so a mark that stayed would then look like its loss.
	return s.explain(s.withSetupLock(func() error { return setMark(ctx, conn, 0) }))
}

// Salvage returns a stack as a file that has lost its log has it, which may be out of date.
func Salvage(ctx context.Context, path, stack string) (*state.Snapshot, error) {
	return (&Store{path: path}).Load(ctx, stack)
}
