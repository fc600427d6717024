package kubernetes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func removing(name, paths, rest string) string {
	return fmt.Sprintf(`{metadata: {name: %s, annotations: {purlin/remove: '[%s]'}}, %s}`, name, paths, rest)
}

func (w *world) wantWarning(warnings []string, part string) {
	w.Helper()
	if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, part) }) {
		w.Fatalf("the warnings are %q, want one with %q", warnings, part)
	}
}

func TestRemovingAnothersKey(t *testing.T) {
	w := newWorld(t)
	const path = configMaps + "/c"
	before := w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: c, labels: {a.b/c: x}}, data: {old: "1", other: x}}`)
	r, inputs := w.resource(configMapPatch, "p"), removing("c", `"data.old", "data.absent"`, "")
	preview, err := r.preview(inputs)
	w.must(err)
	w.wantWarning(preview.Warnings, `data.old, set by the field manager "ops", is removed`)
	step := r.diff(inputs)
	_, err = w.live.Create(t.Context(), provider.Mutation{URN: r.urn, New: &step.New, Tracker: fullDisk{r}})
	w.wantError(err, "disk full")
	w.wantRestored(path, before)
	r.up(inputs)
	w.want(w.get(path).Get("data"), `{other: x}`)

	inputs = removing("c", `"metadata.labels[\"a.b/c\"]"`, "")
	r.wantPlan(inputs, `metadata.labels["a.b/c"], metadata.annotations.purlin/remove`)
	r.up(inputs)
	w.want(value.List(w.get(path).Get("data"), w.get(path).Get("metadata", "labels")), `[{old: "1", other: x}, null]`)
	w.must(r.destroy())
	w.wantRestored(path, before)
}

func TestARemovedKeyThatReturnsIsDrift(t *testing.T) {
	w := newWorld(t)
	w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: c}, data: {old: "1", other: x}}`)
	s, program := w.stack(), waves{{w.goal(configMapPatch, "p", removing("c", `"data.old"`, ""))}}
	s.up(program)
	before := w.do("PATCH", configMaps+"/c?fieldManager=cron", `data: {old: "2"}`)
	changes := s.preview(program).Steps[0].Changes
	if len(changes) != 1 || changes[0].Path.String() != "data.old" || !changes[0].Drift || !changes[0].New.IsNull() ||
		!strings.Contains(changes[0].Note, `"cron"`) {
		t.Fatalf("the changes are %v", changes)
	}
	s.apply(engine.Request{Mode: plan.Refresh})
	s.up(program)
	w.want(w.get(configMaps+"/c").Get("data"), "{other: x}")
	s.apply(engine.Request{Mode: plan.Destroy})
	w.wantRestored(configMaps+"/c", before)
}

func TestDeletingAPatchThatRemoved(t *testing.T) {
	w := newWorld(t)
	const services = "/api/v1/namespaces/NS/services"
	for name, tc := range map[string]struct{ onDelete, meanwhile, want string }{
		"restore": {"restore", "", `{a: x, b: z}`},
		"changed": {"restore", `spec: {selector: {a: later}}`, `{a: later, b: z}`},
		"release": {"release", "", `{b: z}`},
		"keep":    {"keep", "", `{b: z}`},
	} {
		path := services + "/" + name // a selector has one owner for all its keys
		before := w.do("APPLY", path+"?fieldManager=helm",
			`{apiVersion: v1, kind: Service, metadata: {name: `+name+`}, spec: {clusterIP: None, selector: {a: x, b: z}}}`)
		r := w.resource("core/v1:ServicePatch", name)
		r.up(`metadata: {name: ` + name + `, annotations: {purlin/remove: '["spec.selector.a"]', purlin/onDelete: ` + tc.onDelete + `}}`)
		if tc.meanwhile != "" {
			w.do("PATCH", path+"?fieldManager=ops", tc.meanwhile)
		}
		w.must(r.destroy())
		if w.want(w.get(path).Get("spec", "selector"), tc.want); name == "restore" {
			w.wantRestored(path, before)
		}
		if owners := ownership(w.get(path)); strings.Contains(owners, "purlin") {
			t.Errorf("%s: the owners are %s", name, owners)
		}
	}
}

