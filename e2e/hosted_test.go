package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

const hostedProgram = `package main

import (
	"github.com/purlin-iac/purlin"

	"hosted/gen/tofu/hashicorp/tls"
	"hosted/gen/tofu/purlin/lab"
)

func main() { purlin.Run(func(ctx *purlin.Context) error {
	key, err := tls.NewPrivateKey(ctx, "key", &tls.PrivateKeyArgs{Algorithm: purlin.String("ED25519")})
	if err != nil {
		return err
	}
	ctx.Export("private", key.PrivateKeyPem)
	_, err = lab.NewThing(ctx, "thing", &lab.ThingArgs{Name: purlin.String("a"), Password: key.PrivateKeyPem, Size: purlin.Int(1)})
	return err
}) }
`

// The lab provider prints every secret that it gets on standard error.
func TestHostedProviders(t *testing.T) {
	t.Parallel()
	const token = "canary-lab-token-51c7"
	world := tofutest.NewWorld(t)
	p := newProject(t, "hosted", emulator.Options{})
	p.env[install.MirrorVariable] = tofutest.Mirror(t)
	w := &watch{project: p, canaries: []string{token}}
	p.ok("add", "tofu:hashicorp/tls:PrivateKey", "tofu:purlin/lab:Thing")
	p.write("main.go", hostedProgram)

	p.fails("config", "set", "lab:delayMs", "1").says(`did you mean "lab:delay_ms"?`)
	p.fails("config", "set", "lab:delay_ms", "soon").says("give a number")
	p.ok("config", "set", "tofu:purlin/lab:dir", world.Dir)
	p.ok("config", "set", "lab:retry", `{"attempts": 2}`)
	w.exits(0, "config", "set", "lab:token", token).says("stored as a secret")
	p.ok("explain", "tofu:purlin/lab:Thing").says("holdings.none")

	p.fails("up", "--yes", "--sandbox").says("harmless: [tofu:hashicorp/tls]")
	if calls := world.Calls(); len(calls) > 0 {
		t.Errorf("the sandbox reached the provider: %v", calls)
	}

	p.fails("doctor", "--sandbox").says("has not declared tofu:purlin/lab harmless")

	must(t, os.MkdirAll(filepath.Join(p.dir, "quirks/tofu/purlin"), 0o700))
	p.write("quirks/tofu/purlin/lab.yaml", "locators: {dir: []}")
	saved := filepath.Join(p.dir, "plan.json")
	w.check(p.does(plan.Summary{Create: 2}, "preview", "--out", saved))
	p.ok("config", "set", "tofu:purlin/lab:dir", t.TempDir())
	p.fails("up", "--yes", "--plan", saved).says("the saved plan is stale", "location")
	p.ok("config", "set", "tofu:purlin/lab:dir", world.Dir)
	w.check(p.does(plan.Summary{Create: 2}, "up", "--yes", "--plan", saved))
	for _, object := range world.Objects() {
		pem, _ := object["password"].(string)
		w.canaries = append(w.canaries, strings.Split(pem, "\n")[1])
	}
	w.exits(0, "preview", "--expect-no-changes", "--debug")
	w.exits(0, "doctor").says("tofu:purlin/lab", "version 2.0.0")

	world.Break("read", tofutest.Fail)
	w.exits(1, "preview")
	world.Mend("read")

	// With neither the program nor its generated code.
	must(t, os.RemoveAll(filepath.Join(p.dir, "gen")))
	must(t, os.Remove(filepath.Join(p.dir, "main.go")))
	w.exits(0, "refresh", "--yes")
	w.check(p.does(plan.Summary{Delete: 2}, "destroy", "--yes"))
	if left := world.Objects(); len(left) > 0 {
		t.Errorf("%d objects are left", len(left))
	}
}
