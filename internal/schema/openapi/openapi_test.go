package openapi_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

func fetch(t *testing.T, modules ...string) map[string]*schema.API {
	t.Helper()
	c := cluster.Get(t)
	documents, err := openapi.Fetch(t.Context(), c.Client(), c.URL(), modules...)
	if err != nil {
		t.Fatal(err)
	}
	apis, err := openapi.Parse(documents...)
	if err != nil {
		t.Fatal(err)
	}
	byModule := map[string]*schema.API{}
	for _, api := range apis {
		byModule[api.Module()] = api
	}
	return byModule
}

type fieldCase struct {
	object, field string
	want          schema.Type
	flags         schema.Flags
}

func checkFields(t *testing.T, api *schema.API, cases []fieldCase) {
	t.Helper()
	for _, tc := range cases {
		got := api.Objects[tc.object].Fields.Find(tc.field)
		if diff := cmp.Diff(tc.want, got.Type); diff != "" || got.Flags != tc.flags {
			t.Errorf("%s.%s: flags %b, want %b; type:\n%s", tc.object, tc.field, got.Flags, tc.flags, diff)
		}
	}
}

func ref(key string) *schema.Type { return &schema.Type{Kind: schema.Struct, Ref: key} }

func TestBuiltInKinds(t *testing.T) {
	apis := fetch(t)
	core, text := apis["core/v1"], schema.Type{Kind: schema.String}
	checkFields(t, core, []fieldCase{
		{"ConfigMap", "kind", text, schema.Constant},
		{"ConfigMap", "metadata", *ref("meta/v1.ObjectMeta"), 0},
		{"Secret", "data", schema.Type{Kind: schema.Map, Elem: &schema.Type{Kind: schema.Bytes}}, schema.Secret},
		{"Secret", "stringData", schema.Type{Kind: schema.Map, Elem: &text}, schema.Secret | schema.InputOnly},
		{"Service", "status", *ref("ServiceStatus"), schema.OutputOnly},
		{"ServicePort", "targetPort", schema.Type{Kind: schema.IntOrString}, 0},
		{"ServiceSpec", "ports", schema.Type{Kind: schema.List, Elem: ref("ServicePort"), ListKeys: []string{"port", "protocol"}}, 0},
		{"ResourceRequirements", "limits", schema.Type{Kind: schema.Map, Elem: &schema.Type{Kind: schema.String, Format: "quantity"}}, 0},
		{"meta/v1.ObjectMeta", "uid", text, schema.OutputOnly},
	})
	checkFields(t, apis["apps/v1"], []fieldCase{
		{"DeploymentSpec", "template", *ref("core/v1.PodTemplateSpec"), schema.Required},
		{"ControllerRevision", "data", schema.Type{Kind: schema.Any}, 0},
	})
	if diff := cmp.Diff(&schema.Kube{Kind: "ConfigMap", Plural: "configmaps", Namespaced: true, Patch: true},
		core.Resources["ConfigMapPatch"].Kube); diff != "" {
		t.Error(diff)
	}
	if core.Resources["Namespace"].Kube.Namespaced || core.Resources["Binding"] != nil || apis["authorization.k8s.io/v1"] != nil {
		t.Error("a Namespace is cluster-scoped, and bindings and reviews are not stored")
	}
	for module, api := range apis {
		for name, r := range api.Resources {
			required := slices.DeleteFunc(slices.Clone(r.Args), func(f schema.Field) bool { return !f.Flags.Has(schema.Required) })
			if r.Kube.Patch && (len(required) != 1 || required[0].Name != "metadata") {
				t.Errorf("%s:%s requires %v", module, name, required)
			}
		}
		for key, object := range api.Objects {
			if object.Module != "" && object.Module != "meta/v1" && apis[object.Module] == nil {
				t.Errorf("%s: %s belongs to a module that does not exist", module, key)
			}
		}
	}
}

const widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.test}
spec:
  group: example.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {name: v3, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          patch: {type: object, properties: {a: {type: string}}}
          status: {type: object, properties: {phase: {type: string}}}
          spec:
            type: object
            properties:
              class: {type: string, enum: [a, b], x-kubernetes-validations: [{rule: self == oldSelf}]}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              404: {type: string, default: 2026-01-02}
              size: {x-kubernetes-int-or-string: true, pattern: '^[0-9]+([KMGTPE]i|m)?$'}
              anyKind: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              oneKind: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object}, spec: {type: string}}}
              port: {x-kubernetes-int-or-string: true}
              parts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}}}
