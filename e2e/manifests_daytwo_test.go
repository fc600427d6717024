package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const operatorManifest = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.daytwo.test}
spec:
  group: daytwo.test
  scope: Namespaced
  names: {plural: caches, kind: Cache}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: daytwo.test/v1, kind: Cache, metadata: {name: c, finalizers: [daytwo.test/cleanup]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator, annotations: {pulumi.com/skipAwait: "true"}}
spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: none}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: patch}
spec: {managedBy: daytwo.test/test, template: {spec: {restartPolicy: Never, containers: [{name: c, image: none}]}}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: daytwo}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {MODE: slow}
data:
  PROXY:
  MODE: fast
binaryData: {blob: YWJj}
`

// beside runs a command that must succeed, and calls standIn again and again until that has done its part.
func (p *project) beside(standIn func() (done bool), args ...string) {
	p.t.Helper()
	ended := make(chan result, 1)
	go func() { ended <- p.run(args...) }()
	for done := false; ; done = done || standIn() {
		select {
		case r := <-ended:
			if r.status != 0 || !done {
				p.t.Fatalf("purlin %s: status %d, and the stand-in is done: %t\n%s%s", args[0], r.status, done, r.stdout, r.stderr)
			}
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func TestAnOperatorsManifestFromInstallToDestroy(t *testing.T) {
	t.Parallel()
	const home = "/namespaces/manifests-daytwo"
	const job, cache = "/apis/batch/v1" + home + "/jobs/patch", "/apis/daytwo.test/v1" + home + "/caches/c"
	p := newProject(t, "daytwo", emulator.Options{})
	p.useCluster("manifests-daytwo")
	p.write("app.yaml", operatorManifest)
	p.write("main.go", kubeProgram("daytwo",
		`ok(kube.NewManifests(ctx, "app", &kube.ManifestsArgs{Files: []string{"app.yaml"}}, purlin.Timeout(2*time.Minute)))`))
	p.ok("preview").says("binaryData.blob: (3 bytes, sha256:ba7816bf8f01)").omits("YWJj")

	p.beside(func() bool { // the Job can succeed only once the configuration is there
		if served(t, job).IsNull() || served(t, "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/daytwo").IsNull() {
			return false
		}
		status, _ := cluster.Do(t, "PATCH", job+"/status", strings.ReplaceAll(`{"status": {"startTime": NOW, "completionTime": NOW,
			"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`,
			"NOW", `"2024-01-01T00:00:00Z"`))
		return status == 200
	}, "up", "--yes")
	has(t, served(t, "/api/v1"+home+"/configmaps/settings"), "data", `{"MODE":"fast","PROXY":""}`)
	p.ok("preview", "--expect-no-changes")

	p.beside(func() bool { // the operator finalizes the cache, after everything that does not wait for that has gone
		if served(t, cache).Get("metadata", "deletionTimestamp").IsNull() || !served(t, "/api/v1"+home+"/configmaps/settings").IsNull() {
			return false
		}
		if served(t, "/apis/apps/v1"+home+"/deployments/operator").IsNull() {
			t.Error("the operator was deleted before its custom resource")
		}
		cluster.Do(t, "PATCH", cache, `{"metadata": {"finalizers": null}}`)
		return true
	}, "destroy", "--yes")
}
