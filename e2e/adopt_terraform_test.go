package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/e2e/setup"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAdoptTerraform(t *testing.T) {
	t.Parallel()
	configuration := t.TempDir()
	must(t, os.CopyFS(configuration, os.DirFS("../internal/adopt/terraform/testdata/odd")))
	for _, args := range [][]string{{"init", "-plugin-dir", tofutest.Mirror(t)}, {"apply", "-auto-approve"}} {
		cmd := exec.CommandContext(t.Context(), tofutest.OpenTofu(t), args...)
		cmd.Dir, cmd.Env = configuration, []string{"HOME=" + configuration, "CHECKPOINT_DISABLE=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("tofu %s: %v\n%s", args[0], err, out)
		}
	}
	file := filepath.Join(configuration, "terraform.tfstate")
	state, err := value.ParseJSON([]byte(read(t, file)))
	must(t, err)
	password := state.Get("outputs", "password", "value").Text()

	sandbox := setup.NewSandbox(t, emulator.Options{})
	p := &project{t: t, dir: filepath.Join(sandbox.Home, "shop"), google: sandbox.Google, env: sandbox.Env}
	must(t, os.Mkdir(p.dir, 0o700))
	p.env[install.MirrorVariable] = tofutest.Mirror(t)
	p.fails("adopt", "terraform", file, "--yes").says("--allow-provider hashicorp/random")

	cmd := p.command("adopt", "terraform", "-", "--configuration", configuration, "--yes", "--json",
		"--allow-provider", "hashicorp/random,hashicorp/tls,hashicorp/local")
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(read(t, file)), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, &stderr)
	}
	adoption := result{t: t, stdout: string(out), stderr: stderr.String()}
	adoption.says(`"stays":["terraform_data.d"]`).summary()
	w := &watch{project: p, canaries: []string{password, "made-up-token-4711"}}
	w.check(adoption)

	p.ok("preview", "--expect-no-changes")
	var outputs map[string]any
	must(t, json.Unmarshal([]byte(p.ok("output", "--json", "--show-secrets").stdout), &outputs))
	if outputs["password"] != password || outputs["url"] != state.Get("outputs", "url", "value").Text() {
		t.Errorf("the outputs have changed: %v", outputs)
	}
	// The project has the providers now, and the stack every resource.
	p.ok("adopt", "terraform", file, "--yes").says(`terraform state rm 'random_id.k["it'\''s"]'`)
	p.ok("preview", "--expect-no-changes")
}
