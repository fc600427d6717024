package pulumi

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/conformance/pulumicli"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/plan"
)

// keepsChartsSecret also looks for what the chart makes of the password.
func (f *folder) keepsChartsSecret() {
	f.Helper()
	f.keepsSecret()
	for _, file := range []string{"state.db", "state.db-wal"} {
		if data, _ := os.ReadFile(filepath.Join(f.dir, ".purlin", file)); strings.Contains(string(data), strings.Trim(encodedPassword(), `"`)) {
			f.Errorf("%s holds what a chart made of the password", file)
		}
	}
}

func TestAnOutputsSecretIsFoundAgain(t *testing.T) {
	t.Parallel()
	f, _ := newChartFolder(t, "leak")
	f.write("index.js", `require("./leak.js");`)
	f.set("--secret", "unrelated", "gives-the-stack-its-key")
	f.post("/api/v1/namespaces/leak/secrets", fmt.Sprintf(`{"metadata": {"name": "login"}, "stringData": {"password": %q}}`, password))
	f.up(plan.Summary{Create: 6})
	f.has(f.kube("api/v1", "configmaps/older-settings"), "data.password", encodedPassword())
	f.has(f.kube("api/v1", "configmaps/given"), "data.url", `"db://app:`+password+`@db"`)
	f.keepsChartsSecret()
}

