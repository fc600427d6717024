package adoption

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/conda"
)

// adoptWithPurlin gives Purlin what the import blocks give OpenTofu: each object's type and id, here as a state.
func adoptWithPurlin(ctx context.Context, s measure.Setup, e *estate) ([]measure.Usage, error) {
	dir, state := filepath.Join(s.Dir, e.name), filepath.Join(s.Dir, e.name+".tfstate")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(state, e.state(), 0o600)); err != nil {
		return nil, err
	}
	run := func(args ...string) (measure.Usage, error) {
		cmd := exec.CommandContext(ctx, s.Purlin, args...)
		cmd.Dir, cmd.Env = dir, measure.Environ("PURLIN_GOOGLE_ENDPOINT="+e.server.URL,
			"PURLIN_KEY_FILE="+filepath.Join(s.Dir, "key.txt"), "KUBECONFIG="+filepath.Join(s.Dir, "none"))
		return measure.Time(cmd)
	}
	usage, err := run("adopt", "terraform", state, "--yes", "--json", "--facts-only")
	if got := bytes.Count(usage.Stdout, []byte(`"imported":true`)); err == nil && got != len(e.objects) {
		err = fmt.Errorf("%d of %d objects were adopted", got, len(e.objects))
	}
	return []measure.Usage{usage}, err
}

func (e *estate) state() []byte {
	var resources []any
	for _, o := range e.objects {
		attributes := map[string]any{"id": o.id(), "name": o.name, "project": project}
		resources = append(resources, map[string]any{
			"mode": "managed", "type": o.terraform, "name": o.name, "provider": `provider["registry.terraform.io/hashicorp/google"]`,
			"instances": []any{map[string]any{"schema_version": 0, "attributes": attributes}},
		})
	}
	text, _ := json.Marshal(map[string]any{ // it cannot fail
		"version": 4, "terraform_version": "1.11.0", "serial": 1, "lineage": e.name, "resources": resources,
	})
	return text
}

const (
	tofuSettings = "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n"
	tofuProvider = `terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

provider "google" {
  access_token            = "unused"
  project                 = %q
  region                  = %q
  compute_custom_endpoint = %q
  pubsub_custom_endpoint  = %q
}
`
	// The provider asks for the user's name at an address that has no setting. That call ends at this closed port.
	deadProxy = "http://127.0.0.1:9"
)

func importWithTofu(ctx context.Context, s measure.Setup, e *estate) ([]measure.Usage, error) {
	prefix, err := conda.Cached(ctx, "opentofu-google", "opentofu=1.11", "terraform-provider-google=7.33")
	if err != nil {
		return nil, err
	}
	dir, settings := filepath.Join(s.Dir, e.name), filepath.Join(s.Dir, "settings.tfrc")
	blocks := fmt.Appendf(nil, tofuProvider, project, region, e.server.URL+computeAPI, e.server.URL+pubsubAPI)
	for _, o := range e.objects {
		blocks = fmt.Appendf(blocks, "\nimport {\n  to       = %s.%s\n  id       = %q\n  provider = google\n}\n", o.terraform, o.name, o.id())
	}
	run := func(verb string, args ...string) (measure.Usage, error) {
		args = append([]string{verb, "-input=false", "-no-color"}, args...)
		cmd := exec.CommandContext(ctx, filepath.Join(prefix, "bin", "tofu"), args...)
		cmd.Dir, cmd.Env = dir, measure.Environ("HOME="+dir, "TF_CLI_CONFIG_FILE="+settings, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1",
			"HTTPS_PROXY="+deadProxy, "HTTP_PROXY="+deadProxy, "NO_PROXY=127.0.0.1")
		return measure.Time(cmd)
	}
	err = errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), blocks, 0o600),
		os.WriteFile(settings, fmt.Appendf(nil, tofuSettings, filepath.Join(prefix, "plugins")), 0o600))
	if err != nil {
		return nil, err
	}
	if _, err := run("init"); err != nil {
		return nil, err
	}
	planned, err := run("plan", "-generate-config-out=generated.tf", "-parallelism=64", "-out=plan")
	if err != nil {
		return nil, err
	}
	applied, err := run("apply", "-parallelism=64", "plan")
	if want := fmt.Sprintf("Resources: %d imported", len(e.objects)); err == nil && !bytes.Contains(applied.Stdout, []byte(want)) {
		err = fmt.Errorf("OpenTofu did not say %q", want)
	}
	return []measure.Usage{planned, applied}, err
}
