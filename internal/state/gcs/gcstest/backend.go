package gcstest

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/checkout"
)

// startBackend starts the fake, which ends with the test, and returns its URL.
func startBackend(t testing.TB) string {
	t.Helper()
	program, err := build()
	if err != nil {
		t.Fatalf("building fake-gcs-server: %v", err)
	}
	fake := exec.Command(program)
	fake.Stderr = os.Stderr
	stdin, err := fake.StdinPipe()
	var stdout io.Reader
	if err == nil {
		stdout, err = fake.StdoutPipe()
	}
	if err == nil {
		err = fake.Start()
	}
	if err != nil {
		t.Fatalf("starting fake-gcs-server: %v", err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = fake.Wait()
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("fake-gcs-server gave no address: %v", err)
	}
	return strings.TrimSpace(address)
}

// build returns the program from the user's cache, and builds it if its source is new.
func build() (string, error) {
	source, err := checkout.Path("internal/state/gcs/gcstest/fakegcs")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, name := range []string{"main.go", "go.mod"} {
		data, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			return "", err
		}
		sum.Write(data)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	// Windows needs the suffix, and no other system minds it.
	program := filepath.Join(cache, "purlin", "fakegcs", fmt.Sprintf("%x.exe", sum.Sum(nil)[:8]))
	if err := os.MkdirAll(filepath.Dir(program), 0o750); err != nil {
		return "", err
	}
	lock := flock.New(program + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	compile := exec.Command("go", "build", "-o", program+".new", ".")
	compile.Dir = source
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
	}
	return program, os.Rename(program+".new", program)
}
