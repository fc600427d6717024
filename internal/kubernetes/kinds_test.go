package kubernetes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	definitionType = "apiextensions.k8s.io/v1:CustomResourceDefinition"
	freeForm       = `{type: object, x-kubernetes-preserve-unknown-fields: true}`
)

// definitionOf returns a CRD in the group NS.test, as a generator would write it.
func definitionOf(kind, scope, spec string) string {
	return fmt.Sprintf(`{metadata: {name: %ss.NS.test, creationTimestamp: null},
		spec: {group: NS.test, scope: %s, preserveUnknownFields: false, names: {kind: %s, plural: %[1]ss},
			versions: [{name: v1, served: true, storage: true, subresources: {status: {}},
				schema: {openAPIV3Schema: {type: object, properties: {spec: %[4]s, status: %s}}}}]},
		status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}}`, strings.ToLower(kind), scope, kind, spec, freeForm)
}

// eventually polls for what a controller does in its own time.
func (w *world) eventually(done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); {
		if w.must(kubeapi.Pause(w.Context(), 20*time.Millisecond)); time.Now().After(deadline) {
			w.Fatal("the cluster never got there")
		}
	}
}

// install makes CRDs that the next command knows nothing of.
func (w *world) install(spec string, kinds ...string) {
	for _, kind := range kinds {
		w.do("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definitionOf(kind, "Namespaced", spec))
	}
	w.eventually(func() bool { return len(w.get("/apis/NS.test/v1").Get("resources").Items()) == 2*len(kinds) })
}

func TestManifestsWithoutSchemasOnAnEmptyCluster(t *testing.T) {
	w := newWorld(t)
	w.settings["skipAwait"] = value.Bool(true) // no Pod runs here
	var properties []string
	for i := range 600 { // larger than an annotation may be
		properties = append(properties, fmt.Sprintf(`p%d: {type: string, description: %s}`, i, strings.Repeat("word", 150)))
	}
	large := w.goal(definitionType, "large",
		definitionOf("Gadget", "Namespaced", `{type: object, properties: {`+strings.Join(properties, ", ")+`}}`))
	global := w.goal(definitionType, "global", definitionOf("Zone", "Cluster", freeForm))
	namespace := w.goal("core/v1:Namespace", "n", `{metadata: {name: NS-new, creationTimestamp: null}, spec: {}, status: {}}`)
	program := waves{{large, global, namespace}, {
		w.goal("NS.test/v1:Gadget", "g", `{metadata: {name: g, namespace: NS-new}, spec: {p1: a}, status: {}}`, large),
		w.goal("NS.test/v1:GadgetPatch", "p", `{metadata: {name: g, namespace: NS-new}, spec: {p2: b}}`, large),
		w.goal("NS.test/v1:Zone", "z", `{metadata: {name: z, namespace: NS-new, annotations: null}, `+
			`spec: {template: {metadata: {creationTimestamp: null}}}}`, global),
		w.goal("apps/v1:Deployment", "d", `{metadata: {name: d, namespace: NS-new, labels: {}}, status: {},
  spec: {strategy: {}, selector: {matchLabels: {a: b}},
			template: {metadata: {creationTimestamp: null, labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {}, args: []}]}}}}`),
		w.goal("rbac.authorization.k8s.io/v1:ClusterRole", "sum", `{metadata: {name: NS-sum, namespace: NS-new}, rules: [],
			aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: NS}}]}}`),
		w.goal("rbac.authorization.k8s.io/v1:ClusterRole", "part",
			`{metadata: {labels: {part: NS}}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`),
	}}
	s := w.stack()
	for _, call := range w.calls(func() { s.preview(program) }) {
		if !strings.HasPrefix(call, "GET ") && !strings.Contains(call, "dryRun=All") {
			t.Errorf("the preview sent %s", call)
		}
	}
	s.up(program)
	w.want(w.get("/apis/NS.test/v1/namespaces/NS-new/gadgets/g").Get("spec"), `{p1: a, p2: b}`)
	w.do("PATCH", "/apis/NS.test/v1/zones/z/status", `status: {phase: Up}`)
	w.eventually(func() bool {
		return !w.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/NS-sum").Get("rules").IsZero()
	})
	s.wantNoChanges(s.preview(program))

	s.apply(engine.Request{Mode: plan.Destroy})
	w.want(value.List(w.get("/api/v1/namespaces/NS-new"), w.get("/apis/NS.test/v1/zones/z")), "[null, null]")
}

func TestPlanningACRDChangeWritesNothing(t *testing.T) {
	w := newWorld(t)
	program := func(field string) waves {
		crd := w.goal(definitionType, "d", definitionOf("Gadget", "Namespaced", `{type: object, properties: {`+field+`: {type: string}}}`))
		return waves{{crd}, {w.goal("NS.test/v1:Gadget", "g", `spec: {`+field+`: x}`, crd)}}
	}
	s := w.stack()
	s.up(program("old"))
	const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gadgets.NS.test"
	before := w.get(path).Get("spec")
	writes := slices.DeleteFunc(w.calls(func() { s.preview(program("new")) }),
		func(call string) bool { return strings.HasPrefix(call, "GET ") })
	if len(writes) == 0 || slices.ContainsFunc(writes, func(call string) bool { return !strings.Contains(call, "dryRun=All") }) {
		t.Errorf("the writes were %q", writes)
	}
	w.want(w.get(path).Get("spec"), before.String())
	s.up(program("new"))
}

func TestDiscoveryIsLazyAndCached(t *testing.T) {
	w := newWorld(t)
	w.install(`{type: object, properties: {size: {type: integer}}}`, "Gadget", "Widget", "Unused")
	var plain, custom []goal.Goal
	for i := range 10 {
		plain = append(plain, w.goal("core/v1:ConfigMap", fmt.Sprint(i), `{}`))
		custom = append(custom, w.goal("NS.test/v1:Gadget", fmt.Sprint(i), `spec: {size: 1}`), w.goal("NS.test/v1:Widget", fmt.Sprint(i), `{}`))
	}
	const definitions = "GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/"
	for want, goals := range map[string][]goal.Goal{
		"": plain,
		definitions + "gadgets.NS.test, " + definitions + "widgets.NS.test, GET /apis/NS.test/v1": custom,
	} {
		calls := w.calls(func() { w.stack().apply(engine.Request{Mode: plan.Up, Program: waves{goals}}) })
		calls = slices.DeleteFunc(calls, func(call string) bool { return strings.Contains(call, "/namespaces/") })
		slices.Sort(calls)
		if got := strings.ReplaceAll(strings.Join(calls, ", "), w.namespace, "NS"); got != want {
			t.Errorf("besides the objects, the run asked for %q, want %q", got, want)
		}
	}

	_, err := w.resource(w.namespace+".test/v1:Gadget", "g").check(`spec: {sise: 1}`, nil)
	w.wantError(err, "spec.sise", "did you mean size?")
	for _, token := range []string{w.namespace + ".test/v1:Gizmo", "none.test/v1:Gizmo", "core/v1:Gizmo"} {
		_, err = w.resource(token, "g").check(`{}`, nil)
		w.wantError(err, "Gizmo in", "unknown kind", "CustomResourceDefinition")
	}
}

func TestAKindWithoutASchemaWhileTheClusterIsUnknown(t *testing.T) {
	w := newWorld(t)
	w.install(freeForm, "Gadget")
	old := w.resource(w.namespace+".test/v1:Gadget", "g").up(`spec: {a: 1}`)
	w.settings["kubeconfig"] = value.Unknown()
	w.configure(kubernetes.Options{})
	old.wantPlan(`spec: {a: 2}`, "spec.a")

	zone := w.resource(w.namespace+".test/v1:Zone", "z")
	_, err := zone.check(`{}`, nil)
	w.wantError(err, "Zone in", "not known yet")
	w.resource(definitionType, "d").wantPlan(definitionOf("Zone", "Cluster", freeForm), "create")
	zone.wantPlan(`{}`, "create")
}

func TestNameOutputs(t *testing.T) {
	w := newWorld(t)
	names := func(outputs value.Object) value.Value { return value.List(outputs["$name"], outputs["$namespace"]) }
	for _, tc := range []struct{ token, inputs, want string }{
		{"core/v1:ConfigMap", `metadata: {name: c}`, `[c, NS]`},
		{configMapPatch, `metadata: {name: c}`, `[c, NS]`},
		{"rbac.authorization.k8s.io/v1:ClusterRole", `metadata: {name: NS, namespace: other}`, `[NS, ""]`},
	} {
		r := w.resource(tc.token, "r")
		preview, err := r.preview(tc.inputs)
		w.must(err)
		found, err := w.plan.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: r.up(tc.inputs).state.ID})
		w.must(err)
		for _, outputs := range []value.Object{preview.Outputs, r.state.Outputs, r.read().Outputs, found.Outputs} {
			w.want(names(outputs), tc.want)
		}
		w.want(names(found.Inputs), `[null, null]`)
	}
	preview, err := w.resource("core/v1:ConfigMap", "r").preview(`metadata: {name: d, namespace: {$unknown: true}}`)
	w.must(err)
	if preview.Outputs["$name"].Text() != "d" || !preview.Outputs["$namespace"].IsUnknown() {
		t.Errorf("got %s", names(preview.Outputs))
	}
}

