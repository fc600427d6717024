package conda

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Program is a command that one package provides.
type Program struct {
	Name    string // of the command, and of its folder in the cache
	Package string // with a version, such as kustomize=5
}

// LocateOptions say where to look. The zero value serves most callers.
type LocateOptions struct {
	Getenv   func(string) string // os.Getenv if nil
	Progress func(string)
	// NoInstall makes Locate only look.
	NoInstall bool
}

// Locate finds the program on the PATH or in the user's cache. Failing that it installs it into the cache.
func (p Program) Locate(ctx context.Context, opts LocateOptions) (string, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if found := p.findIn(filepath.SplitList(opts.Getenv("PATH"))...); found != "" {
		return found, nil
	}
	found, err := p.cached(ctx, opts)
	if err != nil {
		return "", &diag.Error{
			Cause: fmt.Errorf("%s is not on the PATH or in the cache, and %w", p.Name, err),
			Next:  fmt.Sprintf("put %s on the PATH; the purlin command installs it if micromamba, mamba or conda is there", p.Name),
		}
	}
	return found, nil
}

func (p Program) cached(ctx context.Context, opts LocateOptions) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache to install it into: %w", err)
	}
	prefix := filepath.Join(cache, "purlin", p.Name)
	if _, err := os.Stat(filepath.Join(prefix, "complete")); err != nil {
		if opts.NoInstall {
			return "", errors.New("it has not been installed yet")
		}
		if opts.Progress != nil {
			opts.Progress(fmt.Sprintf("installing %s into %s; this happens once", p.Name, prefix))
		}
		if err := Ensure(ctx, prefix, p.Package); err != nil {
			return "", err
		}
	}
	found := p.findIn(filepath.Join(prefix, "bin"), filepath.Join(prefix, "Library", "bin")) // the second on Windows
	if found == "" {
		return "", fmt.Errorf("%s lacks it; delete that folder to have it installed again", prefix)
	}
	return found, nil
}

// findIn passes over relative folders, so that a project cannot supply the program.
func (p Program) findIn(dirs ...string) string {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(dir, p.Name)); err == nil {
			return found
		}
	}
	return ""
}
