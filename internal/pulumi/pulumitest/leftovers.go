package pulumitest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// EndBridged ends the providers that were started from a project's DeclareBridged links. The Pulumi CLI kills the bridge
// when it is done, which leaves them running. It finds them only on Linux.
func EndBridged(project string) {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	for _, file := range commands {
		command, err := os.ReadFile(file)
		if err != nil || !strings.HasPrefix(string(command), filepath.Join(project, "sdks")+string(filepath.Separator)) {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill() // it may have ended by now
		}
	}
}