func TestARemovedKeyThatThePatchThenSetsStillComesBack(t *testing.T) {
	w := newWorld(t)
	before := w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: c}, data: {k: old}}`)
	r := w.resource(configMapPatch, "p").up(removing("c", `"data.k"`, "")).up(`{metadata: {name: c}, data: {k: new}}`)
	w.want(w.get(configMaps+"/c").Get("data"), `{k: new}`)
	w.must(r.destroy())
	w.wantRestored(configMaps+"/c", before)
}

func TestARemovedSecretStaysSecret(t *testing.T) {
	const secrets, encoded = "/api/v1/namespaces/NS/secrets", "Y2FuYXJ5LWJpcmQh"
	w := newWorld(t)
	before := w.do("POST", secrets, `{metadata: {name: s}, data: {a: `+encoded+`}}`)
	inputs := removing("s", `"data.a"`, "")
	r := w.resource("core/v1:SecretPatch", "p").up(inputs)
	w.must(r.destroy())
	w.wantRestored(secrets+"/s", before)
	r.up(inputs)
	w.do("PATCH", secrets+"/s", `data: {a: `+encoded+`}`)
	text := fmt.Sprint(r.state.Private.Value(), r.saved.Value(), r.read().Inputs.Value(), r.diff(inputs).Changes[0].Old)
	if strings.Contains(text, encoded) {
		t.Errorf("a secret is in clear: %s", text)
	}
}

func TestWhatCannotBeRemoved(t *testing.T) {
	w := newWorld(t)
	for _, tc := range []struct{ token, paths, rest, want string }{
		{"core/v1:ConfigMap", `"data.a"`, "", "only a patch"},
		{configMapPatch, `data.a`, "", "JSON list"},
		{configMapPatch, `"metadata.finalizers[0]"`, "", "into a list"},
		{configMapPatch, `"data", "data.a"`, "", "overlaps"},
		{configMapPatch, `"metadata"`, "", "identifies"},
		{configMapPatch, `"metadata.uid"`, "", "only the server"},
		{configMapPatch, `"dta.a"`, "", `no field "dta"`},
		{configMapPatch, `"data"`, "data: {a: x}", "also sets"},
		{"core/v1:SecretPatch", `"stringData.a"`, "", "under data"},
	} {
		_, err := w.resource(tc.token, "p").check(removing("c", tc.paths, tc.rest), nil)
		w.wantError(err, tc.want)
	}

	w.resource("core/v1:ConfigMap", "ours").up(`{metadata: {name: ours}, data: {a: x}}`)
	w.resource("core/v1:ConfigMap", "named").up(`{metadata: {name: named, annotations: {pulumi.com/patchFieldManager: team}}, data: {a: x}}`)
	w.do("POST", configMaps, `{metadata: {name: sealed}, data: {a: x}, immutable: true}`)
	w.do("POST", deployments, `{metadata: {name: web}, spec: {`+deploymentSpec("web", "image: one")+`}}`)
	for _, tc := range []struct{ token, name, path, want string }{
		{configMapPatch, "ours", "data.a", `ConfigMap "ours"`},
		{configMapPatch, "named", "data.a", `ConfigMap "named" (field manager "team") sets it`},
		{configMapPatch, "sealed", "data.a", "immutable"},
		{"apps/v1:DeploymentPatch", "web", "spec.replicas", "gives it a default"},
		{"apps/v1:DeploymentPatch", "web", "spec.selector", "refuses"},
	} {
		r, inputs := w.resource(tc.token, "p"), removing(tc.name, `"`+tc.path+`"`, "")
		_, err := r.preview(inputs)
		w.wantError(err, tc.want)
		w.wantError(r.write(r.diff(inputs)), tc.want)
		w.must(r.destroy())
	}
	w.want(w.get(configMaps+"/ours").Get("data"), `{a: x}`)
}

func TestCreateIfMissing(t *testing.T) {
	w := newWorld(t)
	const metadata = `metadata: {name: c, annotations: {purlin/createIfMissing: "true"}}`
	r, inputs := w.resource(configMapPatch, "p"), `{`+metadata+`, data: {a: x}}`
	preview, err := r.preview(inputs)
	w.must(err)
	if w.wantWarning(preview.Warnings, "the patch makes it"); len(preview.Missing) > 0 || !w.get(configMaps+"/c").IsNull() {
		t.Fatalf("the preview misses %v, or made the target", preview.Missing)
	}
	deleteWarnings := func(r *resource) []string {
		planned, err := w.plan.Plan(t.Context(), provider.PlanRequest{URN: r.urn, Old: r.state, Managed: func(string) bool { return false }})
		w.must(err)
		return planned.Warnings
	}
	w.wantWarning(deleteWarnings(r.up(inputs)), "stays in the cluster")
	second := w.resource(configMapPatch, "second").up(`{` + metadata + `, data: {b: x}}`)
	if warnings := deleteWarnings(second); warnings != nil {
		t.Errorf("a patch that found its target warns %q", warnings)
	}
	w.must(r.destroy())
	w.want(w.get(configMaps+"/c").Get("data"), `{b: x}`)
	w.do("DELETE", configMaps+"/c", "")
	w.must(second.destroy())
	w.want(w.get(configMaps+"/c"), "null")

	workload := w.resource("apps/v1:DeploymentPatch", "p")
	_, err = workload.preview(`{` + metadata + `, spec: {replicas: 2}}`)
	w.wantError(err, "spec.selector")
	spec := workload.up(`{` + metadata + `, spec: {` + deploymentSpec("web", "image: one") + `}}`).state.Outputs["spec"]
	w.must(workload.destroy())
	w.want(w.get(deployments+"/c").Get("spec"), spec.String())
}

func TestADeclaredTargetIsNotThePatchsToMake(t *testing.T) {
	w := newWorld(t)
	for name, annotations := range map[string]string{"plain": "{}", "named": "{pulumi.com/patchFieldManager: team}"} {
		_, err := w.resource("apps/v1:Deployment", name).preview(`{metadata: {name: ` + name + `, annotations: ` + annotations +
			`}, spec: {` + deploymentSpec("web", "image: one") + `}}`)
		w.must(err)
		preview, err := w.resource("apps/v1:DeploymentPatch",
			name).preview(`{metadata: {name: ` + name + `, annotations: {purlin/createIfMissing: "true"}}, spec: {replicas: 2}}`)
		w.must(err)
		w.wantWarning(preview.Warnings, "its target does not exist yet")
	}
}
