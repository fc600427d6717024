package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

func TestFindingAndImportingHostedTypes(t *testing.T) {
	t.Parallel()
	world := tofutest.NewWorld(t)
	world.Put("t1", map[string]any{
		"id": "t1", "name": "a", "size": 0.5, "enabled": false, "password": "imported-password", "ports": []any{80},
		"network": []any{map[string]any{"cidr": "10.0.0.0/8", "mtu": 1460}},
		"rule":    []any{map[string]any{"port": 22, "protocol": "udp", "uid": "u1"}}, "token": "imported-token",
	})
	p := newProject(t, "finding", emulator.Options{})
	p.env[install.MirrorVariable] = tofutest.Mirror(t)

	p.ok("types", "tofu:hashicorp/tls").says("tofu:hashicorp/tls:PrivateKey\n", "tofu:hashicorp/tls:LookupPublicKey\n").omits("google")
	p.ok("types", "--lookups", "tofu:hashicorp/tls", "key").says("LookupPublicKey").omits("PrivateKey", "LookupCertificate")
	p.ok("explain", "tofu:hashicorp/tls@4.3.0:tls_private_key").says("Holds data: no", "rsa_bits", `Algorithm: purlin.String("ALGORITHM")`)
	p.ok("explain", "tofu:purlin/lab:LookupThing").says("lab.LookupThing(ctx, &lab.LookupThingArgs{")
	p.ok("explain", "tofu:purlin/lab:Provider").says("delay_ms", "lab.NewProvider(")
	p.ok("explain", "tofu:purlin/lab:Thing.Owner").says("owner.pin", "secret")
	p.fails("import", "tofu:purlin/lab:LookupThing", "a", "t1").says("nothing to import")
	for _, name := range []string{install.LockFile, "gen/tofu"} {
		if _, err := os.Stat(filepath.Join(p.dir, name)); err == nil {
			t.Fatalf("looking has made %s", name)
		}
	}

	// As in a project that an earlier release made.
	must(t, os.Remove(filepath.Join(p.dir, "purlin-sdk", "binding", "hosted.go")))
	p.ok("add", "tofu:purlin/lab:Note").says("Wrote the runtime")
	p.ok("types", "lab_ticket").says("tofu:purlin/lab:Ticket")
	p.ok("explain", "purlin/lab:Ticket").says("lab.NewTicket(")
	p.ok("add", "purlin/lab:Ticket").says("Added tofu:purlin/lab:Ticket.")

	p.ok("config", "set", "lab:dir", world.Dir)
	p.paste(p.imports("tofu:purlin/lab:lab_thing", "a", "t1").says("&lab.ThingNetworkArgs{").omits("imported-password"))
	p.does(plan.Summary{Same: 1}, "preview")
}
