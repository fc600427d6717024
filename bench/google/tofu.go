package google

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/conda"
)

const (
	tofuSettings = "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n"
	tofuProvider = `terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

provider "google" {
  access_token                     = "unused"
  project                          = %q
  region                           = %q
  add_terraform_attribution_label  = false
  compute_custom_endpoint          = "%[3]s/compute.googleapis.com/compute/v1/"
  pubsub_custom_endpoint           = "%[3]s/pubsub.googleapis.com/v1/"
  resource_manager_custom_endpoint = "%[3]s/cloudresourcemanager.googleapis.com/v1/"
  secret_manager_custom_endpoint   = "%[3]s/secretmanager.googleapis.com/v1/"
  storage_custom_endpoint          = "%[3]s/storage.googleapis.com/storage/v1/"
}
`
	// The provider asks for the user's name at an address that has no setting. That call ends at this closed port.
	deadProxy = "http://127.0.0.1:9"
)

// Tofu is OpenTofu with its Google provider, in a folder of its own and on an emulator.
type Tofu struct{ program, dir, endpoint string }

// NewTofu makes the folder, with a configuration of the given blocks, and runs init.
func NewTofu(ctx context.Context, dir, endpoint, blocks string) (*Tofu, error) {
	prefix, err := conda.Cached(ctx, "opentofu-google", "opentofu=1.11", "terraform-provider-google=7.33")
	if err != nil {
		return nil, err
	}
	t := &Tofu{filepath.Join(prefix, "bin", "tofu"), dir, endpoint}
	err = errors.Join(os.Mkdir(dir, 0o700), t.Configure(blocks),
		os.WriteFile(t.settings(), fmt.Appendf(nil, tofuSettings, filepath.Join(prefix, "plugins")), 0o600))
	if err == nil {
		_, err = t.Run(ctx, "init")
	}
	return t, err
}

func (t *Tofu) settings() string { return filepath.Join(t.dir, "settings.tfrc") }

// Configure replaces the blocks.
func (t *Tofu) Configure(blocks string) error {
	return os.WriteFile(filepath.Join(t.dir, "main.tf"), []byte(fmt.Sprintf(tofuProvider, projectID, region, t.endpoint)+blocks), 0o600)
}

// Run times a command.
func (t *Tofu) Run(ctx context.Context, verb string, args ...string) (measure.Usage, error) {
	cmd := exec.CommandContext(ctx, t.program, append([]string{verb, "-input=false", "-no-color"}, args...)...)
	cmd.Dir, cmd.Env = t.dir, measure.Environ("HOME="+t.dir, "TF_CLI_CONFIG_FILE="+t.settings(), "CHECKPOINT_DISABLE=1",
		"TF_IN_AUTOMATION=1", "HTTPS_PROXY="+deadProxy, "HTTP_PROXY="+deadProxy, "NO_PROXY=127.0.0.1")
	return measure.Time(cmd)
}
