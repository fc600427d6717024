// Package pulumicli builds the real Pulumi CLI and its YAML host from the modules in
// conformance/tools, and runs them for tests. Each CLI has a home and a file backend of
// its own, sees nothing of the caller's environment, and downloads nothing.
package pulumicli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/pulumitest"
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
	home := t.TempDir()
	c := &CLI{Dir: t.TempDir(), t: t, tools: filepath.Dir(build(t, pulumitest.CLI))}
	c.Env = []string{
		"PATH=" + c.tools, "HOME=" + home, "USER=test", "PULUMI_HOME=" + home,
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(t.TempDir()), "PULUMI_CONFIG_PASSPHRASE=" + Passphrase,
	}
	c.Env = append(c.Env, pulumitest.Offline...)
	return c
}

// WithYAML lets the CLI run YAML programs.
func (c *CLI) WithYAML() *CLI {
	build(c.t, pulumitest.YAML)
	return c
}

// WithPlugin gives the CLI Purlin's plugin for google-native, which then calls the emulator at endpoint.
func (c *CLI) WithPlugin(endpoint string) *CLI {
	build(c.t, pulumitest.Tool{Module: ".", Package: "./cmd/pulumi-resource-google-native"})
	c.Env = append(c.Env, "PURLIN_GOOGLE_ENDPOINT="+endpoint)
	return c
}

// build brings a command up to date, and returns its path.
func build(t testing.TB, tool pulumitest.Tool) string {
	t.Helper()
	built, err := tool.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return built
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
