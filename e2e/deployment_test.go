package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func deployment(bucket, more string) string {
	config := fmt.Sprintf("resources:\n- {name: %s, type: storage.v1.bucket}\n", bucket)
	return program("dm", fmt.Sprintf(`ok(deploymentmanager.NewDeployment(ctx, "d", &deploymentmanager.DeploymentArgs{
	Target: &deploymentmanager.TargetConfigurationArgs{Config: &deploymentmanager.ConfigFileArgs{Content: purlin.String(%q)}},
	%s
}))`, config, more))
}

func TestDeploymentPolicies(t *testing.T) {
	t.Parallel()
	p := newProject(t, "dm", emulator.Options{}, "deploymentmanager/alpha:Deployment")
	p.write("main.go", deployment("kept", `DeletePolicy: deploymentmanager.DeploymentDeletePolicyAbandon,`))
	p.up(plan.Summary{Create: 1})
	p.does(plan.Summary{Delete: 1}, "destroy", "--yes")
	has(t, p.only("b"), "name", `"kept"`)

	// The bucket now exists, and by default a deployment does not adopt it. The
	// failed deployment stays in state, and the next run repairs it.
	p.write("main.go", deployment("kept", ""))
	p.fails("up", "--yes").says("kept", "exists")
	name := p.only("deployments").Get("name").String()
	p.write("main.go", deployment("kept", `CreatePolicy: deploymentmanager.DeploymentCreatePolicyCreateOrAcquire,
		Credential: &deploymentmanager.CredentialArgs{BasicAuth: &deploymentmanager.BasicAuthArgs{Password: purlin.String("hunter2-dm")}},`))
	p.ok("preview").says("credential", "[secret]").omits("hunter2-dm")
	p.up(plan.Summary{Update: 1})
	has(t, p.only("deployments"), "name", name)
	p.ok("state", "export").omits("hunter2-dm")

	p.edit("Credential:", `Description: purlin.String("edited"), Credential:`)
	p.google.Inject(emulator.Fault{Method: "deploymentmanager.deployments.update", Edit: map[string]any{"fingerprint": "c3RhbGU="}})
	p.up(plan.Summary{Update: 1})
	if writes := p.writes(); len(writes) != 2 || writes[0].Status == 200 {
		t.Errorf("the writes were %+v, want one refused as stale and then one more", writes)
	}

	p.write("main.go", deployment("elsewhere", `Project: purlin.String("other"),`))
	p.write("purlin.dev.yaml", "allowDataLoss: [d]\n")
	p.up(plan.Summary{Replace: 1})
	has(t, p.only("b"), "name", `"elsewhere"`)
	if link := p.only("deployments").Get("selfLink").Text(); !strings.Contains(link, "/projects/other/") {
		t.Errorf("the deployment is %s", link)
	}
}

func TestGetAndLookup(t *testing.T) {
	t.Parallel()
	p := newFleet(t)
	p.useCluster("reads")
	p.ok("up", "--yes")
	id := func(collection string) string { return p.only(collection).Get("selfLink").Text() }
	p.write("main.go", fmt.Sprintf(`package main
import (
	"errors"
	"github.com/purlin-iac/purlin"
	alpha "fleet/gen/google/compute/alpha"
	beta "fleet/gen/google/compute/beta"
	dm "fleet/gen/google/deploymentmanager/alpha"
	corev1 "fleet/gen/kubernetes/core/v1"
)
func ok[T any](v T, err error) T { if err != nil { panic(err) }; return v }
func main() { purlin.Run(func(ctx *purlin.Context) error {
	ctx.Export("status", ok(alpha.GetReservation(ctx, "r", purlin.String(%[1]q))).Status)
	ctx.Export("target", ok(alpha.GetAutoscaler(ctx, "a", purlin.String(%[2]q))).Target)
	ctx.Export("overcommit", ok(beta.GetNodeTemplate(ctx, "n", purlin.String(%[3]q))).CpuOvercommitType)
	ctx.Export("manifest", ok(dm.GetDeployment(ctx, "d", purlin.String(%[4]q))).Manifest)
	ctx.Export("owner", purlin.Lookup(ok(corev1.GetConfigMapPatch(ctx, "c", purlin.String("reads/fleet"))).Data, "owner"))
	ctx.Export("count", ok(alpha.LookupReservation(ctx, %[1]q)).SpecificReservation.Count)
	_, err := alpha.LookupReservation(ctx, %[1]q+"-not")
	ctx.Export("missing", errors.Is(err, purlin.ErrNotFound))
	return nil
}) }
`, id("reservations"), id("autoscalers"), id("nodeTemplates"), id("deployments")))
	p.google.ClearRequests()
	p.ok("stack", "new", "reader")
	p.does(plan.Summary{}, "up", "--yes", "--stack", "reader")
	p.ok("output", "--stack", "reader").says("status: READY", "target: "+id("instanceGroupManagers"), "overcommit: ENABLED",
		"/manifests/", "owner: platform", "count: 2", "missing: true")
	p.does(plan.Summary{}, "destroy", "--yes", "--stack", "reader")
	p.wrote()
}
