package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

var fleetTypes = []string{
	"compute/alpha:Reservation", "compute/alpha:Autoscaler", "compute/alpha:InstanceTemplate", "compute/alpha:InstanceGroupManager",
	"compute/beta:NodeTemplate", "deploymentmanager/alpha:Deployment", "core/v1:ConfigMap", "core/v1:ConfigMapPatch",
}

func newFleet(t *testing.T) *project {
	p := newProject(t, "fleet", emulator.Options{}, fleetTypes...)
	p.write("main.go", read(t, "../examples/fleet/main.go"))
	return p
}

const fleetMap = "/api/v1/namespaces/fleet/configmaps/fleet"

func liveFleetMap(t *testing.T) value.Value {
	_, object := cluster.Do(t, "GET", fleetMap, "")
	return object
}

// TestFleet is one story, so each stage builds on those before it.
func TestFleet(t *testing.T) {
	t.Parallel()
	p := newFleet(t)
	p.useCluster("fleet")
	for _, stage := range []func(*project){
		fleetIsCreated, reservationResizes, reservationIsShared, autoscalerUpdates, nodeTemplateIsReplaced,
		reservationIsReplaced, deploymentPreviewsAndDeploys, patchConflicts, patchIsRemoved, fleetIsDestroyed,
	} {
		stage(p)
	}
}

func fleetIsCreated(p *project) {
	t := p.t
	previewed := p.does(plan.Summary{Create: 8}, "preview")
	p.wrote()
	has(t, liveFleetMap(t), "code", "404")
	p.fails("up").says("no terminal", "--yes")
	p.wrote()

	if n := strings.Count(p.up(plan.Summary{Create: 8}).stdout, "2027-06-30"); n != 1 {
		t.Errorf("the end of Deployment Manager was announced %d times, want once", n)
	}
	reservation, template := p.only("reservations"), p.only("nodeTemplates")
	previewed.says(reservation.Get("name").Text())
	has(t, reservation, "specificReservation.count", `"2"`, "specificReservation.instanceProperties.machineType", `"n2-standard-4"`)
	has(t, template, "cpuOvercommitType", `"ENABLED"`, "nodeAffinityLabels.workload", `"batch"`)
	has(t, p.only("autoscalers"), "autoscalingPolicy.minNumReplicas", "0", "target", p.only("instanceGroupManagers").Get("selfLink").String())
	has(t, p.only("deployments"), "labels[0].value", p.only("instanceGroupManagers").Get("name").String())
	has(t, p.only("b"), "name", `"fleet-logs"`)
	has(t, liveFleetMap(t), "data.owner", `"platform"`, "data.reserved", `"2 x n2-standard-4"`,
		"data.nodeTemplate", template.Get("selfLink").String())
	if got := p.ok("output", "reservation").stdout; got != reservation.Get("name").Text()+"\n" {
		t.Errorf("the output is %q, and the reservation %s", got, reservation.Get("name"))
	}

	ids := map[uuid.UUID]bool{}
	for _, request := range p.writes() {
		if !strings.HasPrefix(request.Method, "compute.") {
			if policy := request.Query.Get("createPolicy"); policy != "CREATE" {
				t.Errorf("%s has the create policy %q, which adopts what exists", request.Method, policy)
			}
			continue
		}
		id, err := uuid.Parse(request.Query.Get("requestId"))
		if err != nil || ids[id] {
			t.Errorf("%s has the request id %q, want a fresh UUID", request.Method, request.Query.Get("requestId"))
		}
		ids[id] = true
	}
}

func reservationResizes(p *project) {
	before := p.only("reservations")
	must(p.t, p.google.Edit("reservations/"+before.Get("name").Text(), map[string]any{"specificReservation.inUseCount": "1"}))
	p.ok("preview", "--expect-no-changes")
	p.edit("Count: purlin.Int(2)", "Count: purlin.Int(3)")
	p.ok("preview").says(`specificReservation.count: "2" → "3"`).omits("inUseCount")
	p.up(plan.Summary{Update: 2})
	p.wrote("compute.reservations.resize")
	has(p.t, p.only("reservations"), "id", before.Get("id").String(), "specificReservation.count", `"3"`)
	has(p.t, liveFleetMap(p.t), "data.reserved", `"3 x n2-standard-4"`)
}

