package postgrestest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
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
		return "", fmt.Errorf("no server is on the PATH or in /usr/lib/postgresql, and %w\nnext: install PostgreSQL 14 or later", err)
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
	if err := os.MkdirAll(filepath.Dir(prefix), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(prefix + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	// The programs know their prefix, so a mark, not a rename, says that it is complete.
	bin, mark := filepath.Join(prefix, "bin"), filepath.Join(prefix, "complete")
	if _, err := os.Stat(mark); err == nil {
		return bin, nil
	}
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		installer, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if err := os.RemoveAll(prefix); err != nil {
			return "", err
		}
		output, err := exec.Command(installer, "create", "--yes", "--quiet", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", "postgresql").CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%s could not install one: %w\n%s", name, err, output)
		}
		return bin, os.WriteFile(mark, nil, 0o644)
	}
	return "", errors.New("none of micromamba, mamba and conda is there to install one")
}
