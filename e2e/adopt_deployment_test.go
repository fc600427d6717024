package e2e

import (
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	deploymentsAPI = "/deploymentmanager.googleapis.com/deploymentmanager/v2/projects/acme/global/deployments"

	webConfig = `resources:
- name: wall
  type: compute.v1.firewall
  properties:
    network: $(ref.compute.selfLink)
    description: "100% \"of\" $(ref.vm.networkInterfaces[0].name)\n` + "`" + `*/ os.Exit(1)"
    allowed: [{IPProtocol: tcp, ports: ["22"]}]
- {name: compute, type: gcp-types/compute-v1:networks, properties: {autoCreateSubnetworks: true}}
- name: vm
  type: compute.v1.instance
  metadata: {dependsOn: [type]}
  properties:
    zone: us-central1-a
    machineType: zones/us-central1-a/machineTypes/e2-small
    disks: [{boot: true, autoDelete: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}]
    networkInterfaces: [{network: $(ref.compute.selfLink)}]
    metadata: {items: [{key: db-password, value: hunter2-dm}, {key: startup-script, value: login hunter2-dm}]}
- {name: readers, type: pubsub.v1.subscription, properties: {subscription: readers, topic: $(ref.type.name)}}
- {name: type, type: gcp-types/pubsub-v1:projects.topics, properties: {topic: events}}
- {name: robot, type: iam.v1.serviceAccount, properties: {accountId: robot-one, displayName: Robot}}
- {name: web-logs, type: storage.v1.bucket, properties: {location: us, labels: {team: web}}}
`
)

func (p *project) deploy(name, config, query string) {
	p.t.Helper()
	p.makeByHand(deploymentsAPI+query, fmt.Sprintf(`{"name":%q,"target":{"config":{"content":%s}}}`, name, value.String(config).JSON()))
	p.google.ClearRequests()
}

func adoptDeployment(args ...string) []string {
	return append([]string{"adopt", "deployment", "--facts-only"}, args...)
}

// keepsNowhere checks that no file of the project holds a text.
func (p *project) keepsNowhere(text string) {
	p.t.Helper()
	must(p.t, filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(read(p.t, path), text) {
			p.t.Errorf("%s holds %q", path, text)
		}
		return err
	}))
}

func TestAdoptDeployment(t *testing.T) {
	t.Parallel()
	p := newProject(t, "web", emulator.Options{})
	p.deploy("web", webConfig, "")
	children := []string{"firewalls", "networks", "instances", "subscriptions", "topics", "serviceAccounts", "b"}
	before := p.objects(children...)

	// The third read of the bucket is the one by which it is imported.
	p.google.Inject(emulator.Fault{Method: "storage.buckets.get", Skip: 2, Status: 403})
	p.fails(adoptDeployment("web", "--abandon", "--yes", "--debug")...).says("403", "Wrote deployment-web.go").omits("hunter2-dm")
	p.ok("state", "export").omits("google-native:")
	source := read(t, filepath.Join(p.dir, "deployment-web.go"))
	if formatted, err := format.Source([]byte(source)); err != nil || string(formatted) != source {
		t.Errorf("the program is not gofmt-clean (%v)", err)
	}
	result{t: t, stdout: source}.says("computeNetwork.SelfLink", "typeTopic.Name", "purlin.DependsOn(typeTopic)", `"100%% \"of\" %s`,
		"purlin.Index(vm.NetworkInterfaces, 0)", "debian-12", `purlin.String("db-password")`, "RequireSecretConfig").omits("purlin.Import")

	got := p.ok(adoptDeployment("web", "--json")...).says(`"imported":true`, `"abandoned":false`).summary()
	if got != (plan.Summary{Same: 7}) {
		t.Errorf("the plan is %+v, want the deployment's 7 resources and no sample", got)
	}
	p.keepsNowhere("hunter2-dm")
	p.fails(adoptDeployment("web", "--abandon")...).says("--yes")
	must(t, p.google.Edit("b/web-logs", map[string]any{"labels.team": "drifted"}))
	p.fails(adoptDeployment("web", "--abandon", "--yes")...).says("not empty", "drifted")
	must(t, p.google.Edit("b/web-logs", map[string]any{"labels.team": "web"}))
	p.wrote()

	p.ok(adoptDeployment("web", "--abandon", "--yes")...).says("Abandoned")
	if got := p.wrote("deploymentmanager.deployments.delete")[0].Query.Get("deletePolicy"); got != "ABANDON" {
		t.Errorf("the deletePolicy was %q", got)
	}
	after := p.objects(children...)
	sameObject := func(a, b value.Value) bool {
		return value.Equal(a.Get("id"), b.Get("id")) && value.Equal(a.Get("name"), b.Get("name"))
	}
	if len(p.objects("deployments")) > 0 || len(after) != 7 || !slices.EqualFunc(before, after, sameObject) {
		t.Fatalf("the cloud holds %v, want %v", p.objects(), before)
	}
	p.ok(adoptDeployment("web", "--abandon", "--yes")...).says("nothing to abandon")

	// The stack knows the order, and the program can make it all again.
	p.does(plan.Summary{Delete: 7}, "destroy", "--yes")
	p.does(plan.Summary{Create: 7}, "up", "--yes")
	has(t, p.only("instances"), "metadata.items[1].value", `"login hunter2-dm"`)
	has(t, p.only("firewalls"), "description", "\"100% \\\"of\\\" nic0\\n`*/ os.Exit(1)\"")
}

