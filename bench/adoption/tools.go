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

	"github.com/purlin-iac/purlin/bench/google"
	"github.com/purlin-iac/purlin/bench/measure"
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

func importWithTofu(ctx context.Context, s measure.Setup, e *estate) ([]measure.Usage, error) {
	var blocks []byte
	for _, o := range e.objects {
		blocks = fmt.Appendf(blocks, "\nimport {\n  to       = %s.%s\n  id       = %q\n  provider = google\n}\n", o.terraform, o.name, o.id())
	}
	tofu, err := google.NewTofu(ctx, filepath.Join(s.Dir, e.name), e.server.URL, string(blocks))
	if err != nil {
		return nil, err
	}
	planned, err := tofu.Run(ctx, "plan", "-generate-config-out=generated.tf", "-parallelism=64", "-out=plan")
	if err != nil {
		return nil, err
	}
	applied, err := tofu.Run(ctx, "apply", "-parallelism=64", "plan")
	if want := fmt.Sprintf("Resources: %d imported", len(e.objects)); err == nil && !bytes.Contains(applied.Stdout, []byte(want)) {
		err = fmt.Errorf("OpenTofu did not say %q", want)
	}
	return []measure.Usage{planned, applied}, err
}
