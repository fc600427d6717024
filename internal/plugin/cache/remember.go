package cache

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// clockStep is the coarsest step of a file system's clock. A file changed more recently could change again unnoticed.
const clockStep = 2 * time.Second

// Remember returns what hash returns for some files, and calls it only if one of them has been touched since the last call
// with this key. So a plan does not read a provider of 500 MB.
//
// A file counts as untouched if its device, inode, size and change time are the same. Unlike the modification time, the
// change time cannot be set back by whoever writes the file. Where the system has none, hash is always called.
func (c Cache) Remember(key string, files []string, hash func() (string, error)) (string, error) {
	return c.remember(key, files, time.Now().Add(-clockStep), hash)
}

func (c Cache) remember(key string, files []string, settledBy time.Time, hash func() (string, error)) (string, error) {
	before, ok := fingerprint(files, settledBy)
	if !ok || c == "" {
		return hash()
	}
	note := filepath.Join(c.Path("hashes"), fileFor(key))
	if text, err := os.ReadFile(note); err == nil {
		if known, found := strings.CutPrefix(string(text), before); found {
			return known, nil
		}
	}
	result, err := hash()
	if err != nil {
		return "", err
	}
	// A file that was written to meanwhile no longer has this fingerprint. A note that cannot be stored only costs time.
	if os.MkdirAll(filepath.Dir(note), 0o700) == nil {
		_ = textfile.Write(note, []byte(before+result), 0o600)
	}
	return result, nil
}

// fingerprint sums up the identity of files, with links followed. It fails if one was changed after settledBy.
func fingerprint(files []string, settledBy time.Time) (string, bool) {
	var all strings.Builder
	for _, file := range files {
		id, changed, ok := identity(file)
		if !ok || changed.After(settledBy) {
			return "", false
		}
		all.WriteString(file + "\x00" + id + "\x00")
	}
	return fileFor(all.String()) + "\n", true
}
