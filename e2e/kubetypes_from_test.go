package e2e

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/plan"
)

const kilnCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.pottery.test}
spec:
  group: pottery.test
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: A kiln fires pots.
        properties:
          kind: {type: string, description: The CRD's own words.}
          name: {type: string}
          spec:
            type: object
            properties:
              fuel: {type: string, enum: [wood, natural-gas, ""], description: What it burns.}
              shelf: {x-kubernetes-int-or-string: true}
              power: {x-kubernetes-int-or-string: true, pattern: '^[0-9]+([KMGTPE]i|m)?$'}
              notes: {type: object, x-kubernetes-preserve-unknown-fields: true}
              anyKind: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              glaze: {type: object, x-kubernetes-embedded-resource: true, properties: {colour: {type: string}}}
              max-heat: {type: integer}
              maxHeat: {type: number}
              2nd.firing: {type: boolean}
              'a,"b"': {type: string}
              温度: {type: string}
`

const kilnProgram = `package main
import (
	"github.com/purlin-iac/purlin"
	corev1 "kilns/gen/kubernetes/core/v1"
	metav1 "kilns/gen/kubernetes/meta/v1"
	potteryv1 "kilns/gen/kubernetes/pottery.test/v1"
)
func ok[T any](v T, err error) T { if err != nil { panic(err) }; return v }
func named(name string) *metav1.ObjectMetaArgs { return &metav1.ObjectMetaArgs{Name: purlin.String(name)} }
func main() { purlin.Run(func(ctx *purlin.Context) error {
	kiln := ok(potteryv1.NewKiln(ctx, "ours", &potteryv1.KilnArgs{Metadata: named("ours"),
		Name: purlin.String("Old Smoky"), Spec: &potteryv1.KilnSpecArgs{
		Fuel: potteryv1.KilnSpecFuelNaturalGas, Shelf: purlin.Int(3), Power: purlin.String("2000m"),
		Notes: purlin.Any(map[string]any{"cones": []any{6, "ten"}}),
		AnyKind: purlin.Any(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{"a": "b"}}),
		Glaze: &potteryv1.KilnSpecGlazeArgs{ApiVersion: purlin.String("pottery.test/v1"),
			Kind: purlin.String("Glaze"), Metadata: named("ash"), Colour: purlin.String("green")},
		MaxHeat: purlin.Float(1.5), MaxHeatField: purlin.Int(1300), X2ndFiring: purlin.Bool(true),
			AB: purlin.String("odd"), X: purlin.String("hot"),
	}}))
	patch := ok(potteryv1.NewKilnPatch(ctx, "theirs",
		&potteryv1.KilnPatchArgs{Metadata: named("theirs"), Spec: &potteryv1.KilnSpecArgs{Shelf: purlin.String("top")}}))
	ok(corev1.NewResourceQuota(ctx, "quota", &corev1.ResourceQuotaArgs{Metadata: named("quota"),
		Spec: &corev1.ResourceQuotaSpecArgs{Hard: purlin.StringMap{"cpu": purlin.String("1000m")}}}))
	ctx.Export("names", purlin.Sprintf("%s is %s in %s, beside %s", kiln.Name, kiln.NameOutput, kiln.Namespace, patch.NameOutput))
	return nil
}) }
`

func installKilns(t *testing.T) {
	t.Helper()
	body, err := yaml.YAMLToJSON([]byte(kilnCRD))
	must(t, err)
	if status, reply := cluster.Do(t, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", string(body)); status != 201 {
		t.Fatal(reply)
	}
	for {
		if _, index := cluster.Do(t, "GET", "/openapi/v3", ""); !index.Get("paths", "apis/pottery.test/v1").IsNull() {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// TestTypesFromTheCluster is one story, so each stage builds on those before it.
func TestTypesFromTheCluster(t *testing.T) {
	t.Parallel()
	installKilns(t)
	p := newBareProject(t, "kilns")
	p.useCluster("kilns")

	p.fails("add", "--from", "cluster", "pottery.test/v1:Klin").
		says("does not serve kubernetes:pottery.test/v1:Klin", "did you mean kubernetes:pottery.test/v1:Kiln?")
	p.fails("add", "--from", "cluster", "pottery.test/v1:Kiln", "pottery.test/v9:Kiln").says("does not serve kubernetes:pottery.test/v9:Kiln")
	p.fails("add", "--from", "cluster", "Kiln").says("GROUP/VERSION:Kind")
	if files := generated(t, p.dir); len(files) > 0 {
		t.Errorf("a refused add wrote %d files", len(files))
	}
	r := p.ok("add", "--debug", "--from", "cluster", "pottery.test/v1:Kiln", "kubernetes:pottery.test/v1:KilnPatch")
	if fetched := strings.Count(r.stderr, "GET "+cluster.Get(t).URL()+"/openapi/v3/"); fetched != 1 {
		t.Errorf("%d groups were fetched, want 1", fetched)
	}

	fromFile := newBareProject(t, "kilns")
	fromFile.write("crds.yaml", "\ufeff"+strings.ReplaceAll("# kilns\n---\nkind: Namespace\n---\n"+kilnCRD, "\n", "\r\n"))
	fromFile.ok("add", "--from", "crds.yaml")
	if diff := cmp.Diff(generated(t, fromFile.dir), generated(t, p.dir)); diff != "" {
		t.Errorf("-from the file, +from the cluster:\n%s", diff)
	}

	// With no type it is every kind that the catalog lacks. The stack's setting outranks KUBECONFIG.
	fromFile.ok("config", "set", "--secret", "kubernetes:kubeconfig", string(cluster.Get(t).Kubeconfig()))
	fromFile.ok("add", "--from", "cluster").says("pottery.test/v1:Kiln,", "pottery.test/v1:KilnPatch").omits("core/v1", "apps/v1")

	p.ok("add", "--from", "cluster", "core/v1:ResourceQuota")
	useKilns(t, p)
}

func useKilns(t *testing.T, p *project) {
	const kilns = "/apis/pottery.test/v1/namespaces/kilns/kilns"
	status, reply := cluster.Do(t, "POST", kilns,
		`{"apiVersion": "pottery.test/v1", "kind": "Kiln", "metadata": {"name": "theirs"}, "spec": {"fuel": "wood"}}`)
	if status != 201 {
		t.Fatal(reply)
	}
	p.write("main.go", kilnProgram)
	p.up(plan.Summary{Create: 3})
	has(t, soleItem(t, kilns, "ours").Get("spec"), "fuel", `"natural-gas"`, "shelf", "3", "notes.cones[0]", "6", "notes.cones[1]", `"ten"`,
		"anyKind.data.a", `"b"`, "glaze.metadata.name", `"ash"`, "glaze.colour", `"green"`, "maxHeat", "1.5", `["max-heat"]`, "1300",
		`["2nd.firing"]`, "true", `["a,\"b\""]`, `"odd"`, `["温度"]`, `"hot"`)
	has(t, soleItem(t, kilns, "theirs"), "spec.fuel", `"wood"`, "spec.shelf", `"top"`)
	has(t, soleItem(t, "/api/v1/namespaces/kilns/resourcequotas", "quota"), "spec.hard.cpu", `"1"`)
	p.ok("output").says("Old Smoky is ours in kilns, beside theirs")

	p.edit(`"1000m"`, `"1"`, `"2000m"`, `"2"`)
	p.ok("preview", "--expect-no-changes")

	p.does(plan.Summary{Delete: 3}, "destroy", "--yes")
	has(t, soleItem(t, kilns, ""), "metadata.name", `"theirs"`, "spec.fuel", `"wood"`, "spec.shelf", "null")
}

func TestAddFromNoCluster(t *testing.T) {
	t.Parallel()
	p := newBareProject(t, "nocluster")
	p.fails("add", "--from", "cluster").says("no Kubernetes cluster is configured", "--sandbox")

	stopped := httptest.NewServer(nil)
	stopped.Close()
	p.write("../kubeconfig",
		fmt.Sprintf("{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}",
			stopped.URL))
	r := p.fails("add", "--from", "cluster", "apps/v1:Deployment", "core/v1:Pod")
	if strings.Count(r.stderr, stopped.URL+" is unreachable") != 1 {
		t.Errorf("want one error, got:\n%s", r.stderr)
	}
	p.write("crds.yaml", "kind: Namespace\r\n---\r\n"+strings.Replace(kilnCRD, "Namespaced", "Local", 1))
	p.fails("add", "--from", "crds.yaml").says("crds.yaml", "line 3", `spec.scope is "Local"`)
	if len(generated(t, p.dir)) > 0 {
		t.Error("a refused add wrote files")
	}

	// The sandbox has its own cluster, which has no CRD.
	p.fails("add", "--sandbox", "--from", "cluster").says("has no kind that the catalog lacks").omits(stopped.URL)
}