func TestDataIsPredictedOnlyWhereCertain(t *testing.T) {
	w := newWorld(t)
	for _, tc := range []struct{ token, collection, field string }{
		{"core/v1:ConfigMap", configMaps, "data"},
		{"core/v1:Secret", "/api/v1/namespaces/NS/secrets", "stringData"},
	} {
		r := w.resource(tc.token, "r")
		inputs := func(text string) string { return fmt.Sprintf(`{metadata: {name: r}, %s: {a: %s}}`, tc.field, text) }
		for _, text := range []string{"created", "updated"} {
			preview, err := r.preview(inputs(text))
			w.must(err)
			r.up(inputs(text))
			for _, output := range []string{"data", "binaryData"} {
				if got, known := preview.Outputs[output]; !known || !value.Identical(got, r.state.Outputs[output]) {
					t.Errorf("%s %s: %s was predicted as %s and is %s", tc.token, text, output, got, r.state.Outputs[output])
				}
			}
		}
		w.do("PATCH", tc.collection+"/r", `data: {theirs: eA==}`)
		preview, err := r.preview(inputs("shared"))
		w.must(err)
		if got, known := preview.Outputs["data"]; known {
			t.Errorf("%s: data that another manager adds to was predicted as %s", tc.token, got)
		}
	}
}

// onlyCore is a catalog from before every other group.
type onlyCore struct{}

func (onlyCore) Resource(token string) (*schema.API, *schema.Resource, error) {
	if !strings.HasPrefix(token, "kubernetes:core/") {
		return nil, nil, catalog.ErrUnknownType
	}
	return catalog.Source().Resource(token)
}

func TestAKindWithNeitherSchemaNorCRD(t *testing.T) {
	w := newWorld(t)
	w.configure(kubernetes.Options{Schemas: onlyCore{}, SkipAwait: true})
	sweep(w, "policy/v1:PodDisruptionBudget", w.parse(`{spec: {maxUnavailable: 10%}, status: {currentHealthy: 7}}`))
}
