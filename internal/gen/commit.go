package gen

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/textfile"
)

type file struct {
	name string // below the gen folder, with slashes
	data []byte
}

// lock makes Adds to one project take turns. The lock lies outside the project,
// so that an Add which fails leaves nothing there. Projects share a few lock
// files, so that these do not pile up.
func lock(ctx context.Context, project string) (unlock func(), err error) {
	absolute, err := filepath.Abs(project)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return nil, err
	}
	id := sha256.Sum256([]byte(absolute))
	turn := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("purlin-add-%d-%02x.lock", os.Getuid(), id[0])))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another `purlin add`: %w", err)
	}
	return func() { _ = turn.Close() }, nil
}

// undoLog holds what takes back each change to the folder, oldest first.
type undoLog []func() error

func (log undoLog) undo() (err error) {
	for _, step := range slices.Backward(log) {
		err = errors.Join(err, step())
	}
	return err
}

// commit writes the files that differ, and logs how to put them back.
func commit(project string, files []file, undo *undoLog) error {
	for _, f := range files {
		target := filepath.Join(project, Folder, filepath.FromSlash(f.name))
		old, err := os.ReadFile(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if err := makeFolders(filepath.Dir(target), undo); err != nil {
				return err
			}
			if err := textfile.Write(target, f.data, 0o644); err != nil {
				return err
			}
			*undo = append(*undo, func() error { return os.Remove(target) })
		case err != nil:
			return err
		case bytes.Equal(textfile.UnixLines(old), f.data):
		case path.Ext(f.name) == ".go" && !bytes.HasPrefix(old, []byte(codegen.Header)):
			return &diag.Error{
				Source: target,
				Cause:  errors.New("this file is in the way, and Purlin did not write it"),
				Next:   "give it another name",
			}
		default:
			if err := textfile.Write(target, f.data, 0o644); err != nil {
				return err
			}
			*undo = append(*undo, func() error { return textfile.Write(target, old, 0o644) })
		}
	}
	return nil
}

func makeFolders(dir string, undo *undoLog) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeFolders(filepath.Dir(dir), undo); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	*undo = append(*undo, func() error { return os.Remove(dir) })
	return nil
}