func reservationIsShared(p *project) {
	p.edit("Zone: zone,\n\t\tSpecificReservation:", `Zone: zone,
		DeleteAtTime: purlin.String("2040-01-01T00:00:00Z"),
		ShareSettings: &compute.ShareSettingsArgs{
			ShareType: compute.ShareSettingsShareTypeSpecificProjects,
			ProjectMap: purlin.Map[compute.ShareSettingsProjectConfig]{
				"friend": &compute.ShareSettingsProjectConfigArgs{ProjectId: purlin.String("friend")},
			},
		},
		SpecificReservation:`)
	p.ok("up", "--yes")
	p.ok("preview", "--expect-no-changes")
	number := emulator.ProjectNumber("friend")
	has(p.t, p.only("reservations"), "deleteAtTime", `"2040-01-01T00:00:00Z"`, "shareSettings.projectMap."+number+".projectId", `"`+number+`"`)
	if last := p.writes()[len(p.writes())-1]; last.Method != "compute.reservations.update" || len(last.Query["paths"]) == 0 {
		p.t.Errorf("the last write was %+v, want an update with paths", last)
	}
}

func autoscalerUpdates(p *project) {
	p.edit("MaxNumReplicas: purlin.Int(10),", "MaxNumReplicas: purlin.Int(20), CoolDownPeriodSec: purlin.Int(200),")
	p.up(plan.Summary{Update: 1})
	request := p.wrote("compute.autoscalers.update")[0]
	name := p.only("autoscalers").Get("name").Text()
	if !strings.HasSuffix(request.Path, "/autoscalers") || request.Query.Get("autoscaler") != name {
		p.t.Errorf("the update went to %s?%s", request.Path, request.Query.Encode())
	}
	has(p.t, p.only("autoscalers"), "autoscalingPolicy.maxNumReplicas", "20", "autoscalingPolicy.minNumReplicas",
		"0", "autoscalingPolicy.coolDownPeriodSec", "200")

	p.edit(" CoolDownPeriodSec: purlin.Int(200),", "")
	p.up(plan.Summary{Update: 1})
	has(p.t, p.only("autoscalers"), "autoscalingPolicy.coolDownPeriodSec", "60")
}

func nodeTemplateIsReplaced(p *project) {
	p.edit(`"batch"`, `"web"`)
	p.ok("preview").says("the new one is made first", `nodeAffinityLabels.workload: "batch" → "web"  (forces replacement)`)
	p.up(plan.Summary{Replace: 1, Update: 1})
	p.wrote("compute.nodeTemplates.insert", "compute.nodeTemplates.delete")
	has(p.t, p.only("nodeTemplates"), "nodeAffinityLabels.workload", `"web"`)
	has(p.t, liveFleetMap(p.t), "data.nodeTemplate", p.only("nodeTemplates").Get("selfLink").String())
}

func reservationIsReplaced(p *project) {
	before := p.only("reservations")
	p.edit("Zone: zone,\n\t\tDeleteAtTime", "Zone: purlin.String(\"us-central1-b\"),\n\t\tDeleteAtTime")
	p.ok("preview").says(`zone: "us-central1-a" → "us-central1-b"  (forces replacement)`, "warning:", "capacity")
	p.google.ClearRequests()
	// The plan cannot know the new count, but the apply finds the patch unchanged.
	p.does(plan.Summary{Replace: 1}, "up", "--yes", "--allow-data-loss", "capacity")
	p.wrote("compute.reservations.insert", "compute.reservations.delete")
	after := p.only("reservations")
	if value.Equal(after.Get("name"), before.Get("name")) || !strings.HasSuffix(after.Get("zone").Text(), "-b") {
		p.t.Errorf("the reservation is %s", after)
	}
}

func deploymentPreviewsAndDeploys(p *project) {
	p.edit("name: fleet-logs", "name: fleet-audit", "&deploymentmanager.DeploymentArgs{",
		"&deploymentmanager.DeploymentArgs{\nPreview: purlin.Bool(true),")
	p.ok("config", "set", "allowDataLoss", "logs") // the bucket of the old name goes
	p.up(plan.Summary{Update: 1})
	has(p.t, p.only("b"), "name", `"fleet-logs"`)

	p.edit("Preview: purlin.Bool(true)", "Preview: purlin.Bool(false)")
	p.up(plan.Summary{Update: 1})
	has(p.t, p.only("b"), "name", `"fleet-audit"`)
}

