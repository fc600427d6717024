// Package controlplane runs a real Kubernetes control plane for the sandbox and
// for tests: etcd, kube-apiserver and kube-controller-manager. The servers listen
// on free loopback ports only and die with the process that started them, however
// that ends. There is no scheduler and no kubelet, so no Pod ever runs.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Options say where a cluster keeps its data and what it runs.
type Options struct {
	// Dir holds the data, and with it the cluster's identity, across starts. One
	// cluster at a time runs on it. If it is empty, Stop discards the data.
	Dir string
	// Binaries are the programs to run. Locate finds them if they are not given.
	Binaries Binaries
	// Getenv stands in for os.Getenv when locating them.
	Getenv func(string) string
	// Progress, if set, is told of anything that takes time.
	Progress func(string)
	// NoWebhooks makes the API server store admission webhooks and never call them.
	NoWebhooks bool
}

// Cluster is a running control plane.
type Cluster struct {
	dir        string
	temporary  bool
	noWebhooks bool
	lock       *flock.Flock
	keys       credentials
	url        string
	client     *http.Client
	servers    []*server
	stop       sync.Once
	stopErr    error
}

// startAttempts allows for a port taken between choosing and binding it, and for
// the servers of a killed run that have yet to let go of the data.
const startAttempts = 3

// Start returns once the API server is ready. The context bounds only the start.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	if opts.Progress == nil {
		opts.Progress = func(string) {}
	}
	var err error
	if opts.Binaries == (Binaries{}) {
		if opts.Binaries, err = Locate(ctx, LocateOptions{Getenv: opts.Getenv, Progress: opts.Progress}); err != nil {
			return nil, err
		}
	}
	c := &Cluster{temporary: opts.Dir == "", noWebhooks: opts.NoWebhooks}
	if err = c.open(ctx, opts); err == nil {
		err = c.start(ctx, opts)
	}
	if err != nil {
		return nil, fmt.Errorf("the local Kubernetes control plane did not start: %w", errors.Join(err, c.Stop()))
	}
	return c, nil
}

// open claims the data folder and writes the credentials.
func (c *Cluster) open(ctx context.Context, opts Options) (err error) {
	if c.temporary {
		c.dir, err = os.MkdirTemp("", "purlin-controlplane-")
	} else if c.dir, err = filepath.Abs(opts.Dir); err == nil {
		err = os.MkdirAll(c.dir, 0o700)
	}
	if err != nil {
		return err
	}
	c.lock, err = acquire(ctx, c.path("lock"), func() {
		opts.Progress("waiting for another command to finish with the local Kubernetes control plane")
	})
	if err != nil {
		return err
	}
	if c.keys, err = writeCredentials(c.dir); err != nil {
		return err
	}
	c.client = c.keys.client()
	return nil
}

func (c *Cluster) start(ctx context.Context, opts Options) (err error) {
	opts.Progress("starting the local Kubernetes control plane")
	if opts.Binaries.ControllerManager == "" {
		opts.Progress("kube-controller-manager was not found: namespaces will not finish deleting, and workloads get no status")
	}
	for range startAttempts {
		var exited *exitError
		if err = c.launch(ctx, opts.Binaries); !errors.As(err, &exited) {
			break
		}
		c.killServers()
	}
	return err
}

// URL returns the API server's address.
func (c *Cluster) URL() string { return c.url }

// Client returns a client that the API server knows as an administrator.
func (c *Cluster) Client() *http.Client { return c.client }

// Kubeconfig returns a self-contained kubeconfig with an administrator's rights.
// It is good until Stop.
func (c *Cluster) Kubeconfig() []byte { return c.keys.kubeconfig(c.url) }

// Stop ends the servers and frees the folder. It may be called more than once.
func (c *Cluster) Stop() error {
	c.stop.Do(func() {
		c.killServers()
		if c.client != nil {
			c.client.CloseIdleConnections()
		}
		if c.lock != nil {
			c.stopErr = c.lock.Unlock()
		}
		if c.temporary && c.dir != "" {
			c.stopErr = errors.Join(c.stopErr, os.RemoveAll(c.dir))
		}
	})
	return c.stopErr
}

// killServers skips the graceful shutdown, which takes seconds and saves nothing:
// etcd has synced every write that it acknowledged.
func (c *Cluster) killServers() {
	for _, s := range slices.Backward(c.servers) {
		s.kill()
	}
	c.servers = nil
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

// acquire takes a file lock, which dies with its holder.
func acquire(ctx context.Context, path string, waiting func()) (*flock.Flock, error) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock, nil
}
