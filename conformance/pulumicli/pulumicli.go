// Package pulumicli builds the real Pulumi CLI and its YAML host from the modules in
// conformance/tools, and runs them for tests. Each CLI has a home and a file backend of
// its own, sees nothing of the caller's environment, and downloads nothing.
package pulumicli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/checkout"
)

// Passphrase protects the secrets of every stack, unless Env says otherwise.
const Passphrase = "correct horse"

// CLI is the pulumi command in a project's folder.
type CLI struct {
	// Dir is the project's folder. It starts empty.
	Dir string
	// Env is the whole environment. Of two entries with one name, the later counts.
	Env []string

	t     testing.TB
	tools string // the folder of the commands, which runs share
}

// New returns a CLI. The first call on a machine builds it, which takes minutes.
func New(t testing.TB) *CLI {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	c := &CLI{Dir: t.TempDir(), t: t, tools: filepath.Join(cache, "purlin", "pulumi-tools")}
	c.Env = []string{
		"PATH=" + c.tools, "HOME=" + home, "USER=test", "PULUMI_HOME=" + home,
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(t.TempDir()), "PULUMI_CONFIG_PASSPHRASE=" + Passphrase,
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true",
	}
	c.build("tools/pulumi", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi")
	return c
}

// WithYAML lets the CLI run YAML programs.
func (c *CLI) WithYAML() *CLI {
	c.build("tools/pulumi-yaml", "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml")
	return c
}

// WithPlugin gives the CLI Purlin's plugin for google-native, which then calls the emulator at endpoint.
func (c *CLI) WithPlugin(endpoint string) *CLI {
	c.build("..", "./cmd/pulumi-resource-google-native")
	c.Env = append(c.Env, "PURLIN_GOOGLE_ENDPOINT="+endpoint)
	return c
}

// build brings a command up to date. Module is a folder, relative to the conformance module.
func (c *CLI) build(module, pkg string) {
	c.t.Helper()
	if err := os.MkdirAll(c.tools, 0o755); err != nil {
		c.t.Fatal(err)
	}
	lock := flock.New(filepath.Join(c.tools, ".lock"))
	if err := lock.Lock(); err != nil {
		c.t.Fatal(err)
	}
	defer lock.Close()
	source, err := checkout.Path(path.Join("conformance", module))
	if err != nil {
		c.t.Fatal(err)
	}
	// Without -trimpath, whatever GOFLAGS says, so that these long builds are cached once.
	build := exec.Command("go", "build", "-buildvcs=false", "-trimpath=false", "-o", c.tools+string(filepath.Separator), pkg)
	build.Dir = source
	if out, err := build.CombinedOutput(); err != nil {
		c.t.Fatalf("cannot build %s: %v\n%s", pkg, err, out)
	}
}

// Write puts a file in the project's folder.
func (c *CLI) Write(name, text string) {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.Dir, name), []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// Read returns a file of the project's folder.
func (c *CLI) Read(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}

// Try runs a command and returns its standard output. An error holds all that it printed.
func (c *CLI) Try(args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(c.t.Context(), filepath.Join(c.tools, "pulumi"),
		append([]string{"--non-interactive", "--color=never"}, args...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = c.Dir, c.Env, &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("pulumi %s: %w\n%s%s", strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Run is Try for a command that must succeed.
func (c *CLI) Run(args ...string) string {
	c.t.Helper()
	out, err := c.Try(args...)
	if err != nil {
		c.t.Fatal(err)
	}
	return out
}
