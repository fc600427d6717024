package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// generated returns the files of a project's gen folder.
func generated(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "gen/*/*/*/*"))
	must(t, err)
	files := map[string]string{}
	for _, path := range paths {
		files[strings.TrimPrefix(path, dir)] = read(t, path)
	}
	return files
}

// newBareProject returns a project with no generated code.
func newBareProject(t *testing.T, name string) *project {
	t.Helper()
	p := newProject(t, name, emulator.Options{})
	must(t, os.RemoveAll(filepath.Join(p.dir, "gen")))
	return p
}

// newExample copies an example's files, and checks that `purlin add` gives its gen folder.
func newExample(t *testing.T, name string, files []string, add ...string) *project {
	t.Helper()
	p, example := newBareProject(t, name), filepath.Join("..", "examples", name)
	for _, file := range files {
		p.write(file, read(t, filepath.Join(example, file)))
	}
	p.ok(append([]string{"add", "--facts-only"}, add...)...)
	if !maps.Equal(generated(t, p.dir), generated(t, example)) {
		t.Errorf("examples/%s/gen is out of date; in that folder run `purlin add --facts-only %s`", name, strings.Join(add, " "))
	}
	p.useCluster("example-" + name)
	return p
}

// soleItem returns the one object of a collection that has the prefix in its name.
func soleItem(t *testing.T, collection, prefix string) (found value.Value) {
	t.Helper()
	_, list := cluster.Do(t, "GET", collection, "")
	count := 0
	for _, item := range list.Get("items").Items() {
		if strings.HasPrefix(item.Get("metadata", "name").Text(), prefix) {
			found, count = item, count+1
		}
	}
	if count != 1 {
		t.Fatalf("%s has %d objects called %s*, want 1", collection, count, prefix)
	}
	return found
}

// upAsKubelet runs an up, and reports each Pod of the web app ready, as no kubelet will.
func (p *project) upAsKubelet() result {
	p.t.Helper()
	const ready = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
	done := make(chan result, 1)
	go func() { done <- p.run("up", "--yes", "--json") }()
	for {
		select {
		case r := <-done:
			if r.status != 0 {
				p.t.Fatalf("purlin up failed:\n%s%s", r.stdout, r.stderr)
			}
			return r
		case <-time.After(100 * time.Millisecond):
		}
		_, pods := cluster.Do(p.t, "GET", "/api/v1/pods?labelSelector=app.kubernetes.io/name%3Dwebapp&fieldSelector=status.phase%3DPending", "")
		for _, pod := range pods.Get("items").Items() {
			meta := pod.Get("metadata")
			cluster.Do(p.t, "PATCH", "/api/v1/namespaces/"+meta.Get("namespace").Text()+"/pods/"+meta.Get("name").Text()+"/status", ready)
		}
	}
}

func TestWebAppExample(t *testing.T) {
	t.Parallel()
	p := newExample(t, "webapp", []string{"main.go"}, "core/v1:Namespace", "core/v1:ConfigMap", "core/v1:Service", "apps/v1:Deployment")
	if got := p.upAsKubelet().summary(); got != (plan.Summary{Create: 4}) {
		t.Fatalf("the first up did %+v", got)
	}
	home := "/namespaces/" + soleItem(t, "/api/v1/namespaces", "webapp").Get("metadata", "name").Text()
	live := func() (site, web value.Value) {
		return soleItem(t, "/api/v1"+home+"/configmaps", "site"), soleItem(t, "/apis/apps/v1"+home+"/deployments", "web")
	}
	hash := func(web value.Value) string {
		return web.Get("spec", "template", "metadata", "annotations", "example.com/site-hash").Text()
	}
	site, web := live()
	has(t, web, "status.availableReplicas", "2", "spec.template.spec.volumes[0].configMap.name", site.Get("metadata", "name").String())
	service := soleItem(t, "/api/v1"+home+"/services", "web").Get("metadata")
	p.ok("output").says("http://" + service.Get("name").Text() + "." + service.Get("namespace").Text() + ".svc")
	p.ok("preview", "--expect-no-changes")

	p.edit("Hello", "Welcome")
	p.ok("preview").says("Welcome", "site-hash").omits("replace")
	if got := p.upAsKubelet().summary(); got != (plan.Summary{Update: 2, Same: 2}) {
		t.Fatalf("the edit did %+v", got)
	}
	newSite, newWeb := live()
	has(t, newSite, "metadata.uid", site.Get("metadata", "uid").String())
	has(t, newWeb, "metadata.uid", web.Get("metadata", "uid").String(), "metadata.generation", "2",
		"status.observedGeneration", "2", "status.replicas", "2", "status.updatedReplicas", "2", "status.availableReplicas", "2")
	if page := newSite.Get("data", "index.html").Text(); !strings.Contains(page, "Welcome") || hash(newWeb) == hash(web) {
		t.Errorf("the page is %q, and the template's hash went from %s to %s", page, hash(web), hash(newWeb))
	}
	p.ok("preview", "--expect-no-changes")

	p.does(plan.Summary{Delete: 4}, "destroy", "--yes")
	if status, reply := cluster.Do(t, "GET", "/api/v1"+home, ""); status != 404 {
		t.Errorf("the namespace is still there: %s", reply)
	}
}

func TestCRDExample(t *testing.T) {
	t.Parallel()
	const backups = "/apis/storage.example.com/v1/namespaces/example-crd/backups"
	p := newExample(t, "crd", []string{"main.go", "backups.yaml"}, "--from", "backups.yaml")
	p.up(plan.Summary{Create: 2})
	backup := soleItem(t, backups, "nightly")
	has(t, backup, "spec.mode", `"Incremental"`, "spec.keep", "7", "spec.driverOptions.streams", "4", "spec.volumes[0].compress", "true")
	p.ok("output").says(backup.Get("metadata", "name").Text())

	// The CRD gains a field and the instance sets it, again in one run.
	p.write("backups.yaml", strings.Replace(read(t, filepath.Join(p.dir, "backups.yaml")),
		"  schedule:\n", "  paused: {type: boolean}\n                schedule:\n", 1))
	p.ok("add", "--from", "backups.yaml")
	p.edit("purlin.Int(7),", `purlin.String("50%"), Paused: purlin.Bool(true),`)
	p.up(plan.Summary{Update: 2})
	has(t, soleItem(t, backups, "nightly"), "metadata.uid", backup.Get("metadata", "uid").String(),
		"spec.keep", `"50%"`, "spec.paused", "true")

	p.does(plan.Summary{Delete: 2}, "destroy", "--yes")
	status, reply := cluster.Do(t, "GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/backups.storage.example.com", "")
	if status != 404 {
		t.Errorf("the CRD is still there: %s", reply)
	}
}
