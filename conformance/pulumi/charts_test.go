package pulumi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// run runs a program in the folder.
func (f *folder) run(program string, args ...string) {
	f.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = f.dir, f.env
	if output, err := command.CombinedOutput(); err != nil {
		f.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

// newChartFolder returns a Node project whose chart is also in a repository on loopback, and the path of helm.
func newChartFolder(t *testing.T, namespace string) (*folder, string) {
	f := newFolder(t, "charts", namespace, "name: charts\nruntime: {name: nodejs, options: {typescript: false}}\n")
	f.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	tool, err := helm.Locate(t.Context(), helm.LocateOptions{})
	f.check(err)
	served := t.TempDir()
	f.run(tool.Path, "package", "shop", "--destination", served)
	f.run(tool.Path, "repo", "index", served)
	repository := httptest.NewServer(http.FileServer(http.Dir(served)))
	t.Cleanup(repository.Close)
	f.set("repo", repository.URL)
	return f, tool.Path
}

func (f *folder) outputs() value.Value {
	f.Helper()
	all, err := value.ParseJSON([]byte(f.output("--json", "--show-secrets")))
	f.check(err)
	return all
}

func TestChartsAndManifests(t *testing.T) {
	t.Parallel()
	f, _ := newChartFolder(t, "charts")
	made := *f
	made.namespace = "made"
	f.set("color", "red")
	f.set("--secret", "password", password)
	f.up(plan.Summary{Create: 20})
	outputs := f.outputs()
	name := outputs.Get("status", "name").Text()
	f.has(outputs, "port", `"red"`, "olderPort", `"red"`, "status.revision", "1", "status.appVersion", `"7"`,
		`names["Service/v1"][0]`, `"made/`+name+`-web"`, `annotations["pulumi.com/skipAwait"]`, `"true"`,
		"newer[0]", `"urn:pulumi:dev::charts::kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Service::newer:charts/newer-web"`)
	f.has(made.kube("api/v1", "configmaps/"+name+"-settings"), "data.size", `"large"`)
	f.has(made.kube("api/v1", "serviceaccounts/built-runner"), "kind", `"ServiceAccount"`)
	f.has(f.kube("api/v1", "configmaps/newer-hook"), "kind", "null")
	if pins, _ := os.ReadFile(filepath.Join(f.dir, "purlin.charts.json")); !strings.Contains(string(pins), "sha256:") {
		t.Errorf("the chart is not pinned: %s", pins)
	}
	f.keepsChartsSecret()

	f.set("color", "blue")
	f.up(plan.Summary{Update: 8}) // three Services, three releases and two sets of hooks, but no random key
	f.has(f.outputs(), "port", `"blue"`, "status.revision", "2", "status.name", `"`+name+`"`)
	f.has(made.kube("api/v1", "configmaps/"+name+"-hook"), "data.revision", `"2"`)

	f.set("verify", "true")
	if stdout, stderr := f.purlin(1, "up", "--yes"); !strings.Contains(stdout+stderr, "verify") {
		t.Errorf("the refusal does not name the argument:\n%s%s", stdout, stderr)
	}
	f.purlin(0, "destroy", "--yes")
	f.has(f.kube("api/v1", "services"), "items", "[]")
	f.has(made.kube("api/v1", "services"), "items", "[]")
}

func TestAReleaseIsAdoptedByHelmsRecord(t *testing.T) {
	t.Parallel()
	f, tool := newChartFolder(t, "adopted")
	f.write("index.js", `const k8s = require("@pulumi/kubernetes");
exports.name = new k8s.helm.v3.Release("shop", { chart: "./shop", skipAwait: true, createNamespace: true }).status.name;
new k8s.helm.v4.Chart("newer", { chart: "./small" });`)
	f.check(os.MkdirAll(filepath.Join(f.dir, "small", "templates"), 0o700))
	f.write("small/Chart.yaml", "{apiVersion: v2, name: small, version: 1.0.0}")
	f.write("small/templates/key.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: key}, data: {key: k{{ randAlpha 8 }} }}")
	const drawn = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "key", "namespace": "adopted"}, "data": {"key": "drawn"}}`
	f.post("/api/v1/namespaces/adopted/configmaps?fieldManager=pulumi-kubernetes", drawn)
	f.run(tool, "install", "shop-0a1b2c3d", "shop", "--namespace", "adopted")
	key := f.kube("api/v1", "secrets/shop-0a1b2c3d-key").Get("data", "key").String()
	const prefix = "urn:pulumi:dev::charts::"
	f.write("export.json", fmt.Sprintf(`{"version": 3, "deployment": {"resources": [
		{"urn": "%[1]spulumi:pulumi:Stack::charts-dev", "type": "pulumi:pulumi:Stack"},
		{"urn": "%[1]spulumi:providers:kubernetes::default", "type": "pulumi:providers:kubernetes", "custom": true, "id": "p",
			"inputs": {"namespace": "adopted"}},
		{"urn": "%[1]skubernetes:helm.sh/v3:Release::shop", "type": "kubernetes:helm.sh/v3:Release", "custom": true,
			"id": "adopted/shop-0a1b2c3d", "parent": "%[1]spulumi:pulumi:Stack::charts-dev",
			"inputs": {"chart": "./shop", "createNamespace": true}, "provider": "%[1]spulumi:providers:kubernetes::default::p"},
		{"urn": "%[1]skubernetes:helm.sh/v4:Chart::newer", "type": "kubernetes:helm.sh/v4:Chart",
			"parent": "%[1]spulumi:pulumi:Stack::charts-dev"},
		{"urn": "%[1]skubernetes:helm.sh/v4:Chart$kubernetes:core/v1:ConfigMap::newer:adopted/key", "type": "kubernetes:core/v1:ConfigMap",
			"custom": true, "id": "adopted/key", "parent": "%[1]skubernetes:helm.sh/v4:Chart::newer", "inputs": %[2]s, "outputs": %[2]s,
			"provider": "%[1]spulumi:providers:kubernetes::default::p"}]}}`, prefix, drawn))
	f.purlin(0, "adopt", "pulumi", "export.json")
	f.purlin(0, "preview", "--expect-no-changes")
	f.has(f.outputs(), "name", `"shop-0a1b2c3d"`)
	f.has(f.kube("api/v1", "secrets/shop-0a1b2c3d-key"), "data.key", key)
	f.has(f.kube("api/v1", "configmaps/key"), "data.key", `"drawn"`)
	f.purlin(0, "destroy", "--yes")
	f.has(f.kube("api/v1", "services"), "items", "[]")
}

func TestAChartWaitsForItsValues(t *testing.T) {
	f := newFolder(t, "go", "later", "name: later\nruntime: go\nmain: chart\n")
	f.check(os.CopyFS(filepath.Join(f.dir, "shop"), os.DirFS("testdata/charts/shop")))
	var keys []string
	for _, account := range []string{"one", "two"} {
		f.set("account", account)
		f.purlin(0, "up", "--yes")
		f.purlin(0, "preview", "--expect-no-changes")
		f.has(f.outputs(), "count", "3")
		keys = append(keys, f.kube("api/v1", "secrets/app-key").Get("metadata", "uid").Text())
	}
	if keys[0] == "" || keys[0] != keys[1] {
		t.Errorf("the chart's Secret did not stay while its values were unknown: %q", keys)
	}
	f.purlin(0, "destroy", "--yes")
	f.has(f.kube("api/v1", "services"), "items", "[]")
}
