package pulumi

import (
	"encoding/base64"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

const fleetProject = `name: fleet
runtime: go
main: fleet
config:
  google-native:project: acme
  google-native:zone: {value: us-central1-a}
  machines: {type: integer, default: 2}
  workload: batch
  release: 1.10
  scale:
    value: {min: 0, max: 10}
`

func encodedPassword() string {
	return strconv.Quote(base64.StdEncoding.EncodeToString([]byte(password)))
}

func TestGoProgram(t *testing.T) {
	f := newFolder(t, "go", "fleet", fleetProject)
	f.post("/api/v1/namespaces", `{"metadata":{"name":"fleet-elsewhere"}}`)
	f.post("/api/v1/namespaces/fleet/configmaps", `{"metadata":{"name":"shared"},"data":{"owner":"platform"}}`)
	f.set("--secret", "password", password)
	createFleet(f)
	updateFleet(f)
	readFleet(f)

	f.does(plan.Summary{}, "refresh")
	f.does(plan.Summary{Delete: 11}, "destroy")
	f.has(f.cloud(), "reservations", "null", "nodeTemplates", "null", "autoscalers", "null",
		"deployments", "null", "instanceGroupManagers", "null")
	f.has(f.kube("api/v1", "configmaps/shared"), "data", `{"owner":"platform"}`)
	f.has(f.kube("apis/apps/v1", "deployments"), "items", "[]")
	f.has(f.kube("api/v1", "secrets"), "items", "[]")
}

func createFleet(f *folder) {
	// The resource in the callback is not in the first plan.
	if events := f.does(plan.Summary{Create: 10}, "preview"); !strings.Contains(events, "purlin adopt pulumi") {
		f.Errorf("the first plan does not mention adoption:\n%s", events)
	}
	f.has(f.cloud(), "reservations", "null")
	f.up(plan.Summary{Create: 11})
	cloud := f.cloud()
	f.has(cloud, "reservations[0].specificReservation.count", `"2"`, "reservations[0].name", strconv.Quote(f.output("reservation")),
		"nodeTemplates[0].nodeAffinityLabels.workload", `"batch"`, "deployments[0].labels[0].value", `"batch"`,
		"autoscalers[0].autoscalingPolicy.maxNumReplicas", "12", "autoscalers[0].autoscalingPolicy.cpuUtilization.utilizationTarget", "0.7")
	if name := f.output("reservation"); !regexp.MustCompile(`^capacity-[0-9a-f]{7}$`).MatchString(name) {
		f.Errorf("the reservation is named %q", name)
	}
	f.has(f.kube("api/v1", "configmaps/shared"), "data.owner", `"platform"`, "data.reserved", `"2"`,
		"data.nodeTemplate", cloud.Get("nodeTemplates").Items()[0].Get("selfLink").String())
	web := f.kube("apis/apps/v1", "deployments/web")
	f.has(web, "spec.replicas", "2", "spec.template.spec.containers[0].image", `"web:1.10"`)
	f.has(f.kube("api/v1", "configmaps/late"), "data.uid", web.Get("metadata", "uid").String())
	f.has(f.kube("api/v1", "secrets/login"), "data.password", encodedPassword())
	if status, reply := cluster.Do(f, "GET", "/api/v1/namespaces/fleet-elsewhere/serviceaccounts/runner", ""); status != 200 {
		f.Errorf("the account did not go through its explicit provider: %s", reply)
	}
	f.keepsSecret()
}

func updateFleet(f *folder) {
	before, web := f.cloud(), f.kube("apis/apps/v1", "deployments/web")
	f.set("machines", "3")
	f.set("workload", "serving")
	want := plan.Summary{Update: 5, Replace: 1}
	if events := f.does(want, "preview", "--out", "plan.json"); strings.Contains(events, "purlin adopt pulumi") {
		f.Errorf("a deployed stack is told to adopt:\n%s", events)
	}
	f.up(want, "--plan", "plan.json")
	cloud := f.cloud()
	f.has(cloud, "reservations[0].specificReservation.count", `"3"`,
		"reservations[0].id", before.Get("reservations").Items()[0].Get("id").String(),
		"nodeTemplates[0].nodeAffinityLabels.workload", `"serving"`, "nodeTemplates[1]", "null",
		"deployments[0].labels[0].value", `"serving"`, "autoscalers[0].autoscalingPolicy.maxNumReplicas", "13")
	f.has(f.kube("api/v1", "configmaps/shared"), "data.reserved", `"3"`,
		"data.nodeTemplate", cloud.Get("nodeTemplates").Items()[0].Get("selfLink").String())
	f.has(f.kube("apis/apps/v1", "deployments/web"), "spec.replicas", "3", "metadata.uid", web.Get("metadata", "uid").String())
}

func readFleet(f *folder) {
	f.purlin(0, "stack", "new", "reader")
	f.set("--stack", "reader", "reads", "organization/fleet/dev")
	f.does(plan.Summary{}, "up", "--stack", "reader")
	if got := f.output("--stack", "reader", "--json", "--show-secrets"); got != `{"found":"3","got":"3","password":"`+password+`"}` {
		f.Errorf("the reader saw %s", got)
	}
	f.output("--stack", "reader") // which must not show the password
	f.does(plan.Summary{}, "destroy", "--stack", "reader")
	f.has(f.cloud(), "reservations[0].specificReservation.count", `"3"`)
}

func TestKubernetesSDKv3(t *testing.T) {
	f := newFolder(t, "go", "older", "name: older\nruntime: go\nmain: older\nconfig:\n  release: one\n")
	f.set("kubernetes:enableServerSideApply", "true")
	f.up(plan.Summary{Create: 2}) // the patch makes its own target
	first := f.output("settings")
	f.has(f.kube("api/v1", "configmaps/pointer"), "data.current", strconv.Quote(first))

	f.set("release", "two")
	f.up(plan.Summary{Replace: 1, Update: 1})
	second := f.output("settings")
	f.has(f.kube("api/v1", "configmaps/"+first), "data", "null")
	f.has(f.kube("api/v1", "configmaps/"+second), "data.release", `"two"`)
	f.has(f.kube("api/v1", "configmaps/pointer"), "data.current", strconv.Quote(second))

	f.does(plan.Summary{Delete: 2}, "destroy")
	f.has(f.kube("api/v1", "configmaps/"+second), "data", "null")
	f.has(f.kube("api/v1", "configmaps/pointer"), "metadata.name", `"pointer"`, "data", "null")
}

func TestTypeScriptProgram(t *testing.T) {
	f := newFolder(t, "node", "site", "name: site\nruntime: nodejs\nconfig:\n  google-native:project: acme\n  release: one\n")
	f.env = append(f.env, "PULUMI_NODEJS_TRANSPILE_ONLY=true") // checking the SDKs' types would take most of each run
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	install.Dir = f.dir
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, output)
	}
	f.set("--secret", "password", password)
	f.up(plan.Summary{Create: 4})
	f.has(f.kube("api/v1", "configmaps/"+f.output("name")), "data.bucket",
		f.cloud().At(value.Keys("b").Append(value.Index(0), value.Key("name"))).String())
	f.has(f.kube("api/v1", "secrets/login"), "data.password", encodedPassword())
	f.has(f.kube("api/v1", "serviceaccounts/runner"), "metadata.name", `"runner"`)
	if got := f.output("passphrase"); got != "withheld" {
		t.Errorf("the program saw the passphrase %q", got)
	}
	f.keepsSecret()

	f.set("release", "two")
	f.up(plan.Summary{Update: 1, Replace: 1})
	f.has(f.cloud(), "b[0].labels.release", `"two"`)

	f.set("fail", "true")
	stdout, stderr := f.purlin(1, "up", "--yes")
	if !strings.Contains(stdout+stderr, "told to fail") || strings.Contains(stdout+stderr, `\u001b`) {
		t.Errorf("the program's error is lost or garbled:\n%s%s", stdout, stderr)
	}
	f.does(plan.Summary{Delete: 4}, "destroy")
	f.has(f.cloud(), "b", "null")
	f.has(f.kube("api/v1", "secrets"), "items", "[]")
}
