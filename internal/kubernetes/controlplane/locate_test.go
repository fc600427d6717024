//go:build unix

package controlplane_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
)

func script(t *testing.T, dir, name, body string) {
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body), 0o755))
}

// machine returns options for a machine whose PATH is one empty folder.
func machine(t *testing.T) (opts controlplane.LocateOptions, path, assets string) {
	root := t.TempDir()
	path, assets = filepath.Join(root, "path"), filepath.Join(root, "assets")
	env := map[string]string{"PATH": path, "KUBEBUILDER_ASSETS": assets}
	return controlplane.LocateOptions{Getenv: func(key string) string { return env[key] }, CacheDir: filepath.Join(root, "cache")},
		path, assets
}

func TestLocateOrder(t *testing.T) {
	opts, path, assets := machine(t)
	for _, dir := range []string{filepath.Join(opts.CacheDir, "bin"), path, assets} {
		script(t, dir, "etcd", "")
		script(t, dir, "kube-apiserver", "")
		found, err := controlplane.Locate(t.Context(), opts)
		if err != nil || found.APIServer != filepath.Join(dir, "kube-apiserver") {
			t.Errorf("got %v, %v; want those in %s", found, err, dir)
		}
	}
}

func TestInstall(t *testing.T) {
	opts, path, _ := machine(t)
	unavailable := func(why string) {
		t.Helper()
		if _, err := controlplane.Locate(t.Context(), opts); !errors.Is(err, controlplane.ErrUnavailable) || !strings.Contains(err.Error(), why) {
			t.Fatalf("got %v, want %q", err, why)
		}
	}
	unavailable("none of micromamba")

	const fill = `mkdir -p "$5/bin"; cd "$5/bin"; touch etcd kube-apiserver; chmod +x *; `
	script(t, path, "micromamba", fill+"echo the network broke >&2; exit 1")
	unavailable("the network broke")
	unavailable("the network broke") // so what the first left is not taken for an install

	script(t, path, "conda", fill+`echo "$6 $7 $8" >> "$0.log"`)
	opts.NoInstall = true
	unavailable("not been installed yet")
	opts.NoInstall = false
	var group errgroup.Group
	for range 3 {
		group.Go(func() error { _, err := controlplane.Locate(t.Context(), opts); return err })
	}
	must(t, group.Wait())
	if log, _ := os.ReadFile(filepath.Join(path, "conda.log")); string(log) != "--override-channels --channel conda-forge\n" {
		t.Errorf("want one install, from conda-forge only; got %q", log)
	}
}

func TestAServerThatExitsIsReported(t *testing.T) {
	dir := t.TempDir()
	script(t, dir, "etcd", "echo no space left; exit 1")
	_, err := controlplane.Start(t.Context(), controlplane.Options{Binaries: controlplane.Binaries{Etcd: filepath.Join(dir, "etcd")}})
	if err == nil || !strings.Contains(err.Error(), "etcd ended early") || !strings.Contains(err.Error(), "no space left") {
		t.Errorf("got %v", err)
	}
}
