package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
)

const tofuProvider = "registry.terraform.io/hashicorp/kubernetes"

// findKubectl returns the kubectl of the server's version: the one that came with it, or
// else conda-forge's. One from the PATH may be several times slower, and flatter Purlin.
func findKubectl(ctx context.Context) (string, error) {
	servers, err := controlplane.Locate(ctx, controlplane.LocateOptions{})
	if err != nil {
		return "", err
	}
	if program, err := exec.LookPath(filepath.Join(filepath.Dir(servers.APIServer), "kubectl")); err == nil {
		return program, nil
	}
	said, err := exec.CommandContext(ctx, servers.APIServer, "--version").Output()
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(semver.MajorMinor(strings.TrimSpace(strings.TrimPrefix(string(said), "Kubernetes"))), "v")
	prefix, err := conda.Cached(ctx, "kubectl-"+version, "kubernetes-client="+version)
	if err != nil {
		return "", &diag.Error{Cause: err, Next: fmt.Sprintf("put kubectl %s beside %s", version, servers.APIServer)}
	}
	return filepath.Join(prefix, "bin", "kubectl"), nil
}

// findTofu returns OpenTofu and a mirror that holds its provider, as conda-forge lays
// them out: from the PATH, or else from the user's cache, where it installs them.
func findTofu(ctx context.Context) (program, mirror string, err error) {
	program, err = exec.LookPath("tofu")
	if err == nil {
		mirror = filepath.Join(program, "..", "..", "plugins")
		if hasProvider(mirror) {
			return program, mirror, nil
		}
	}
	prefix, err := conda.Cached(ctx, "opentofu", "opentofu=1.11", "terraform-provider-kubernetes=3.1")
	if err != nil {
		return "", "", &diag.Error{Cause: err, Next: "put conda-forge's opentofu and terraform-provider-kubernetes on the PATH"}
	}
	return filepath.Join(prefix, "bin", "tofu"), filepath.Join(prefix, "plugins"), nil
}

func hasProvider(mirror string) bool {
	_, err := os.Stat(filepath.Join(mirror, filepath.FromSlash(tofuProvider)))
	return err == nil
}
