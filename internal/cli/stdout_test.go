package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestACommandWhoseOutputIsLostFails(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"purlin.yaml": "name: shop\n", "go.mod": "module shop\n", "purlin.dev.yaml": "config: {a: b}\n"}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closed.Close()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{
		"--help", "help up", "stack", "version", "version --json", "completion bash", "__complete u", "config get a", "config list",
		"stack new dev", "stack list", "state check", "state export", "graph", "emulator --listen 127.0.0.1:0",
		"destroy --yes", "destroy --yes --json", "preview --destroy --format markdown",
	} {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "purlin", strings.Fields(command)...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, []string{"HOME=" + dir}, closed, &stderr
		_ = cmd.Run() // the status is what counts
		if status := cmd.ProcessState.ExitCode(); status != exitFailed || strings.Count(stderr.String(), "error: ") != 1 ||
			!strings.Contains(stderr.String(), "/dev/stdout") {
			t.Errorf("purlin %s: status %d, and it said %q", command, status, stderr.String())
		}
	}
}
