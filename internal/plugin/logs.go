package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/diag"
)

// logs knows where this machine's logs are, and which of them a run has a use for.
type logs struct {
	// folders are in order of preference.
	folders []string
	// own names the log of this run's keeper. It is empty if the run only reads.
	own string

	mu        sync.Mutex
	ownNeeded bool
	// consulted holds the paths of earlier runs' logs, by name.
	consulted map[string]string
}

func newLogs(folder string) *logs {
	l := &logs{consulted: map[string]string{}}
	if folder != "" {
		l.folders = []string{folder}
		return l
	}
	if cache, err := os.UserCacheDir(); err == nil {
		l.folders = []string{filepath.Join(cache, "purlin", "replies")}
	}
	// A container may have no home, or one that cannot be written.
	l.folders = append(l.folders, filepath.Join(os.TempDir(), "purlin-replies-"+strconv.Itoa(os.Getuid())))
	return l
}

// reserve returns the path for this run's own log.
func (l *logs) reserve() (string, error) {
	var problems []error
	for _, folder := range l.folders {
		// Chmod fails on a folder that is somebody else's, or on a disk that is read-only.
		err := errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700))
		if err == nil {
			sweep(folder)
			l.own = uuid.NewString()
			return filepath.Join(folder, l.own), nil
		}
		problems = append(problems, err)
	}
	return "", &diag.Error{
		Cause: fmt.Errorf("there is nowhere to store a provider's replies: %w", errors.Join(problems...)),
		Next:  "make your cache folder or the folder for temporary files writable",
	}
}

// sweep removes the logs that no run has come for. What it cannot remove is left for the next time.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if uuid.Validate(strings.TrimSuffix(entry.Name(), lockSuffix)) != nil {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > logLifetime {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// open returns the log with a name, or nil if this machine has none.
func (l *logs) open(name string) (*os.File, error) {
	for _, folder := range l.folders {
		path := filepath.Join(folder, name)
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			continue
		}
		if err == nil && name != l.own {
			l.mu.Lock()
			l.consulted[name] = path
			l.mu.Unlock()
		}
		return file, err
	}
	return nil, nil
}

// useOwn returns the name of this run's log, which must now be kept.
func (l *logs) useOwn() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ownNeeded = true
	return l.own
}

func (l *logs) ownIsSpent() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.ownNeeded
}

// keepOnly gives up each log that this run has written or read, unless it is named.
func (l *logs) keepOnly(needed map[string]bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ownNeeded = needed[l.own]
	for name, path := range l.consulted {
		if !needed[name] {
			_ = os.Remove(path) // or else it goes with age
			_ = os.Remove(path + lockSuffix)
		}
	}
}
