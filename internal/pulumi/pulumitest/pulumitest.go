// Package pulumitest builds Pulumi's own programs from the modules in conformance/tools, for tests and benchmarks.
// They are kept in the user's cache. The first build of each takes minutes.
package pulumitest

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/checkout"
)

// Tool is a command, and the folder of its module in the checkout.
type Tool struct{ Module, Package string }

// Pulumi's CLI, its YAML host, and its plugin that wraps any Terraform provider.
var (
	CLI    = Tool{"conformance/tools/pulumi", "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi"}
	YAML   = Tool{"conformance/tools/pulumi-yaml", "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml"}
	Bridge = Tool{"conformance/tools/pulumi-bridge", "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic"}
)

// Offline holds the variables that turn off the CLI's update check and its downloads.
var Offline = []string{
	"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true",
}

// Build brings the command up to date, and returns its path. All tools are in one folder.
func (t Tool) Build(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "purlin", "pulumi-tools")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	// Without -trimpath, whatever GOFLAGS says, so that these long builds are cached once.
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-trimpath=false", "-o", folder+string(filepath.Separator), t.Package)
	if build.Dir, err = checkout.Path(t.Module); err != nil {
		return "", err
	}
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w\n%s", t.Package, err, out)
	}
	return filepath.Join(folder, path.Base(t.Package)), nil
}

// LinkBridge puts the YAML host and the bridge into a folder for the PATH, under the names that Pulumi looks for.
func LinkBridge(ctx context.Context, folder string) error {
	for name, tool := range map[string]Tool{"pulumi-language-yaml": YAML, "pulumi-resource-terraform-provider": Bridge} {
		built, err := tool.Build(ctx)
		if err != nil {
			return err
		}
		if err := os.Symlink(built, filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

const declaration = `packageDeclarationVersion: 1
name: terraform-provider
version: 0.0.0-dev
parameterization: {name: %s, version: 0.0.0, value: %s}
`

// DeclareBridged gives a YAML project the package that the bridge makes of a Terraform provider's binary. It stands
// in for `pulumi package add`, which asks GitHub for the bridge's latest version even when it is Offline.
func DeclareBridged(project, name, binary string) error {
	folder := filepath.Join(project, "sdks", name)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	// The bridge takes the package's name from the binary's.
	link := filepath.Join(folder, "terraform-provider-"+name)
	if err := os.Symlink(binary, link); err != nil {
		return err
	}
	parameter, err := json.Marshal(map[string]map[string]string{"local": {"path": link}})
	if err != nil {
		return err
	}
	text := fmt.Appendf(nil, declaration, name, base64.StdEncoding.EncodeToString(parameter))
	return os.WriteFile(filepath.Join(folder, name+".yaml"), text, 0o600)
}
