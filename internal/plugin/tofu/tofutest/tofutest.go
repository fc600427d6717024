// Package tofutest gives tests real OpenTofu providers from conda-forge and lab, a protocol 6 provider of our own,
// in a folder in mirror layout. Each is installed or built once, in the user's cache.
package tofutest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/checkout"
	"github.com/purlin-iac/purlin/internal/conda"
)

// Provider is one version of a provider.
type Provider struct{ Host, Namespace, Name, Version string }

// Every mirror holds Random, TLS, Local, Lab and OldLab. The others come on request.
var (
	Random = Provider{"registry.terraform.io", "hashicorp", "random", "3.9.0"}
	TLS    = Provider{"registry.terraform.io", "hashicorp", "tls", "4.3.0"}
	Local  = Provider{"registry.terraform.io", "hashicorp", "local", "2.9.0"}
	Lab    = Provider{"registry.opentofu.org", "purlin", "lab", "2.0.0"} // its types are in lab/schema.go
	OldLab = Provider{"registry.opentofu.org", "purlin", "lab", "1.0.0"} // its lab_thing has an older schema

	Null       = Provider{"registry.terraform.io", "hashicorp", "null", "3.3.0"}
	Time       = Provider{"registry.terraform.io", "hashicorp", "time", "0.14.0"}
	PostgreSQL = Provider{"registry.terraform.io", "cyrilgdn", "postgresql", "1.26.0"}
	Google     = Provider{"registry.terraform.io", "hashicorp", "google", "7.33.0"} // keep it on loopback
	AWS        = Provider{"registry.terraform.io", "hashicorp", "aws", "6.46.0"}    // for its schema only: never configure it
)

// Source is the address by which OpenTofu finds the provider in a mirror.
func (p Provider) Source() string { return p.Host + "/" + p.Namespace + "/" + p.Name }

// folder is relative to a mirror.
func (p Provider) folder() string {
	return filepath.Join(p.Host, p.Namespace, p.Name, p.Version, runtime.GOOS+"_"+runtime.GOARCH)
}

// Mirror returns a folder for PURLIN_PROVIDER_MIRROR or OpenTofu's -plugin-dir. It is shared, so change nothing in it.
func Mirror(t testing.TB, more ...Provider) string {
	t.Helper()
	mirror, err := Install(t.Context(), more...)
	if err != nil {
		t.Fatal(err)
	}
	return mirror
}

// Binary returns the path of a provider's program.
func Binary(t testing.TB, p Provider) string {
	t.Helper()
	program, err := p.install(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// OpenTofu returns the path of the real tofu command.
func OpenTofu(t testing.TB) string {
	t.Helper()
	prefix, err := Google.prefix(t.Context())
	if err != nil {
		t.Fatalf("installing OpenTofu: %v", err)
	}
	return filepath.Join(prefix, "bin", "tofu")
}

// Install is Mirror for callers that are not tests.
func Install(ctx context.Context, more ...Provider) (string, error) {
	providers := append([]Provider{Random, TLS, Local, Lab, OldLab}, more...)
	programs := make([]string, len(providers))
	for i, p := range providers {
		var err error
		if programs[i], err = p.install(ctx); err != nil {
			return "", err
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(programs)))
	return cached(fmt.Sprintf("mirror-%.8x", sha256.Sum256([]byte(strings.Join(distinct, "\n")))), func(mirror string) error {
		for i, p := range providers {
			folder := filepath.Join(mirror, p.folder())
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return err
			}
			if err := os.Link(programs[i], filepath.Join(folder, filepath.Base(programs[i]))); err != nil && !os.IsExist(err) {
				return err
			}
		}
		return nil
	})
}

func (p Provider) install(ctx context.Context) (string, error) {
	folder, err := p.installFolder(ctx)
	if err != nil {
		return "", fmt.Errorf("installing the provider %s %s: %w", p.Source(), p.Version, err)
	}
	programs, _ := filepath.Glob(filepath.Join(folder, "terraform-provider-*"))
	if len(programs) != 1 {
		return "", fmt.Errorf("%s holds %d providers, not one", folder, len(programs))
	}
	return filepath.EvalSymlinks(programs[0])
}

func (p Provider) installFolder(ctx context.Context) (string, error) {
	if p.Source() == Lab.Source() {
		return buildLab(ctx, p.Version)
	}
	prefix, err := p.prefix(ctx)
	p.Namespace = "hashicorp" // where conda-forge puts it, whoever publishes it
	return filepath.Join(prefix, "plugins", p.folder()), err
}

func (p Provider) prefix(ctx context.Context) (string, error) {
	if p == Google { // shared with conformance/terraform
		return conda.Cached(ctx, "opentofu-google", "opentofu=1.11", "terraform-provider-google=7.33")
	}
	spec := "terraform-provider-" + p.Name + "=" + p.Version
	if p == TLS || p == Local {
		spec += "=*_0" // the first build, whose hash examples/certificates pins
	}
	return conda.Cached(ctx, filepath.Join("tofutest", p.Name+"-"+p.Version), spec)
}

func buildLab(ctx context.Context, version string) (string, error) {
	source, err := checkout.Path("internal/plugin/tofu/tofutest/lab")
	if err != nil {
		return "", err
	}
	files, _ := filepath.Glob(filepath.Join(source, "*.go"))
	sum := sha256.New()
	for _, file := range append(files, filepath.Join(source, "go.mod")) {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		sum.Write(data)
	}
	return cached(fmt.Sprintf("lab-%s-%.8x", version, sum.Sum(nil)), func(folder string) error {
		program := filepath.Join(folder, "terraform-provider-lab_v"+version)
		if runtime.GOOS == "windows" {
			program += ".exe"
		}
		build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w -X main.version="+version, "-o", program, ".")
		build.Dir = source
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
		}
		return nil
	})
}

// cached returns a folder of the user's cache, which fill makes unless an earlier call did. Processes take turns.
func cached(name string, fill func(folder string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "purlin", "tofutest", name)
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(folder + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := fill(folder + ".new"); err != nil {
		return "", err
	}
	return folder, os.Rename(folder+".new", folder)
}
