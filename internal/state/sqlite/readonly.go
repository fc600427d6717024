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
	return err != nil || !info.IsDir() || writable(dir) // making the file words any other fault
}

func denied(err error) bool { return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) }

func (s *Store) refuseWrite() error {
	return fmt.Errorf("%w in %s\nnext: make that file and its folder writable, or run as their owner", state.ErrReadOnly, s.path)
}

// readUntouched reads a file that may not be written, and leaves nothing beside it.
func (s *Store) readUntouched(ctx context.Context, work func(*sql.Tx) error) error {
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
	if after, statErr := os.Stat(s.path); frozen && (statErr != nil || !after.ModTime().Equal(before.ModTime()) || after.Size() != before.Size()) {
		return fmt.Errorf("the state in %s changed while it was read\nnext: run the command again", s.path)
	}
	return err
}