// newYAMLChartFolder returns a YAML project with the given resources and the local chart.
func newYAMLChartFolder(t *testing.T, namespace, rest string) *folder {
	f := newFolder(t, "charts", namespace, "name: charts\nruntime: yaml\n"+rest)
	f.env = append(f.env, "PULUMI_HOME="+f.TempDir(), "PATH="+pulumicli.YAMLHost(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return f
}

func TestAYAMLProgramsReleaseOnAClusterThatIsNotKnownYet(t *testing.T) {
	t.Parallel()
	f := newYAMLChartFolder(t, "unknown", `config:
  pulumi:autonaming: {value: {pattern: "${project}-${name}"}}
resources:
  access:
    type: kubernetes:core/v1:ConfigMap
    properties: {data: {kubeconfig: {fn::readFile: ./kubeconfig}}}
  later:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: "${access.data.kubeconfig}\n# ${access.metadata.uid}"
      namespace: unknown
      upsertExistingObjects: false
      deleteUnreachable: false
      skipUpdateUnreachable: false
  shop:
    type: kubernetes:helm.sh/v3:Release
    properties: {chart: ./shop, skipAwait: true, atomic: true, cleanupOnFail: true, values: {color: red}}
    options: {provider: "${later}"}
  newer:
    type: kubernetes:helm.sh/v4:Chart
    properties: {chart: ./shop, skipAwait: true, postRenderer: {command: sed, args: [s/green/blue/]}, values: {color: green}}
    options: {provider: "${later}"}
  after:
    type: kubernetes:core/v1:ConfigMap
    properties: {data: {release: "${shop.status.name}"}}
outputs:
  after: ${after.data.release}
  name: ${shop.status.name}
`)
	f.purlin(0, "up", "--yes")
	f.purlin(0, "preview", "--expect-no-changes")
	f.has(f.outputs(), "name", `"charts-shop"`, "after", `"charts-shop"`)
	f.has(f.kube("api/v1", "services/charts-shop-web"), "spec.ports[0].name", `"red"`)
	f.has(f.kube("api/v1", "services/newer-web"), "spec.ports[0].name", `"blue"`)
	f.purlin(0, "destroy", "--yes")
	f.has(f.kube("api/v1", "services"), "items", "[]")
}

func TestAReleaseGoesOnFromTheHookAtWhichItWasKilled(t *testing.T) {
	t.Parallel()
	f := newYAMLChartFolder(t, "killed", `resources:
  shop: {type: "kubernetes:helm.sh/v3:Release", properties: {name: shop, chart: ./shop, skipAwait: true}}`)
	f.write("shop/templates/job.yaml", `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}},
  spec: {managedBy: example.com/test, template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}}}`)
	var printed bytes.Buffer
	up := purlincli.CLI{Dir: f.dir, Env: f.env}.Command(t, "up", "--yes")
	up.Stdout, up.Stderr = &printed, &printed
	f.check(up.Start())
	ended := make(chan error, 1)
	go func() { ended <- up.Wait() }()
	for f.kube("apis/batch/v1", "jobs/migrate").IsNull() {
		select {
		case err := <-ended:
			t.Fatalf("up ended before the hook: %v\n%s", err, &printed)
		case <-time.After(50 * time.Millisecond):
		}
	}
	f.check(up.Process.Kill())
	<-ended
	job := f.kube("apis/batch/v1", "jobs/migrate")
	done := fmt.Sprintf(`{"apiVersion": "batch/v1", "kind": "Job", "metadata": %s, "status": {"succeeded": 1, "startTime": %[2]s,
		"completionTime": %[2]s, "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`,
		job.Get("metadata").JSON(), job.Get("metadata", "creationTimestamp").JSON())
	if status, reply := cluster.Do(t, "PUT", "/apis/batch/v1/namespaces/killed/jobs/migrate/status", done); status != http.StatusOK {
		t.Fatalf("completing the Job: %s", reply)
	}
	f.has(f.kube("api/v1", "services"), "items", "[]")
	f.purlin(0, "up", "--yes")
	f.purlin(0, "preview", "--expect-no-changes")
	f.has(f.kube("apis/batch/v1", "jobs/migrate"), "metadata.uid", job.Get("metadata", "uid").String())
	f.has(f.kube("api/v1", "services/shop-web"), "kind", `"Service"`)
}

func TestSourcesOnAServer(t *testing.T) {
	t.Parallel()
	f, tool := newChartFolder(t, "sources")
	f.env = append(f.env, "HELM_CONFIG_HOME="+t.TempDir())
	served := t.TempDir()
	f.run(tool, "package", "shop", "--destination", served)
	f.run(tool, "repo", "index", served)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/account.yaml" {
			http.ServeFile(w, r, filepath.Join(f.dir, "overlay", "account.yaml"))
		} else if user, given, _ := r.BasicAuth(); user != "team" || given != password {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			http.FileServer(http.Dir(served)).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.set("repo", server.URL)
	f.set("--secret", "password", password)
	f.run("git", "init", "--quiet")
	f.run("git", "add", "overlay")
	f.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Add the overlay")
	f.write("shop/templates/cluster.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }}-cluster },
  data: {version: "{{ .Capabilities.KubeVersion.Version }}", has: "{{ .Capabilities.APIVersions.Has "acme.io/v1" }}"}}`)
	f.write("index.js", `const k8s = require("@pulumi/kubernetes");
const config = new (require("@pulumi/pulumi").Config)();
const login = { repo: config.require("repo"), username: "team", password: config.requireSecret("password") };
const common = { namespace: "sources", skipAwait: true };
new k8s.helm.v3.Release("release", { ...common, name: "release", chart: "shop", repositoryOpts: login });
new k8s.helm.v3.Chart("version", { ...common, path: "shop", kubeVersion: "1.21.3" });
new k8s.helm.v3.Chart("kinds", { ...common, path: "shop", apiVersions: ["acme.io/v1"] });
new k8s.helm.v3.Chart("fetched", { ...common, chart: "shop", version: "*", fetchOpts: login });
new k8s.yaml.v2.ConfigFile("file", { file: login.repo + "/account.yaml" });
new k8s.kustomize.v2.Directory("remote", { directory: "file://" + __dirname + "//overlay" });`)
	f.purlin(0, "up", "--yes")
	server.Close() // all is pinned
	f.purlin(0, "preview", "--expect-no-changes")
	f.has(f.kube("api/v1", "configmaps/version-cluster"), "data.version", `"v1.21.3"`, "data.has", `"false"`)
	f.has(f.kube("api/v1", "configmaps/kinds-cluster"), "data.has", `"true"`)
	for _, object := range []string{"services/release-web", "services/fetched-web", "serviceaccounts/runner", "serviceaccounts/built-runner"} {
		if f.kube("api/v1", object).IsNull() {
			t.Errorf("%s is missing", object)
		}
	}
	f.keepsSecret()
}
