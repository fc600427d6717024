package postgrestest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
)

// locate returns the folder of the server's programs: from the PATH, from Debian's
// packages, or else installed from conda-forge.
func locate() (string, error) {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // the pattern is valid
	slices.Reverse(debian)
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), debian...) {
		server, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
		if err != nil || !filepath.IsAbs(server) {
			continue
		}
		if _, err := exec.LookPath(filepath.Join(filepath.Dir(server), "initdb")); err == nil {
			return filepath.Dir(server), nil
		}
	}
	bin, err := install()
	if err != nil {
		return "", &diag.Error{
			Cause: fmt.Errorf("no server is on the PATH or in /usr/lib/postgresql, and %w", err),
			Next:  "install PostgreSQL 14 or later",
		}
	}
	return bin, nil
}

func install() (string, error) {
	cache, err := os.UserCacheDir()
	if os.Geteuid() == 0 { // the server's user cannot enter root's home
		cache, err = "/var/cache", nil
	}
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "purlin", "postgres")
	return filepath.Join(prefix, "bin"), conda.Ensure(context.Background(), prefix, "postgresql")
}