`

func TestCRDFileMatchesTheServersDocument(t *testing.T) {
	file := "\ufeff# saved on Windows\r\n---\r\n---\nkind: Namespace\n---\n" + widgets
	apis, err := openapi.ParseCRDs([]byte(file), fetch(t, "core/v1")["core/v1"])
	if err != nil || len(apis) != 3 {
		t.Fatalf("got %d APIs, %v", len(apis), err)
	}
	checkFields(t, apis[0], []fieldCase{
		{"Widget", "patch", *ref("WidgetPatch2"), 0},
		{"Widget", "spec", *ref("WidgetSpec"), schema.Required},
		{"Widget", "status", *ref("WidgetStatus"), schema.OutputOnly},
		{"WidgetSpec", "class", schema.Type{Kind: schema.String, Enum: []string{"a", "b"}}, schema.Immutable},
		{"WidgetSpec", "extra", schema.Type{Kind: schema.Any}, 0},
		{"WidgetSpec", "size", schema.Type{Kind: schema.IntOrString, Format: "quantity"}, 0},
		{"WidgetSpec", "anyKind", schema.Type{Kind: schema.Any}, 0},
		{"WidgetSpecOneKind", "kind", schema.Type{Kind: schema.String}, schema.Required},
		{"WidgetSpecOneKind", "metadata", *ref("meta/v1.ObjectMeta"), 0},
		{"WidgetSpec", "port", schema.Type{Kind: schema.IntOrString}, 0},
		{"WidgetSpec", "parts", schema.Type{Kind: schema.List, Elem: ref("WidgetSpecParts"), ListKeys: []string{"name"}}, 0},
	})
	checkFields(t, apis[1], []fieldCase{{"Widget", "spec", schema.Type{Kind: schema.Any}, 0}})

	body, _ := yaml.YAMLToJSON([]byte(widgets))
	if status, reply := cluster.Do(t, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
		string(body)); status != http.StatusCreated {
		t.Fatal(reply)
	}
	for _, api := range apis {
		var served *schema.API
		for ; served == nil; time.Sleep(50 * time.Millisecond) {
			served = fetch(t, api.Module())[api.Module()]
		}
		if diff := cmp.Diff(served, api); diff != "" {
			t.Errorf("%s:\n%s", api.Module(), diff)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	core := fetch(t, "core/v1")["core/v1"]
	parse := func(file string) []*schema.API {
		t.Helper()
		apis, err := openapi.ParseCRDs([]byte(file), core)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, file)
		}
		return apis
	}
	compact, _ := yaml.YAMLToJSON([]byte(widgets))
	var tabbed bytes.Buffer
	_ = json.Indent(&tabbed, compact, "", "\t")
	wide := []byte{0xff, 0xfe}
	for _, b := range []byte(widgets) {
		wide = append(wide, b, 0)
	}
	for name, file := range map[string]string{
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(widgets, "\n", "\r\n"),
		"UTF-16":        string(wide),
		"among others":  "---\n# nothing\n---\nkind: Shelf\nitems: 3\n---\n" + widgets + "...\n---\n",
		"twice":         widgets + "---\n" + widgets,
		"a List":        "kind: List\nitems:\n- kind: Pod\n- " + strings.ReplaceAll(widgets, "\n", "\n  "),
		"JSON":          "\ufeff" + strings.ReplaceAll(tabbed.String(), "\n", "\r\n"),
		"a JSON List":   `{"kind": "List", "items": [` + string(compact) + `]}`,
		"JSON in a row": `{"kind": "Pod", "note": "\ud83d\ude00"}` + "\n" + string(compact),
		"with an anchor": strings.NewReplacer("{a: {type: string}}", "{a: &text {type: string}}",
			"{phase: {type: string}}", "{phase: {<<: *text}}").Replace(widgets),
	} {
		if diff := cmp.Diff(parse(widgets), parse(file)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestBadCRDFiles(t *testing.T) {
	for name, tc := range map[string]struct{ file, want string }{
		"empty":          {"", "no CustomResourceDefinition"},
		"not YAML":       {"a: [", "line 1"},
		"not a map":      {"kind: Pod\n---\n- 1\n", "line 3: it is not a Kubernetes object"},
		"in a List":      {"kind: List\r\nitems:\r\n- kind: Pod\r\n- kind: CustomResourceDefinition\r\n", "line 4: "},
		"in a JSON List": {"{\"kind\": \"List\", \"items\": [\n{},\n{\"kind\": \"CustomResourceDefinition\"}]}", "line 3: "},
		"no spec":        {"apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n", `spec.group is ""`},
		"wrong type": {"# one\n---\n" + strings.Replace(widgets, "served: true", "served: [1]", 1),
			`line 3: the CRD "widgets.example.test": versions.served cannot be of type array`},
		"a key twice":  {widgets + "kind: Other\n", "kind: this key is set on line 2 too"},
		"old version":  {strings.Replace(widgets, "k8s.io/v1", "k8s.io/v1beta1", 1), "only apiextensions.k8s.io/v1"},
		"path as name": {strings.Replace(widgets, "group: example.test", "group: ../up", 1), `spec.group is "../up"`},
		"too deep": {strings.Replace(widgets, "{x-kubernetes-int-or-string: true}",
			strings.Repeat("{type: array, items: ", 250)+"{}"+strings.Repeat("}", 250), 1), "limit of 200"},
	} {
		if _, err := openapi.ParseCRDs([]byte(tc.file), nil); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
}
