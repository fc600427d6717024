package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// kubeProgram is program with package kube imported.
func kubeProgram(name, body string) string {
	return strings.Replace(program(name, body), "import (", `import ("`+module+`/kube"; `, 1)
}

// served returns the object at a path of the API server, or null if there is none.
func served(t *testing.T, path string) value.Value {
	t.Helper()
	status, reply := cluster.Do(t, "GET", path, "")
	if status == 404 {
		return value.Value{}
	} else if status != 200 {
		t.Fatalf("GET %s: %s", path, reply)
	}
	return reply
}

const (
	shopContents = `apiVersion: shop.test/v1
kind: Shelf
metadata: {name: top, namespace: manifests-shop}
spec: {width: 0x10, open: yes}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: prices, namespace: manifests-shop}, data: {since: 2024-01-02}}
- {apiVersion: v1, kind: Service, metadata: {name: till}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: unwanted}}
`
	shopFrame = `apiVersion: v1
kind: Namespace
metadata: {name: manifests-shop}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.shop.test}
spec:
  group: shop.test
  scope: Namespaced
  names: {kind: Shelf, plural: shelves}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {width: {type: integer}, open: {type: boolean}}}
`
)

func TestManifestsThroughTheirLife(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shop", emulator.Options{})
	p.useCluster("manifests-default")
	must(t, os.Mkdir(filepath.Join(p.dir, "k8s"), 0o700))
	p.write("k8s/a.yaml", shopContents)
	p.write("k8s/b.yaml", shopFrame)
	p.write("main.go", kubeProgram("shop", `m := ok(kube.NewManifests(ctx, "shop", &kube.ManifestsArgs{
		Files: []string{"k8s"},
		Transform: func(o *kube.Object) error {
			o.Skip = o.Name() == "unwanted"
			return o.Set("metadata.labels.stack", purlin.Sprintf("in-%s", ctx.Stack()))
		},
	}))
	till := ok(m.Resource("Service", "till"))
	ctx.Export("till", purlin.Sprintf("%s/%s at %s", till.Namespace, till.Name, kube.Field[string](till, "spec.clusterIP")))`))
	p.up(plan.Summary{Create: 5})
	const shelf, prices = "/apis/shop.test/v1/namespaces/manifests-shop/shelves/top", "/api/v1/namespaces/manifests-shop/configmaps/prices"
	const till = "/api/v1/namespaces/manifests-default/services/till"
	has(t, served(t, shelf), "spec", `{"open":true,"width":16}`, "metadata.labels.stack", `"in-dev"`)
	has(t, served(t, prices), "data.since", `"2024-01-02"`)
	p.ok("output", "till").says("manifests-default/till at " + served(t, till).Get("spec", "clusterIP").Text())

	// Objects move to another file, in another order, as Windows saves it.
	p.write("k8s/a.yaml", "# moved\n")
	p.write("k8s/b.yaml", "\ufeff"+strings.ReplaceAll(shopFrame+"---\n---\n"+shopContents, "\n", "\r\n"))
	p.ok("preview", "--expect-no-changes")

	p.write("k8s/b.yaml", shopFrame+"---\n"+strings.Replace(shopContents, "port: 80", "prot: 80", 1))
	p.fails("up", "--yes").says("k8s/b.yaml:31", "prot")
	p.write("k8s/b.yaml", shopFrame+"\tbroken")
	p.fails("up", "--yes").says("k8s/b.yaml:21", "indented with a tab", "next: indent it with spaces")

	p.write("k8s/b.yaml", shopFrame+"---\n"+strings.NewReplacer("0x10", "20", "name: prices", "name: unwanted").Replace(shopContents))
	p.up(plan.Summary{Update: 1, Delete: 1})
	has(t, served(t, shelf), "spec.width", "20")
	p.does(plan.Summary{Delete: 4}, "destroy", "--yes")
	for _, path := range []string{shelf, prices, till, "/api/v1/namespaces/manifests-shop"} {
		if left := served(t, path); !left.IsNull() {
			t.Errorf("this is left: %s", left)
		}
	}
}

func TestManifestSecretsStayHiddenAndRollOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, "vault", emulator.Options{}, "core/v1:Namespace")
	p.useCluster("manifests-vault")
	w := &watch{p, []string{"first-canary-value", "second-canary-value", "third-canary-value"}}
	// The file lies outside what is searched.
	file := filepath.Join(t.TempDir(), "secret.yaml")
	save := func(fields string) {
		must(t, os.WriteFile(file, []byte("apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"+fields), 0o600))
	}
	p.env["SECRET_FILE"] = file
	p.write("main.go", kubeProgram("vault", `ns := ok(corev1.NewNamespace(ctx, "vault", nil))
	m := ok(kube.NewManifests(ctx, "secrets", &kube.ManifestsArgs{Files: []string{os.Getenv("SECRET_FILE")}, Namespace: ns.Name,
		Transform: func(o *kube.Object) error { fmt.Println("saw", o.Content); return nil }}))
	login := ok(m.Resource("Secret", "login"))
	ctx.Export("data", kube.Field[any](login, "data"))
	ctx.Export("namespace", login.Namespace)
	ok(kube.NewManifests(ctx, "app", &kube.ManifestsArgs{
		Text: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {selector: {matchLabels: {a: b}},"+
			" template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: none}]}}}}",
		Transform: func(o *kube.Object) error { return o.Set("spec.template.metadata.annotations.config", kube.ContentHash(login)) },
	}, kube.SkipWait()))`))
	hash := func() string {
		return served(t, "/apis/apps/v1/namespaces/manifests-vault/deployments/app").
			Get("spec", "template", "metadata", "annotations", "config").Text()
	}

	save("stringData: {password: first-canary-value}")
	w.exits(0, "preview").says("saw", "[secret]")
	w.check(p.up(plan.Summary{Create: 3}))
	before := hash()
	save("stringData: {password: second-canary-value}")
	w.exits(0, "preview", "--out", "plan.json")
	w.check(p.up(plan.Summary{Update: 2}))
	if after := hash(); len(after) != 64 || after == before {
		t.Errorf("the hash went from %q to %q", before, after)
	}
	namespace := strings.TrimSpace(p.ok("output", "namespace").stdout)
	has(t, served(t, "/api/v1/namespaces/"+namespace+"/secrets/login"), "data.password", `"c2Vjb25kLWNhbmFyeS12YWx1ZQ=="`)
	w.exits(0, "state", "export").omits(hash())
	w.exits(0, "output")
	for _, mistake := range []string{
		"data: {password: first-canary-value!}", "stringData: first-canary-value", "stringData: {password: *first-canary-value}",
		"stringdata: {password: third-canary-value}",
	} {
		save(mistake)
		w.exits(1, "up", "--yes").says("secret.yaml:")
	}
}
