package manual

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCommandsRun(t *testing.T) {
	output, err := exec.Command("go", "test", "-C", "../..", "./e2e/manual", "-count=1", "-v", "-run", "^TestPages$", "-run-all").
		CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestPages/") {
		t.Fatalf("%v\n%s", err, output)
	}
}
