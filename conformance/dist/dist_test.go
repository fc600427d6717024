package dist

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	version = "v0.0.0-test"
	folder  = "purlin_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
	archive = folder + ".tar.gz"
)

func TestFromAnArchive(t *testing.T) {
	data, sums := build(t)
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256(data), archive); sums != want {
		t.Errorf("SHA256SUMS is %q, want %q", sums, want)
	}
	if again, _ := build(t); !bytes.Equal(data, again) {
		t.Error("a build in another folder gives other bytes")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, archive), data, 0o600))
	run(t, dir, nil, "tar", "xzf", archive)
	dir = filepath.Join(dir, folder)
	has(t, read(t, dir, "LICENSE"), "Apache License")
	has(t, read(t, dir, "README.md"), "Purlin")
	for _, name := range []string{"purlin", "pulumi-resource-google-native"} {
		info, err := buildinfo.ReadFile(filepath.Join(dir, name))
		must(t, err)
		has(t, info.String(), "CGO_ENABLED=0", "-trimpath=true")
		notices := read(t, dir, "THIRD_PARTY_NOTICES")
		has(t, notices, "== Go/LICENSE\n")
		for _, dep := range info.Deps {
			has(t, notices, "== "+dep.Path+"@"+dep.Version+"/")
		}
	}
	purlin := filepath.Join(dir, "purlin")
	has(t, run(t, dir, nil, purlin, "--version"), "purlin "+version+" (go")
	has(t, run(t, dir, nil, purlin, "version", "--json"), `{"version":"`+version+`",`)
	firstSteps(t, purlin)
}

func TestFromGoInstall(t *testing.T) {
	source, bin := clone(t), t.TempDir()
	run(t, source, append(os.Environ(), "GOBIN="+bin), "go", "install", "-buildvcs=true", "./cmd/purlin")
	commit := run(t, source, nil, "git", "rev-parse", "HEAD")
	tag := strings.TrimSpace(run(t, source, nil, "git", "tag", "--points-at", "HEAD"))
	must(t, os.RemoveAll(source))
	purlin := filepath.Join(bin, "purlin")
	if got := run(t, bin, nil, purlin, "version"); !strings.Contains(got, commit[:12]) && (tag == "" || !strings.Contains(got, tag)) {
		t.Errorf("%q names neither the commit %s nor its tag", got, commit)
	}
	firstSteps(t, purlin)
}

// firstSteps is a new user with Go, no network, and nothing in their home folder. Only
// the build cache is shared, which saves compiling the standard library.
func firstSteps(t *testing.T, purlin string) {
	home := filepath.Join(t.TempDir(), "a new user")
	must(t, os.Mkdir(home, 0o700))
	env := []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GOPROXY=off", "GOTOOLCHAIN=local", "GOMODCACHE=" + filepath.Join(home, "modules"),
		"GOCACHE=" + strings.TrimSpace(run(t, home, nil, "go", "env", "GOCACHE")),
	}
	run(t, home, env, "go", "telemetry", "off")
	run(t, home, env, purlin, "new", "x")
	project := filepath.Join(home, "x")
	run(t, project, env, purlin, "up", "--sandbox", "--yes")
	has(t, run(t, project, env, purlin, "state", "list", "--sandbox"), "compute/v1:Network")
	run(t, project, env, purlin, "preview", "--sandbox", "--expect-no-changes")
}

// clone returns a copy of what is committed.
func clone(t *testing.T) string {
	dir := t.TempDir()
	run(t, filepath.Join("..", ".."), nil, "git", "clone", "--quiet", ".", dir)
	return dir
}

func build(t *testing.T) (data []byte, sums string) {
	source := clone(t)
	run(t, source, nil, "make", "dist", "VERSION="+version, "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	data, sums = []byte(read(t, source, "dist", archive)), read(t, source, "dist", "SHA256SUMS")
	must(t, os.RemoveAll(source))
	return data, sums
}

func run(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.300q", part, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
