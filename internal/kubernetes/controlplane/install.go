package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/conda"
)

const kubernetesVersion = "1.34"

// installer is a program that can put a control plane in the bin folder of a prefix.
type installer struct {
	name string
	run  func(ctx context.Context, program, prefix string) error
}

// install fills the cache. One process installs at a time, into a folder that is
// renamed into place when it is complete, so the cache is whole or absent.
func install(ctx context.Context, opts LocateOptions, path []string) (Binaries, error) {
	if err := os.MkdirAll(filepath.Dir(opts.CacheDir), 0o755); err != nil {
		return Binaries{}, err
	}
	lock, err := acquire(ctx, opts.CacheDir+".lock", func() {
		opts.Progress("waiting for another command to install the Kubernetes control plane")
	})
	if err != nil {
		return Binaries{}, err
	}
	defer lock.Close()

	bin := filepath.Join(opts.CacheDir, "bin")
	var failures []error
	var tools []installer
	for _, name := range conda.Installers() {
		tools = append(tools, installer{name, withConda})
	}
	for _, tool := range append(tools, installer{"setup-envtest", withEnvtest}) {
		program := findProgram(tool.name, path)
		if _, installed := findBinaries(bin); installed || program == "" {
			continue
		}
		opts.Progress(fmt.Sprintf("installing Kubernetes %s and etcd into %s with %s; this happens once", kubernetesVersion,
			opts.CacheDir, tool.name))
		if err := tool.fill(ctx, program, opts.CacheDir); err != nil {
			failures = append(failures, fmt.Errorf("%s could not install them: %w", tool.name, err))
		}
	}
	if found, ok := findBinaries(bin); ok {
		return found, nil
	}
	if failures == nil {
		return Binaries{}, errors.New("none of micromamba, mamba, conda and setup-envtest is on the PATH to install them")
	}
	return Binaries{}, errors.Join(failures...)
}

func (i installer) fill(ctx context.Context, program, cache string) error {
	// An installer may outlive a killed run, so each gets a folder of its own.
	partials := cache + ".partial"
	_ = os.RemoveAll(partials) // what is left only wastes space
	if err := os.MkdirAll(partials, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(partials)
	work, err := os.MkdirTemp(partials, "")
	if err != nil {
		return err
	}
	prefix := filepath.Join(work, "prefix")
	if err := i.run(ctx, program, prefix); err != nil {
		return err
	}
	if _, ok := findBinaries(filepath.Join(prefix, "bin")); !ok {
		return errors.New("it finished without providing etcd and kube-apiserver")
	}
	if err := os.RemoveAll(cache); err != nil {
		return err
	}
	return os.Rename(prefix, cache)
}

func withConda(ctx context.Context, program, prefix string) error {
	_, err := output(ctx, program, conda.Arguments(prefix, "kubernetes-server="+kubernetesVersion, "etcd")...)
	return err
}

func withEnvtest(ctx context.Context, program, prefix string) error {
	store := filepath.Join(prefix, "envtest")
	bundle, err := output(ctx, program, "use", kubernetesVersion+".x", "--bin-dir", store, "--print", "path")
	if err != nil {
		return err
	}
	if err := os.Chmod(bundle, 0o755); err != nil { // it leaves the folder read-only
		return err
	}
	return os.Rename(bundle, filepath.Join(prefix, "bin"))
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	stdout, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%w: %s", err, lastLines(append(stdout, exit.Stderr...)))
	}
	return strings.TrimSpace(string(stdout)), err
}
