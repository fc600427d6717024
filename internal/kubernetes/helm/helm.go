// Package helm loads charts and renders them with the real helm program. That program gets no credentials for
// the cluster and nothing of Purlin's environment, reads values from its standard input, and can write
// nothing to the cluster. Applying what it renders is the caller's job.
package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// Helm is the program, found. It is safe for concurrent use.
type Helm struct {
	Path string
	// Archives is the folder that keeps downloaded charts. If empty, it is purlin/charts in the user's cache.
	Archives string

	getenv  func(string) string
	version atomic.Pointer[string] // once it has been asked for
}

// LocateOptions say where to look for the program.
type LocateOptions = conda.LocateOptions

// Locate finds helm on the PATH or in the user's cache. Failing that it installs it from conda-forge.
func Locate(ctx context.Context, opts LocateOptions) (*Helm, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	path, err := conda.Helm().Locate(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &Helm{Path: path, getenv: opts.Getenv}, nil
}

// serverFlags returns those with which `helm template` asks the cluster, both for its capabilities and in lookups.
func (h *Helm) serverFlags(ctx context.Context, home string) ([]string, error) {
	if h.version.Load() == nil {
		printed, err := h.run(ctx, home, h.isolatedEnv(home), nil, "version", "--short")
		if err != nil {
			return nil, err
		}
		h.version.Store(new(strings.TrimSpace(string(printed))))
	}
	release, _, _ := strings.Cut(*h.version.Load(), "+") // builds add marks that are no valid semver
	switch {
	case semver.Compare(semver.MajorMinor(release), "v3.13") < 0:
		return nil, fmt.Errorf("%s is at version %s; put Helm 3.13 or later on the PATH, or take this one off it", h.Path, release)
	case semver.Major(release) == "v3":
		return []string{"--dry-run=server", "--validate"}, nil
	}
	return []string{"--dry-run=server"}, nil
}

// isolatedEnv keeps the user's kubeconfig, plugins and settings from helm.
func (h *Helm) isolatedEnv(home string) []string {
	env := conda.Inherit(h.getenv)
	for _, name := range []string{"HOME", "USERPROFILE", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		env = append(env, name+"="+home)
	}
	return env
}

// run returns what helm printed, even if it failed. The error is in helm's words, which may quote a value.
func (h *Helm) run(ctx context.Context, dir string, env []string, stdin []byte, args ...string) ([]byte, error) {
	return run(ctx, h.Path, dir, env, stdin, args)
}

func run(ctx context.Context, program, dir string, env []string, stdin []byte, args []string) ([]byte, error) {
	var stdout, stderr limitedBuffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, env
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.full:
		return nil, fmt.Errorf("what it renders is over the limit of %d MiB", manifest.MaxBytes>>20)
	case err != nil && stderr.data.Len() > 0:
		err = errors.New(complaint(stderr.data.String()))
	}
	return stdout.data.Bytes(), err
}

var (
	complaintStart = lazy.Regexp(`(?m)^Error: `)
	complaintEnd   = lazy.Regexp(`(?m)^(helm\.go:\d+: |level=|time=|Use --debug)`)
)

// complaint picks the error from among helm's log lines.
func complaint(stderr string) string {
	if at := complaintStart().FindStringIndex(stderr); at != nil {
		stderr = stderr[at[1]:]
		if at = complaintEnd().FindStringIndex(stderr); at != nil {
			stderr = stderr[:at[0]]
		}
	}
	return strings.TrimSpace(stderr)
}

type limitedBuffer struct {
	data bytes.Buffer
	full bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.data.Len()+len(data) > manifest.MaxBytes {
		b.full = true
		return 0, bytes.ErrTooLarge
	}
	return b.data.Write(data)
}
