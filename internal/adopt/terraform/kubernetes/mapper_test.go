package kubernetes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// instanceOf reads attributes in YAML, in which a text that starts with hush is sensitive.
func instanceOf(t *testing.T, resourceType, attributes string) *terraform.Instance {
	t.Helper()
	parsed, err := parseValues(attributes)
	if err != nil {
		t.Fatal(err)
	}
	marked := parsed.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		return v.Secret(), strings.HasPrefix(v.Text(), "hush")
	})
	name, _, _ := strings.Cut(resourceType, "_")
	provider := terraform.Provider{Namespace: "hashicorp", Name: name}
	return &terraform.Instance{Type: resourceType, Provider: provider, Attributes: marked.Fields()}
}

func (m Mapper) mustMap(t *testing.T, instances ...*terraform.Instance) terraform.Mapping {
	t.Helper()
	mappings, err := m.Map(t.Context(), instances)
	if err != nil {
		t.Fatal(err)
	}
	return mappings[instances[0]]
}

func TestEveryTypeIsInTheCatalog(t *testing.T) {
	var types map[string]string
	if err := yaml.Unmarshal(typesFile, &types); err != nil || len(types) == 0 {
		t.Fatal(len(types), err)
	}
	for name, token := range types {
		if _, _, err := catalog.Source().Resource(schema.Kubernetes + ":" + token); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestObjects(t *testing.T) {
	const placed = "metadata: [{name: a, namespace: ns}]\n"
	for _, tc := range []struct{ resource, attributes, want string }{
		{"kubernetes_namespace", "metadata: [{name: a}]", "core/v1:Namespace a []"},
		{"kubernetes_horizontal_pod_autoscaler_v2beta2", placed, "autoscaling/v2:HorizontalPodAutoscaler ns/a []"},
		{"kubernetes_config_map_v1", placed + "data: {a_b: hush, c: d}", "core/v1:ConfigMap ns/a [data.a_b]"},
		{"kubernetes_pod_v1", placed + "spec: [{init_container: [{}, {env: [{value: hush}]}]}]",
			"core/v1:Pod ns/a [spec.initContainers[1].env[0].value]"},
		{"kubernetes_manifest", "manifest: {type: [], value: {apiVersion: x.io/v1, kind: K, metadata: {name: a}, spec: [hush]}}",
			"x.io/v1:K a [spec[0]]"},
		{"kubectl_manifest", "{id: /apis/x.io/v1/namespaces/ns/ks/a, api_version: x.io/v1, kind: K, name: a, sensitive_fields: [spec.key]}",
			"x.io/v1:K ns/a [spec.key]"},
		{"kubectl_manifest", "{id: /api/v1/namespaces/a, api_version: v1, kind: Namespace, name: a, namespace: void}", "core/v1:Namespace a []"},
	} {
		objects := Mapper{}.mustMap(t, instanceOf(t, tc.resource, tc.attributes)).Objects
		if len(objects) != 1 {
			t.Fatalf("%s: got %v", tc.resource, objects)
		}
		if got := fmt.Sprint(objects[0].Token, " ", objects[0].ID, " ", objects[0].Secrets); got != "kubernetes:"+tc.want {
			t.Errorf("%s: got %s, want %s", tc.resource, got, tc.want)
		}
	}
}

func TestPartsOfOneObjectMakeOnePatch(t *testing.T) {
	const placed = "metadata: [{name: a, namespace: ns}]\n"
	labels := instanceOf(t, "kubernetes_labels", placed+"api_version: v1\nkind: ConfigMap\nlabels: {a.b: c}")
	data := instanceOf(t, "kubernetes_config_map_v1_data", placed+"data: {k: v}")
	const want = `{"data":{"k":"v"},"metadata":{"annotations":{"pulumi.com/patchFieldManager":"Terraform"},"labels":{"a.b":"c"}}}`
	if got := (Mapper{}).mustMap(t, labels, data).Objects[0]; string(got.Inputs.Value().JSON()) != want {
		t.Errorf("got %s", got.Inputs.Value().JSON())
	}
	if got := (Mapper{}).mustMap(t, labels, instanceOf(t, "kubernetes_config_map", placed)); !got.Covered || got.Objects != nil {
		t.Errorf("beside the whole object: %+v", got)
	}
}

func TestWhereAChartComesFrom(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "tf", "charts", "shop"), 0o700); err != nil {
		t.Fatal(err)
	}
	m := Mapper{ProjectDir: filepath.Join(root, "infra"), ConfigDir: filepath.Join(root, "tf")}
	for attributes, want := range map[string]string{
		"chart: shop, repository: 'https://x.example'":        "shop|https://x.example|1.2.3",
		"chart: shop, repository: 'oci://x.example/c'":        "shop|oci://x.example/c|1.2.3",
		"chart: 'oci://x.example/shop'":                       "oci://x.example/shop||1.2.3",
		"chart: team/shop":                                    "shop|team|1.2.3",
		"chart: charts/shop":                                  "../tf/charts/shop||",
		"chart: shop, repository: ./charts":                   "../tf/charts/shop||",
		"chart: ./absent":                                     "is not there",
		"chart: shop, repository: 'https://a:hush@x.example'": "holds a login",
		"chart: team/shop, postrender: [{binary_path: x}]":    "post-renderer",
		"chart: team/shop, values: ['hush: [']":               "not a YAML mapping",
		"chart: team/shop, set: [{name: a, value: 'x,hush'}]": "cannot be read",
	} {
		release := instanceOf(t, "helm_release", "{status: deployed, version: '~1', metadata: {version: 1.2.3}, "+attributes+"}")
		mapping := m.mustMap(t, release)
		got := mapping.Note
		if !mapping.Leave {
			chart := mapping.Objects[0].Chart
			got = chart.Chart + "|" + chart.Repo + "|" + chart.Version
		}
		if !strings.Contains(got, want) || !mapping.Leave && got != want || strings.Contains(got, "hush") {
			t.Errorf("%s: got %q, want %q", attributes, got, want)
		}
	}
}

func TestValuesAreLaidAsHelmLaysThem(t *testing.T) {
	values, err := valuesOf(instanceOf(t, "helm_release", `
values: ["a: {b: 1, c: yes}\nz: 1", "a: {b: null}", "hush: {key: s, name: web, port: 80}"]
set:
  - {name: 'a.d\.e', value: 'x\,y,z=007'}
  - {name: 'l[1].on', value: "TRUE"}
  - {name: s, value: "7", type: string}
  - {name: r.r, value: '[a, 1]', type: literal}
  - {name: t, value: "1000000"}
set_list: [{name: hosts, value: [a, "2"]}]
set_sensitive: [{name: pin, value: "12"}]`).Attributes, largeAsText)
	const want = `{"a":{"b":null,"c":true,"d.e":"x,y"},"hosts":["a",2],"hush":{"key":"s","name":"web","port":80},` +
		`"l":[null,{"on":true}],"pin":12,"r.r":["a",1],"s":"7","t":"1000000","z":"007"}`
	if got := string(values.Value().JSON()); err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if got := fmt.Sprint(markedPaths(values.Value())); got != "[hush.key]" || !values["pin"].IsSecret() {
		t.Errorf("the secret texts are %s, and the pin is %s", got, values["pin"])
	}
}
