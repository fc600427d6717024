// Package checkout finds Purlin's own source for the tests that build a server from it.
package checkout

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// startDir is within the module, or one that requires it, even after a test changes directory.
var startDir, _ = os.Getwd()

// root asks the go command, because runtime.Caller gives no real path under -trimpath.
var root = sync.OnceValues(func() (string, error) {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/purlin-iac/purlin")
	list.Dir = startDir
	dir, err := list.Output()
	if err != nil {
		return "", fmt.Errorf("finding Purlin's module from %s: %w", startDir, err)
	}
	return strings.TrimSpace(string(dir)), nil
})

// Path returns the place of a folder, which is given with slashes from the top of the repository.
func Path(folder string) (string, error) {
	dir, err := root()
	return filepath.Join(dir, filepath.FromSlash(folder)), err
}
