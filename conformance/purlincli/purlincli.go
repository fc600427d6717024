// Package purlincli runs the purlin command for tests, as the test binary itself, which
// saves a link. The command sees none of the caller's credentials or settings.
package purlincli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/cli"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
)

const asPurlin = "CONFORMANCE_AS_PURLIN"

// Main is TestMain for tests that run the command and share a cluster.
func Main(m *testing.M, cluster *controlplanetest.Shared) {
	if os.Getenv(asPurlin) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(cluster.Run(m))
}

// Environ returns the environment of a user whose Google is at endpoint, and whose
// kubeconfig and key.txt are in dir.
func Environ(dir, endpoint, pulumiPhrase string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		family, _, _ := strings.Cut(entry, "_")
		return slices.Contains([]string{"GOOGLE", "GCLOUD", "CLOUDSDK", "PURLIN", "PULUMI", "KUBERNETES"}, family)
	})
	return append(env, "PURLIN_GOOGLE_ENDPOINT="+endpoint, "PULUMI_CONFIG_PASSPHRASE="+pulumiPhrase,
		"KUBECONFIG="+filepath.Join(dir, "kubeconfig"), "PURLIN_KEY_FILE="+filepath.Join(dir, "key.txt"))
}

// CLI is the purlin command in a project's folder.
type CLI struct {
	Dir string
	Env []string
	// Secret is a text that the command may print only with --show-secrets.
	Secret string
}

// Command returns the command, for a test that starts and ends it itself.
func (c CLI) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = c.Dir, append(slices.Clone(c.Env), asPurlin+"=1")
	return cmd
}

// Run runs the command, and fails the test unless it ends with the given status.
func (c CLI) Run(t testing.TB, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, complaints bytes.Buffer
	cmd := c.Command(t, args...)
	cmd.Stdout, cmd.Stderr = &out, &complaints
	err := cmd.Run()
	all := complaints.String() + out.String()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("purlin %v: %v, want status %d\n%s", args, err, status, all)
	}
	if strings.Contains(all, c.Secret) && !slices.Contains(args, "--show-secrets") {
		t.Errorf("purlin %v printed the secret:\n%s", args, all)
	}
	return out.String(), complaints.String()
}

// Summary returns the last of the events that a command wrote with --json.
func Summary(t testing.TB, events string) (summary plan.Summary) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(events), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &summary); err != nil {
		t.Fatal(err)
	}
	return summary
}
