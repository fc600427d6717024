package program

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Binary is a built program. It stays as it was built, whatever other commands build
// in the same project, so the plan and the apply run the same code.
type Binary struct {
	dir  string
	path string
	held *flock.Flock // keeps other commands from clearing path away
}

// Path returns where the binary lies until it is closed.
func (b *Binary) Path() string { return b.path }

// Close removes the binary. If nobody calls it, a build by a later command does.
func (b *Binary) Close() error {
	return errors.Join(b.held.Close(), os.RemoveAll(filepath.Dir(b.path)))
}

const heldPrefix = "run-"

// hold gives the latest binary a second name. Go replaces its output and never
// rewrites it, so that name keeps today's contents.
func hold(dir, latest string) (*Binary, error) {
	folder, err := os.MkdirTemp(filepath.Dir(latest), heldPrefix)
	if err != nil {
		return nil, err
	}
	b := &Binary{dir: dir, path: filepath.Join(folder, executable()), held: flock.New(filepath.Join(folder, "lock"))}
	err = b.held.Lock()
	if err == nil {
		err = linkOrCopy(latest, b.path)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o700)
}

// clearUnheld removes the binaries of commands that have ended.
func clearUnheld(bin string) {
	entries, _ := os.ReadDir(bin)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), heldPrefix) {
			continue
		}
		folder := filepath.Join(bin, entry.Name())
		lock := flock.New(filepath.Join(folder, "lock"))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(folder)
		}
	}
}
