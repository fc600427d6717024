// Package cache keeps plugins in a folder that all of a user's runs share. An entry appears whole or not at all, whatever
// is killed and however many runs want it at once. Which hashes to trust is the caller's business.
package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Cache is the absolute path of the folder, which is made when it is first written to. Empty means that the user has none.
type Cache string

var errNone = errors.New("there is no cache folder, since the environment names no home folder")

// Default returns the folder purlin/plugins in the user's cache.
func Default() Cache {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "" // a mirror may make one needless
	}
	return Cache(filepath.Join(userCache, "purlin", "plugins"))
}

// Path returns where an entry is, or would be.
func (c Cache) Path(name string) string { return filepath.Join(string(c), name) }

// Lock waits until no other run holds the key.
func (c Cache) Lock(ctx context.Context, key string) (unlock func(), err error) {
	if c == "" {
		return nil, errNone
	}
	if err := os.MkdirAll(c.Path("locks"), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.Path("locks"), fileFor(key)))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // the lock ends with the process at the latest
}

// Fill makes sure that an entry, a file or a folder, passes check. If it is missing or damaged, create makes a new one at
// the path that it is given, and that takes the entry's place once it passes.
func (c Cache) Fill(ctx context.Context, name string, check, create func(path string) error) error {
	if c == "" {
		return errNone
	}
	entry := c.Path(name)
	if check(entry) == nil {
		return nil
	}
	unlock, err := c.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	if check(entry) == nil {
		return nil // another run made it meanwhile
	}
	partial := entry + ".partial"
	if err := os.RemoveAll(partial); err != nil { // left by a run that was killed
		return err
	}
	defer os.RemoveAll(partial)
	if err := create(partial); err != nil {
		return err
	}
	if err := check(partial); err != nil {
		return err
	}
	if err := os.RemoveAll(entry); err != nil {
		return err
	}
	return os.Rename(partial, entry)
}

func fileFor(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }
