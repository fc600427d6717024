package conda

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

// Program is a command that one package provides.
type Program struct {
	Name    string // of the command, and of its folder in the cache
	Package string // with a version, such as kustomize=5
}

// Helm renders charts.
func Helm() Program { return Program{Name: "helm", Package: "kubernetes-helm=4"} }

// Kustomize builds overlays.
func Kustomize() Program { return Program{Name: "kustomize", Package: "kustomize=5"} }

// LocateOptions say where to look. The zero value serves most callers.
type LocateOptions struct {
	Getenv   func(string) string // os.Getenv if nil
	Progress func(string)
	// NoInstall makes Locate only look.
	NoInstall bool
}

type installsKey struct{}

// WithInstalls says whether Locate may install under a context. The first caller to say so decides.
func WithInstalls(ctx context.Context, allowed bool) context.Context {
	if ctx.Value(installsKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, installsKey{}, allowed)
}

// MayInstall reports what WithInstalls said, or true.
func MayInstall(ctx context.Context) bool { return ctx.Value(installsKey{}) != false }

// Inherit returns, as an environment, those of the named variables that are set, and the few that any program needs.
// It is never nil, which would hand over the whole environment with its keys.
func Inherit(getenv func(string) string, names ...string) []string {
	env := []string{}
	for _, name := range slices.Concat(names, []string{"PATH", "SystemRoot", "TMPDIR", "TMP", "TEMP"}) {
		if text := getenv(name); text != "" {
			env = append(env, name+"="+text)
		}
	}
	return env
}

// NetworkSettings names the variables by which a program finds the user's logins, proxies and certificate authorities.
func NetworkSettings() []string {
	return []string{
		"HOME", "USERPROFILE", "APPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
		"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_DIR", "SSL_CERT_FILE",
	}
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
		if opts.NoInstall || !MayInstall(ctx) {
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
