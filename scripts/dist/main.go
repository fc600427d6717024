// Command dist builds the release archives and their checksums. The same source, version
// and Go release give the same bytes on any machine. It runs in the module's root folder,
// and publishes nothing.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	allTargets   = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
	versionName  = "github.com/purlin-iac/purlin/internal/version.release"
	commands     = "./cmd/..."
	versionRunes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.+-_"
)

func main() {
	targets := flag.String("targets", "", "the systems to build for (default: "+allTargets+")")
	version := flag.String("version", "", "what `purlin version` says (default: from git describe)")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := run(strings.Fields(*targets), *version, *out); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(targets []string, version, out string) error {
	if len(targets) == 0 {
		targets = strings.Fields(allTargets)
	}
	if version == "" {
		described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
		if err != nil {
			return errors.New("git cannot describe this folder; give a version, as in `make dist VERSION=v1.2.3`")
		}
		version = strings.TrimSpace(string(described))
	}
	if strings.Trim(version, versionRunes) != "" {
		return fmt.Errorf("the version %q cannot be part of a file name; use letters, digits and .+-_", version)
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, pair := range targets {
		system, arch, ok := strings.Cut(pair, "/")
		if !ok {
			return fmt.Errorf("%q is not a target; use some of %s", pair, allTargets)
		}
		name, data, err := target{system, arch}.archive(version)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), data, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", pair, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

type target struct{ system, arch string }

// goCommand runs go for the target, overriding the settings that would change its output.
func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.arch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off", "GOFLAGS=-mod=readonly -buildvcs=false")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (t target) archive(version string) (name string, data []byte, err error) {
	files, err := t.contents(version)
	if err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{"purlin", version, t.system, t.arch}, "_")
	if t.system == "windows" {
		data, err = packZip(folder, files)
		return folder + ".zip", data, err
	}
	data, err = packTar(folder, files)
	return folder + ".tar.gz", data, err
}

func (t target) contents(version string) ([]file, error) {
	notices, err := t.notices()
	if err != nil {
		return nil, err
	}
	files := []file{{"THIRD_PARTY_NOTICES", 0o644, notices}}
	for _, name := range []string{"LICENSE", "README.md"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, data})
	}
	binaries, err := t.binaries(version)
	return append(files, binaries...), err
}

func (t target) binaries(version string) (files []file, err error) {
	dir, err := os.MkdirTemp("", "purlin-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if _, err := t.goCommand("build", "-trimpath", "-ldflags=-s -w -X "+versionName+"="+version, "-o", dir, commands); err != nil {
		return nil, err
	}
	built, err := os.ReadDir(dir)
	for _, entry := range built {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, file{entry.Name(), 0o755, data})
	}
	return files, err
}
