package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Binaries are the paths of a control plane's programs.
type Binaries struct {
	Etcd, APIServer string
	// ControllerManager may be empty, as envtest's bundles lack it.
	ControllerManager string
}

// LocateOptions say where to look. The zero value serves most callers.
type LocateOptions struct {
	Getenv   func(string) string // os.Getenv if nil
	CacheDir string              // purlin/controlplane in the user's cache if empty
	Progress func(string)
	// NoInstall makes Locate only look.
	NoInstall bool
}

// ErrUnavailable is wrapped by the error of a Locate that found nothing to run.
var ErrUnavailable = errors.New("no local Kubernetes control plane can be had")

// Locate finds the programs in KUBEBUILDER_ASSETS, on the PATH or in the user's
// cache. Failing that it installs them into the cache, from conda-forge or with
// setup-envtest. Its error says why each way failed.
func Locate(ctx context.Context, opts LocateOptions) (Binaries, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Progress == nil {
		opts.Progress = func(string) {}
	}
	var err error
	if opts.CacheDir == "" {
		opts.CacheDir, err = defaultCache()
	}
	path := filepath.SplitList(opts.Getenv("PATH"))
	dirs := slices.Concat([]string{opts.Getenv("KUBEBUILDER_ASSETS")}, path)
	if err == nil {
		dirs = append(dirs, filepath.Join(opts.CacheDir, "bin"))
	}
	found, ok := findBinaries(dirs...)
	switch {
	case ok || err != nil:
	case opts.NoInstall:
		err = errors.New("they have not been installed yet")
	default:
		found, err = install(ctx, opts, path)
	}
	if ok || err == nil {
		return found, nil
	}
	return Binaries{}, &diag.Error{
		Cause: fmt.Errorf("%w: etcd and kube-apiserver are not in KUBEBUILDER_ASSETS, on the PATH or in the cache, and %w", ErrUnavailable, err),
		Next: "install micromamba, mamba or conda, or set KUBEBUILDER_ASSETS to a folder that holds etcd, " +
			"kube-apiserver and kube-controller-manager",
	}
}

func defaultCache() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache to install them into: %w", err)
	}
	return filepath.Join(cache, "purlin", "controlplane"), nil
}

func findBinaries(dirs ...string) (Binaries, bool) {
	found := Binaries{
		Etcd:              findProgram("etcd", dirs),
		APIServer:         findProgram("kube-apiserver", dirs),
		ControllerManager: findProgram("kube-controller-manager", dirs),
	}
	return found, found.Etcd != "" && found.APIServer != ""
}

func findProgram(name string, dirs []string) string {
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		candidate, err := filepath.Abs(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if program, err := exec.LookPath(candidate); err == nil {
			return program
		}
	}
	return ""
}
