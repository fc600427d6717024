// Package setup is what the end-to-end tests and the manual's tests share: a test binary that
// acts as the purlin command, an emulator, and an environment without this machine's settings.
package setup

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/cli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// AsPurlin is the variable that makes the test binary act as the purlin command, which saves linking one.
const AsPurlin = "E2E_AS_PURLIN"

// ActAsPurlin is for the start of TestMain. In a process that a test started with the
// variables of NewSandbox, it runs the purlin command and exits.
func ActAsPurlin() {
	if os.Getenv(AsPurlin) != "" {
		os.Exit(cli.Main())
	}
}

// Sandbox is a user's machine, on which Google is an emulator.
type Sandbox struct {
	Home      string
	Google    *emulator.Server
	GoogleURL string
	// Env holds the variables that point purlin at Home and at the emulator.
	Env map[string]string
}

// NewSandbox starts a sandbox that lasts as long as the test.
func NewSandbox(t *testing.T, options emulator.Options) Sandbox {
	t.Helper()
	google, err := emulator.New(options)
	Must(t, err)
	server := httptest.NewServer(google)
	t.Cleanup(server.Close)
	home := t.TempDir()
	return Sandbox{Home: home, Google: google, GoogleURL: server.URL, Env: map[string]string{
		AsPurlin:                 "1",
		"PURLIN_GOOGLE_ENDPOINT": server.URL,
		"GOOGLE_PROJECT":         "acme",
		"GOPROXY":                "off", // or a first add would download descriptions
		"KUBECONFIG":             filepath.Join(home, "kubeconfig"),
		"PURLIN_KEY_FILE":        filepath.Join(home, "key.txt"),
	}}
}

// Environ returns this process's environment without its credentials and settings, and with the given variables.
func Environ(variables map[string]string) []string {
	env := slices.DeleteFunc(os.Environ(), isAmbient)
	for name, setting := range variables {
		env = append(env, name+"="+setting)
	}
	return env
}

func isAmbient(entry string) bool {
	prefixes := []string{"GOOGLE_", "GCLOUD_", "CLOUDSDK_", "STORAGE_EMULATOR_", "PURLIN_", "PULUMI_", "KUBERNETES_", "KUBECONFIG"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

// Must ends the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns the text of a file.
func Read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}
