package workspace

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/schema"
)

// sandbox is a project's private Google and cluster. Each server starts when a
// provider first needs it, and keeps its data for the next command.
type sandbox struct {
	workspace *Workspace
	ctx       context.Context
	dir       string

	mu       sync.Mutex
	lock     *flock.Flock
	stopped  bool
	stoppers []func() error

	clusterMu  sync.Mutex
	cluster    *controlplane.Cluster
	clusterErr error
}

// SandboxGoogleDir returns where the emulator of a project's sandbox keeps its data.
func SandboxGoogleDir(projectDir string) string {
	return filepath.Join(projectDir, LocalDir, "sandbox", "google")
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
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		s.workspace.options.Notice("another command is using the sandbox; waiting")
		ctx, cancel := context.WithTimeout(s.ctx, s.workspace.Stack.LockTimeout)
		defer cancel()
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return fmt.Errorf("another command is using the sandbox: %w\nnext: wait for it, or raise --lock-timeout", err)
		}
	}
	s.lock, s.stoppers = lock, append(s.stoppers, lock.Close)
	return nil
}

func (s *sandbox) onStop(stopper func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stoppers = append(s.stoppers, stopper)
}

func (s *sandbox) googleEndpoint(schemas schema.Source) (string, error) {
	if err := s.own(); err != nil {
		return "", err
	}
	url, stop, err := ServeEmulator(emulator.Options{DataDir: SandboxGoogleDir(s.workspace.Project.Dir), Schemas: schemas})
	if err != nil {
		return "", fmt.Errorf("starting the sandbox's emulator: %w", err)
	}
	s.onStop(stop)
	return url, nil
}

// ServeEmulator runs an emulator on a free loopback port until stop is called.
func ServeEmulator(options emulator.Options) (url string, stop func() error, err error) {
	google, err := emulator.New(options)
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, errors.Join(err, google.Close())
	}
	server := &http.Server{Handler: google, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // should it fail, the provider's calls say so
	return "http://" + listener.Addr().String(), func() error { return errors.Join(server.Close(), google.Close()) }, nil
}

func (s *sandbox) kubeconfig(ctx context.Context) ([]byte, error) {
	s.clusterMu.Lock()
	defer s.clusterMu.Unlock()
	if s.cluster == nil && s.clusterErr == nil {
		s.cluster, s.clusterErr = s.startCluster(ctx)
	}
	if s.clusterErr != nil {
		return nil, s.clusterErr
	}
	return s.cluster.Kubeconfig(), nil
}

func (s *sandbox) startCluster(ctx context.Context) (*controlplane.Cluster, error) {
	if err := s.own(); err != nil {
		return nil, err
	}
	options := s.workspace.options
	cluster, err := controlplane.Start(ctx, controlplane.Options{Dir: filepath.Join(s.dir, "kubernetes"), Getenv: options.Getenv, Progress: options.Notice})
	if err == nil {
		s.onStop(cluster.Stop)
	}
	return cluster, err
}

func (s *sandbox) stop() error {
	s.clusterMu.Lock() // a start that is under way must end first
	defer s.clusterMu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	var err error
	for _, stopper := range slices.Backward(s.stoppers) {
		err = errors.Join(err, stopper())
	}
	return err
}