func patchConflicts(p *project) {
	cluster.Do(p.t, "PATCH", fleetMap+"?fieldManager=oncall", `{"data":{"pager":"theirs"}}`)
	p.edit(`"nodeTemplate": tenant.SelfLink,`, `"nodeTemplate": tenant.SelfLink, "pager": purlin.String("ours"),`)
	p.fails("preview").says("pager", "oncall")
	p.fails("up", "--yes").says("pager", "oncall")
	has(p.t, liveFleetMap(p.t), "data.pager", `"theirs"`)

	p.edit("ConfigMapPatchArgs{\n\t\tMetadata: &metav1.ObjectMetaArgs{",
		"ConfigMapPatchArgs{\n\t\tMetadata: &metav1.ObjectMetaArgs{Annotations: "+
			"purlin.StringMap{\"pulumi.com/patchForce\": purlin.String(\"true\")}, ")
	p.up(plan.Summary{Update: 1})
	has(p.t, liveFleetMap(p.t), "data.pager", `"ours"`)
}

func patchIsRemoved(p *project) {
	uid := liveFleetMap(p.t).Get("metadata", "uid").String()
	p.edit("purlin.Must(corev1.NewConfigMapPatch(", "_ = func() {\npurlin.Must(corev1.NewConfigMapPatch(",
		"purlin.DependsOn(settings)))", "purlin.DependsOn(settings)))\n}")
	p.up(plan.Summary{Delete: 1})
	has(p.t, liveFleetMap(p.t), "metadata.uid", uid, "data", `{"owner":"platform","pager":"theirs"}`)
}

func fleetIsDestroyed(p *project) {
	p.does(plan.Summary{Delete: 7}, "destroy", "--yes")
	if left := p.objects(); len(left) > 0 {
		p.t.Errorf("the emulator still has %v", left)
	}
	has(p.t, liveFleetMap(p.t), "code", "404")
	p.does(plan.Summary{}, "destroy", "--yes")
}

// TestSandbox runs with settings that would reach real things, and checks that none does.
func TestSandbox(t *testing.T) {
	t.Parallel()
	p := newFleet(t)
	p.useCluster("not-the-sandbox")
	p.ok("config", "rm", "kubernetes:namespace")
	p.env["PURLIN_STATE"] = filepath.Join(p.dir, "real.db")
	p.does(plan.Summary{Create: 8}, "up", "--sandbox", "--yes")
	p.ok("preview", "--sandbox", "--expect-no-changes")
	p.ok("output", "--sandbox", "reservation").says("capacity-")
	if _, err := os.Stat(p.env["PURLIN_STATE"]); err == nil {
		t.Error("the sandbox used PURLIN_STATE")
	}
	if requests := p.google.Requests(); len(requests) > 0 {
		t.Errorf("the sandbox used PURLIN_GOOGLE_ENDPOINT: %v", requests)
	}
	if status, _ := cluster.Do(t, "GET", "/api/v1/namespaces/default/configmaps/fleet", ""); status != 404 {
		t.Error("the sandbox used KUBECONFIG")
	}
	p.fails("output", "reservation").says("does not exist")
	p.does(plan.Summary{Delete: 8}, "destroy", "--sandbox", "--yes")
}

func TestFleetExampleIsCurrent(t *testing.T) {
	t.Parallel()
	p := newProject(t, "fleet", emulator.Options{})
	generated := filepath.Join(p.dir, "gen")
	must(t, os.RemoveAll(generated))
	p.ok(append([]string{"add", "--facts-only"}, fleetTypes...)...)
	must(t, filepath.WalkDir(generated, func(path string, entry os.DirEntry, err error) error {
		if name := strings.TrimPrefix(path, p.dir); err == nil && !entry.IsDir() && read(t, path) != read(t, "../examples/fleet"+name) {
			t.Errorf("examples/fleet%s is out of date; run `make generate`", name)
		}
		return err
	}))
}
