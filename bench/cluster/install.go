package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/controlplane"
)

const tofuProvider = "registry.terraform.io/hashicorp/kubernetes"

// findKubectl prefers the one that came with the server, whose version matches.
func findKubectl(ctx context.Context) (string, error) {
	servers, err := controlplane.Locate(ctx, controlplane.LocateOptions{})
	if err != nil {
		return "", err
	}
	if program, err := exec.LookPath(filepath.Join(filepath.Dir(servers.APIServer), "kubectl")); err == nil {
		return program, nil
	}
	return exec.LookPath("kubectl")
}

// findTofu returns OpenTofu and a mirror that holds its provider, as conda-forge lays
// them out: from the PATH, or else from the user's cache, where it installs them.
func findTofu(ctx context.Context, logf func(string, ...any)) (program, mirror string, err error) {
	if program, err = exec.LookPath("tofu"); err == nil {
		if mirror = filepath.Join(program, "..", "..", "plugins"); hasProvider(mirror) {
			return program, mirror, nil
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", "", err
	}
	prefix := filepath.Join(cache, "purlin", "opentofu")
	if mirror = filepath.Join(prefix, "plugins"); !hasProvider(mirror) {
		logf("installing OpenTofu and its Kubernetes provider into %s with micromamba; this happens once", prefix)
		if err := installTofu(ctx, prefix); err != nil {
			return "", "", fmt.Errorf("%w\nnext: put micromamba on the PATH, or conda-forge's opentofu and terraform-provider-kubernetes", err)
		}
	}
	return filepath.Join(prefix, "bin", "tofu"), mirror, nil
}

func hasProvider(mirror string) bool {
	_, err := os.Stat(filepath.Join(mirror, filepath.FromSlash(tofuProvider)))
	return err == nil
}

// installTofu leaves the prefix whole or absent.
func installTofu(ctx context.Context, prefix string) error {
	partial := prefix + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if _, err := measure.Time(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", partial,
		"--override-channels", "--channel", "conda-forge", "opentofu=1.11", "terraform-provider-kubernetes=3.1")); err != nil {
		return err
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	return os.Rename(partial, prefix)
}
