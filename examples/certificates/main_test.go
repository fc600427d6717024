package main

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"
)

func TestCertificates(t *testing.T) {
	useMirror(t)
	folder := t.TempDir()
	stack := purlintest.New(t, purlintest.Options{})
	stack.Config["folder"] = folder
	stack.Up(certificates)
	authority := purlintest.Output[string](stack, "authority")
	verify(t, folder, authority, "app.example.com")
	stack.Preview(certificates).Want(nil)

	// A new name takes a new certificate, and keeps both keys.
	stack.Config["host"] = "www.example.com"
	stack.Up(certificates).Want(purlintest.Actions{"request": auto.Replace, "server": auto.Replace, "certificate-file": auto.Replace})
	verify(t, folder, authority, "www.example.com")

	// A file that was lost is written again.
	must(t, os.Remove(filepath.Join(folder, "server.key")))
	stack.Up(certificates).Want(purlintest.Actions{"key-file": auto.Create})
	verify(t, folder, authority, "www.example.com")

	stack.Destroy()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("after the destroy the folder holds %v (%v)", left, err)
	}
}

// verify does with the files what a server and its client would.
func verify(t *testing.T, folder, authority, host string) {
	t.Helper()
	pair, err := tls.LoadX509KeyPair(filepath.Join(folder, "server.crt"), filepath.Join(folder, "server.key"))
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(authority))
	_, err = pair.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots})
	must(t, err)
}

// useMirror keeps the test away from the registry.
func useMirror(t *testing.T) {
	install := exec.CommandContext(t.Context(), "go", "run", "-C", "../..", "./scripts/mirror")
	install.Stderr = t.Output()
	mirror, err := install.Output()
	must(t, err)
	t.Setenv("PURLIN_PROVIDER_MIRROR", strings.TrimSpace(string(mirror)))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
