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
	"syscall"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// writable reports whether this process may change a file or a folder. It opens
// nothing, since closing a file would drop the locks that SQLite holds on it.
func writable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o222 != 0 && mayWrite(path)
}

// canMake reports whether the nearest folder above path that exists is not closed to writes.
func canMake(path string) bool {
	dir := filepath.Dir(path)
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) && dir != path {
		return canMake(dir)
	}
	return err != nil || !info.IsDir() || writable(dir) // any other fault is reported when the file is made
}

func denied(err error) bool { return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) }

func (s *Store) refuseWrite() error {
	return &diag.Error{
		Cause: fmt.Errorf("%w in %s", state.ErrReadOnly, s.path),
		Next:  "make that file and its folder writable, or run as their owner",
	}
}

// readWithoutWriting reads a file that may not be written, and leaves nothing beside it.
func (s *Store) readWithoutWriting(ctx context.Context, work func(*sql.Tx) error) error {
	before, err := os.Stat(s.path)
	if err != nil {
		return err
	}
	// SQLite would make a log even to read, unless it is told that the file never changes.
	options := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(30000)"}}
	frozen := size(s.path+"-wal") == 0
	if frozen {
		options.Set("immutable", "1")
	}
	db, err := dial(s.path, options)
	if err != nil {
		return err
	}
	err = errors.Join(transact(ctx, db, &sql.TxOptions{ReadOnly: true}, work), db.Close())
	if frozen && hasChanged(s.path, before) {
		return &diag.Error{Cause: fmt.Errorf("the state in %s changed while it was read", s.path), Next: "run the command again"}
	}
	return err
}

func hasChanged(path string, before fs.FileInfo) bool {
	after, err := os.Stat(path)
	if err != nil {
		return true
	}
	return !after.ModTime().Equal(before.ModTime()) || after.Size() != before.Size()
}