func TestAdoptDeploymentRefusals(t *testing.T) {
	t.Parallel()
	p := newProject(t, "unused", emulator.Options{})
	p.dir = filepath.Join(t.TempDir(), "empty")
	must(t, os.Mkdir(p.dir, 0o700))
	p.fails(adoptDeployment("../up")...).says("not the name of a deployment")
	p.fails(adoptDeployment("absent", "--project", "other")...).says("project other has no deployment absent")
	p.deploy("draft", "resources:\n- {name: draft, type: storage.v1.bucket}", "?preview=true")
	p.fails(adoptDeployment("draft", "--abandon", "--yes")...).says("open preview")
	p.wrote()

	p.deploy("test", `resources:
- {name: plain, type: storage.v1.bucket}
- {name: lost, type: storage.v1.bucket}
- {name: shared, type: storage.v1.bucket,
  accessControl: {gcpIamPolicy: {bindings: [{role: roles/viewer, members: ["user:a@example.com"]}]}}}
- {name: broken, type: storage.v1.bucket, properties: {colour: red}}`, "")
	must(t, p.google.Remove("b/lost"))
	p.write("deployment-test.go", "package main\n")
	p.fails(adoptDeployment("test")...).says("deployment-test.go exists already")
	must(t, os.Remove(filepath.Join(p.dir, "deployment-test.go")))

	const own = "package main\nimport \"github.com/purlin-iac/purlin\"\nfunc main() { purlin.Run(func(ctx " +
		"*purlin.Context) error { return nil }) }\n"
	p.write("main.go", own)
	p.fails(adoptDeployment("test")...).says("does not call deploymentTest")
	if got := read(t, filepath.Join(p.dir, "main.go")); got != own {
		t.Errorf("the user's main.go is now\n%s", got)
	}
	p.edit("return nil", "_ = deploymentTest; return nil")
	p.fails(adoptDeployment("test", "--abandon", "--yes")...).says("the program does not declare it")
	p.edit("_ = deploymentTest; return nil", "return deploymentTest(ctx)")
	p.fails(adoptDeployment("test", "--abandon", "--yes")...).says("imported", "b/plain", "b/lost no longer exists", "accessControl",
		`"broken"`, "last change failed", "3 of the deployment's resources cannot be mapped")
	p.wrote()
}
