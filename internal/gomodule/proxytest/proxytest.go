// Package proxytest keeps a Go module proxy in a folder, for tests.
package proxytest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"
	modzip "golang.org/x/mod/zip"
)

// URL returns the GOPROXY for a folder.
func URL(proxy string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(proxy), "/") }

// Publish puts the module in the folder source on the proxy, and returns its hashes for go.sum. The path must be in lower case.
func Publish(t testing.TB, proxy, source, path, version string) (sum, goModSum string) {
	t.Helper()
	var archive bytes.Buffer
	stem := filepath.Join(proxy, path, "@v", version)
	goMod, err := os.ReadFile(filepath.Join(source, "go.mod"))
	err = errors.Join(err,
		modzip.CreateFromDir(&archive, module.Version{Path: path, Version: version}, source),
		os.MkdirAll(filepath.Dir(stem), 0o700),
		os.WriteFile(stem+".zip", archive.Bytes(), 0o600),
		os.WriteFile(stem+".mod", goMod, 0o600),
		os.WriteFile(stem+".info", []byte(`{"Version":"`+version+`"}`), 0o600),
	)
	sum, sumErr := dirhash.HashZip(stem+".zip", dirhash.Hash1)
	goModSum, modErr := dirhash.Hash1([]string{"go.mod"}, func(string) (io.ReadCloser, error) { return os.Open(stem + ".mod") })
	if err := errors.Join(err, sumErr, modErr); err != nil {
		t.Fatal(err)
	}
	return sum, goModSum
}
