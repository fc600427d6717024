package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// sandbox runs a project's private stand-ins. Each starts when a provider first needs it,
// and keeps its data for the next command.
type sandbox struct {
	ctx         context.Context // ends the wait for the lock
	site        registry.Site   // its Dir holds a folder for each stand-in
	lockTimeout time.Duration

	starting  sync.WaitGroup
	mu        sync.Mutex
	lock      *flock.Flock
	stopped   bool
	addresses map[string]func() (string, error) // by folder; each starts its stand-in once
	stoppers  []func() error
}

func newSandbox(ctx context.Context, site registry.Site, lockTimeout time.Duration) *sandbox {
	return &sandbox{ctx: ctx, site: site, lockTimeout: lockTimeout, addresses: map[string]func() (string, error){}}
}

func sandboxDir(projectDir string) string { return filepath.Join(projectDir, LocalDir, "sandbox") }

// StandInDir returns where a project's sandbox keeps the data of one package, given by its folder below gen.
func StandInDir(projectDir, folder string) string {
	return filepath.Join(sandboxDir(projectDir), folder)
}

// address returns that of a stand-in, which it starts if this is the first call for the folder.
func (s *sandbox) address(ctx context.Context, folder string, standIn registry.Sandbox) (string, error) {
	s.mu.Lock()
	if s.stopped {
		s.mu.Unlock()
		return "", context.Canceled
	}
	once := s.addresses[folder]
	if once == nil {
		once = sync.OnceValues(func() (string, error) { return s.start(ctx, folder, standIn) })
		s.addresses[folder] = once
	}
	s.starting.Add(1)
	defer s.starting.Done()
	s.mu.Unlock()
	return once()
}

func (s *sandbox) start(ctx context.Context, folder string, standIn registry.Sandbox) (string, error) {
	if err := s.own(); err != nil {
		return "", err
	}
	site := s.site
	site.Dir = filepath.Join(site.Dir, folder)
	running, err := standIn.Start(ctx, site)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stoppers = append(s.stoppers, running.Stop)
	return running.Address, nil
}

// own waits until no other command runs servers on the sandbox's data.
func (s *sandbox) own() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return context.Canceled
	}
	if s.lock != nil {
		return nil
	}
	if err := os.MkdirAll(s.site.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(s.site.Dir, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		s.site.Notice("another command is using the sandbox; waiting")
		ctx, cancel := context.WithTimeout(s.ctx, s.lockTimeout)
		defer cancel()
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return &diag.Error{Cause: fmt.Errorf("another command is using the sandbox: %w", err), Next: "wait for it, or raise --lock-timeout"}
		}
	}
	s.lock, s.stoppers = lock, append(s.stoppers, lock.Close)
	return nil
}

func (s *sandbox) stop() (err error) {
	s.mu.Lock()
	s.stopped = true
	s.mu.Unlock()
	s.starting.Wait() // so that a stand-in which is still starting is stopped too
	for _, stopper := range slices.Backward(s.stoppers) {
		err = errors.Join(err, stopper())
	}
	return err
}
