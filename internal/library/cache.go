package library

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/gowork"
)

// cacheDir returns what `go env GOMODCACHE` would.
func cacheDir() string {
	config, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env"))) // most people have none
	setting := func(name string) string {
		_, rest, _ := strings.Cut("\n"+string(saved), "\n"+name+"=")
		line, _, _ := strings.Cut(rest, "\n")
		return cmp.Or(os.Getenv(name), strings.TrimSpace(line))
	}
	home, _ := os.UserHomeDir()
	goPath, _, _ := strings.Cut(setting("GOPATH"), string(filepath.ListSeparator))
	return cmp.Or(setting("GOMODCACHE"), filepath.Join(cmp.Or(goPath, filepath.Join(home, "go")), "pkg", "mod"))
}

// cachePaths returns where a module is unpacked, and how the names of its downloaded files start.
func cachePaths(m module.Version) (dir, stem string) {
	path, pathErr := module.EscapePath(m.Path)
	version, err := module.EscapeVersion(m.Version)
	if pathErr != nil || err != nil {
		return "", ""
	}
	cache := cacheDir()
	return filepath.Join(cache, path+"@"+version), filepath.Join(cache, "cache", "download", path, "@v", version)
}

// cached returns a module's folder in the cache, or "" unless it is there in full.
func cached(m module.Version) string {
	dir, stem := cachePaths(m)
	if dir == "" || !exists(dir, ".") || exists(stem+".partial", ".") {
		return ""
	}
	return dir
}

func isKnownToLackRuntime(m module.Version) bool {
	_, stem := cachePaths(m)
	goMod, err := os.ReadFile(stem + ".mod")
	return err == nil && !bytes.Contains(goMod, []byte(gowork.Runtime))
}

// download gets a module that may be a library. To go on without it could delete what one of its rules protects.
func download(ctx context.Context, m module.Version, sumFiles []string, options gomodule.Options) (string, error) {
	sums := map[string]string{}
	for _, file := range sumFiles {
		text, _ := os.ReadFile(file) // a sum that is missing is reported below
		for line := range strings.Lines(string(text)) {
			if words := strings.Fields(line); len(words) == 3 && words[0] == m.Path {
				sums[words[1]] = words[2]
			}
		}
	}
	pin := gomodule.Pin{Path: m.Path, Version: m.Version, Sum: sums[m.Version], GoModSum: sums[m.Version+"/go.mod"]}
	const why = "the program imports a module that may have schemas and rules for it, and"
	if pin.Sum == "" || pin.GoModSum == "" {
		return "", &diag.Error{Cause: fmt.Errorf("%s go.sum lacks %s", why, pin), Next: "run `go mod tidy`"}
	}
	found, err := pin.Get(ctx, options)
	if errors.Is(err, gomodule.ErrUnavailable) {
		return "", &diag.Error{Cause: fmt.Errorf("%s %w", why, err), Next: "run `go mod download` where Go can reach that module"}
	}
	return found.Dir, err
}
