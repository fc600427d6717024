package kubernetes_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestObjectLife(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "My Settings")
	r.up(`data: {a: "1", b: "2"}`)
	path := configMaps + "/my-settings-" + r.suffix
	uid := w.get(path).Get("metadata", "uid")
	if metadata := r.state.Outputs["metadata"]; !metadata.Get("managedFields").IsNull() || !value.Equal(metadata.Get("uid"), uid) {
		t.Errorf("outputs: %s", metadata)
	}

	r.suffix = "0000000"
	r.wantPlan(`data: {a: "3"}`, "data.a, data.b")
	r.up(`data: {a: "3"}`)
	w.want(w.get(path).Get("data"), `{a: "3"}`)
	w.want(w.get(path).Get("metadata", "uid"), uid.String())
	r.wantPlan(`{metadata: {name: other}, data: {a: "3"}}`, "metadata.name!")
	r.wantPlan(`{metadata: {namespace: default}, data: {a: "3"}}`, "metadata.namespace!")

	if got := w.during(func() { w.must(r.destroy()) }); got != "DELETE" {
		t.Errorf("a delete made the requests %s", got)
	}
	w.want(w.get(path), "null")
	step := r.diff(`data: {a: "1"}`)
	if got := w.during(func() { w.must(r.write(step)) }); got != "PATCH" {
		t.Errorf("a create made the requests %s", got)
	}
}

func TestCreateLeavesAnothersObjectAlone(t *testing.T) {
	w := newWorld(t)
	for name, tc := range map[string]struct{ theirs, ours string }{
		"different": {`data: {a: theirs}`, `data: {a: ours}`},
		"same":      {`data: {a: x}`, `data: {a: x}`},
		"empty":     {`data: {}`, `data: {}`},
		"immutable": {`immutable: true`, `data: {a: x}`},
	} {
		before := w.do("POST", configMaps, fmt.Sprintf("{metadata: {name: %s}, %s}", name, tc.theirs))
		r, inputs := w.resource("core/v1:ConfigMap", name), fmt.Sprintf("{metadata: {name: %s}, %s}", name, tc.ours)
		_, previewErr := r.preview(inputs)
		createErr := r.write(r.diff(inputs))
		for _, err := range []error{previewErr, createErr} {
			if exists, ok := errors.AsType[*provider.ExistsError](err); !ok || exists.ID != w.namespace+"/"+name || !isFailure(createErr) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		if r.recover(); r.state != nil || !value.Equal(before, w.get(configMaps+"/"+name)) {
			t.Errorf("%s: the object was claimed or changed", name)
		}
	}
}

func TestASuccessorWithTheSameNameIsNotOurs(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, data: {a: "1"}}`)
	update := r.diff(`{metadata: {name: c}, data: {a: "2"}}`)
	w.do("DELETE", configMaps+"/c", "")
	w.wantError(r.write(update), "does not exist")
	w.want(w.get(configMaps+"/c"), "null")

	successor := w.do("POST", configMaps, `metadata: {name: c}`)
	w.wantError(r.write(update), "does not exist")
	r.wantPlan(`metadata: {name: c}`, "create")
	w.must(r.destroy())
	w.want(w.get(configMaps+"/c"), successor.String())
}

func TestDrift(t *testing.T) {
	w := newWorld(t)
	inputs := func(cpu string) string {
		return `{metadata: {name: web, ` + skipAwait + `}, spec: {replicas: 2, ` +
			deploymentSpec("web", `image: one, ports: [{containerPort: 80}], resources: {limits: {cpu: `+cpu+`}}`) + `}}`
	}
	r := w.resource("apps/v1:Deployment", "web").up(inputs("1000m"))
	r.wantPlan(inputs("1"), "")

	w.do("APPLY", deployments+"/web?fieldManager=mesh", `{apiVersion: apps/v1, kind: Deployment, metadata: {labels: {x: z}},
		spec: {template: {spec: {containers: [{name: sidecar, image: proxy}]}}}}`)
	r.wantPlan(inputs("1000m"), "")

	w.do("PATCH", deployments+"/web/scale?fieldManager=scaler", `spec: {replicas: 5}`)
	w.do("APPLY", deployments+"/web?fieldManager=ops&force=true", `{apiVersion: apps/v1, kind: Deployment,
		spec: {template: {spec: {containers: [{name: main, image: two}]}}}}`)
	r.wantPlan(inputs("1000m"), `spec.replicas changed by the field manager "scaler", `+
		`spec.template.spec.containers[0].image changed by the field manager "ops"`)

	r.up(strings.Replace(inputs("1000m"), "replicas: 2, ", "", 1))
	spec := w.get(deployments + "/web").Get("spec")
	w.want(spec.Get("replicas"), "5")
	containers := spec.Get("template", "spec", "containers").Items()
	w.want(value.List(containers[0].Get("image"), containers[1].Get("image")), "[one, proxy]")
}

func TestAnObjectTakesOnlyWhatThePlanShowed(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, data: {a: "1"}}`)
	update := r.diff(`{metadata: {name: c}, data: {a: "1", b: "2"}}`)
	w.do("PATCH", configMaps+"/c?fieldManager=ops", `data: {a: late, b: theirs}`)
	w.wantError(r.write(update), "data.a: conflict", "data.b: conflict", `"ops"`)
	w.want(w.get(configMaps+"/c").Get("data"), `{a: late, b: theirs}`)
}

func TestReplacementNeedsEvidence(t *testing.T) {
	w := newWorld(t)
	workload := func(app, extra string) string {
		return `{metadata: {` + skipAwait + `}, spec: {` + extra + deploymentSpec(app, "image: a") + `}}`
	}
	binding := `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %s}`
	for _, tc := range []struct{ token, before, after, plan, previewError string }{
		{"core/v1:ConfigMap", `data: {a: x}`, `{data: {a: z}, immutable: true}`, "data.a, immutable", ""},
		{"core/v1:ConfigMap", `{data: {a: x}, immutable: true}`, `{data: {a: z}, immutable: true, metadata: {labels: {l: v}}}`,
			"data.a!, metadata.labels", ""},
		{"core/v1:Secret", `stringData: {a: x}`, `{stringData: {a: x}, type: Opaque}`, "type", ""},
		{"core/v1:Secret", `stringData: {a: x}`, `{stringData: {a: x}, type: mine}`, "type!", ""},
		{"apps/v1:Deployment", workload("a", ""), workload("b", ""), "spec.selector.matchLabels.app!, spec.template.metadata.labels.app", ""},
		{"apps/v1:Deployment", workload("a", ""), workload("a", "replicas: -1, "), "spec.replicas", "spec.replicas: the API server refuses it"},
		{"apps/v1:Deployment", workload("a", ""), workload(`{$unknown: true}`, ""),
			"spec.selector.matchLabels.app!, spec.template.metadata.labels.app", ""},
		{"apps/v1:StatefulSet", workload("a", "serviceName: a, "), workload("a", "serviceName: b, "), "spec.serviceName!", ""},
		{"rbac.authorization.k8s.io/v1:RoleBinding", fmt.Sprintf(binding, "a"), fmt.Sprintf(binding, "b"), "roleRef.name!", ""},
		{"discovery.k8s.io/v1:EndpointSlice", `{addressType: IPv4, endpoints: []}`, `{addressType: IPv6, endpoints: []}`, "addressType!", ""},
	} {
		r := w.resource(tc.token, "r").up(tc.before)
		r.wantPlan(tc.after, tc.plan)
		if tc.previewError != "" {
			_, err := r.preview(tc.after)
			w.wantError(err, tc.previewError)
		}
	}
}

func TestAReplacementIsValidatedBeforeAnythingIsDeleted(t *testing.T) {
	w := newWorld(t)
	w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, immutable: true}`)
	for key, valid := range map[string]bool{"good": true, "b a d": false} {
		step := w.resource("core/v1:ConfigMap", "c").diff(`{metadata: {name: c}, data: {` + key + `: x}}`)
		step.Vacating, step.Effort = true, provider.Quick
		if _, err := w.planOf(step); (err == nil) != valid {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestSecrets(t *testing.T) {
	const path, canary, encoded = "/api/v1/namespaces/NS/secrets/s", "canary-bird!", "Y2FuYXJ5LWJpcmQh"
	w := newWorld(t)
	inputs := `{metadata: {name: s}, stringData: {a: ` + canary + `}, data: {b: ` + encoded + `}}`
	r := w.resource("core/v1:Secret", "s").up(strings.Replace(inputs, "{a:", "{dropped: x, a:", 1)).up(inputs)
	w.want(w.get(path).Get("data"), `{a: `+encoded+`, b: `+encoded+`}`)

	w.do("PATCH", path+"?fieldManager=ops", `{data: {a: eA==, c: `+encoded+`},
		metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: `+canary+`}}}`)
	r.wantPlan(inputs, `stringData.a changed by the field manager "ops"`)
	patch := w.resource("core/v1:SecretPatch", "p").up(`{metadata: {name: s, ` + force + `}, stringData: {c: other}}`)
	found, err := w.plan.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: "s"})
	w.must(err)

	// One resource's secret in a ConfigMap is secret in the outputs of another.
	shared := w.resource("core/v1:ConfigMap", "c").up(`metadata: {name: c}`)
	w.resource("core/v1:ConfigMapPatch", "p").up(`{metadata: {name: c}, data: {a: {$secret: ` + canary + `}}}`)

	for _, object := range []*provider.Object{r.state, r.read(), patch.state, found, shared.read()} {
		text := value.List(object.Inputs.Value(), object.Outputs.Value(), object.Private.Value(), patch.saved.Value()).String()
		if strings.Contains(text, canary) || strings.Contains(text, encoded) {
			t.Errorf("a secret is in clear: %s", text)
		}
	}
	w.must(patch.destroy())
	w.want(w.get(path).Get("data", "c"), encoded)
}

func TestImport(t *testing.T) {
	w := newWorld(t)
	w.do("POST", deployments+"?fieldManager=kubectl-create",
		`{metadata: {name: web, labels: {a: b, c: d}}, spec: {`+deploymentSpec("web", "image: one")+`}}`)
	r := w.resource("apps/v1:Deployment", "web")
	lookup := func(id string, like *provider.Object) (*provider.Object, error) {
		return w.plan.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: id, Like: like})
	}
	var err error
	r.state, err = lookup(w.namespace+"/web", nil)
	w.must(err)
	printed, _ := json.Marshal(r.state.Inputs)
	r.wantPlan(string(printed), "")

	inputs := `{metadata: {name: web, labels: {a: b, c: d}, ` + skipAwait + `}, spec: {` + deploymentSpec("web", "image: one") + `}}`
	like, err := r.check(inputs, nil)
	w.must(err)
	r.state, err = lookup("web", &like.Object)
	w.must(err)
	r.wantPlan(inputs, "")
	r.up(strings.NewReplacer(", c: d", "", "one", "two").Replace(inputs))
	w.want(w.get(deployments+"/web").Get("metadata", "labels"), "{a: b}")

	if missing, err := lookup("nothing", nil); missing != nil || err != nil {
		t.Errorf("got %v, %v", missing, err)
	}
	for _, id := range []string{"", "a/b/c", "/web", "a/.."} {
		_, err = lookup(id, nil)
		w.wantError(err, "NAMESPACE/NAME")
	}
}

func TestReadAllLists(t *testing.T) {
	w := newWorld(t)
	var stored []provider.Stored
	for i := range 10 {
		r := w.resource("core/v1:ConfigMap", "c").up(fmt.Sprintf(`{metadata: {name: c%d}, data: {a: x}}`, i))
		stored = append(stored, provider.Stored{URN: r.urn, Object: *r.state})
	}
	w.do("DELETE", configMaps+"/c3", "")
	w.do("PATCH", configMaps+"/c5", `data: {a: z}`)
	var results []provider.ReadResult
	if got := w.during(func() { results = w.plan.(provider.BulkReader).ReadAll(t.Context(), stored) }); got != "GET GET" {
		t.Errorf("the requests were %s, want a list, and a read of what it lacks", got)
	}
	for i, result := range results {
		single, err := w.plan.Read(t.Context(), stored[i])
		w.must(errors.Join(err, result.Err))
		got, _ := json.Marshal(result.Object)
		if want, _ := json.Marshal(single); string(got) != string(want) || (single == nil) != (i == 3) {
			t.Errorf("%d: got %s, want %s", i, got, want)
		}
	}
	w.want(results[5].Object.Inputs["data"], "{a: z}")
}

func TestReadiness(t *testing.T) {
	w := newWorld(t)
	const path = "/api/v1/namespaces/NS/services/lb"
	inputs := `{metadata: {name: lb, annotations: {pulumi.com/timeoutSeconds: "%d"}}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`
	w.do("POST", "/api/v1/namespaces/NS/events",
		`{metadata: {name: e}, type: Warning, reason: NoQuota, involvedObject: {kind: Pod, namespace: NS, name: lb-1}}`)
	r := w.resource("core/v1:Service", "lb")
	w.wantError(r.write(r.diff(fmt.Sprintf(inputs, 1))), "no address yet", "timed out", "Pod lb-1: NoQuota")
	if r.state == nil || r.read().Problem == "" {
		t.Fatal("an object that is not ready must stay in state, with its problem")
	}

	step := r.diff(fmt.Sprintf(inputs, 600))
	_, err := w.live.Update(t.Context(), provider.Mutation{URN: r.urn, Old: step.Old, New: &step.New, Tracker: onStatus{r, func() {
		w.do("PATCH", path+"/status", `status: {loadBalancer: {ingress: [{hostname: lb.invalid}]}}`)
	}}})
	w.must(err)
	if r.read().Problem != "" {
		t.Error("the problem outlived its cause")
	}
}

type onStatus struct {
	provider.Tracker
	react func()
}

func (o onStatus) Status(string) { o.react() }

func TestDeleteWaitsForFinalizers(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`metadata: {name: c, finalizers: [example.test/hold]}`)
	w.must(w.live.Delete(t.Context(), provider.Mutation{URN: r.urn, Old: r.state, Tracker: onStatus{r, func() {
		w.do("PATCH", configMaps+"/c", `metadata: {finalizers: null}`)
	}}}))
	w.want(w.get(configMaps+"/c"), "null")
}

func TestAFieldThatTheServerDropsIsAnError(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:PodTemplate", "p")
	inputs := `template: {spec: {hostnameOverride: needs-a-feature-gate, containers: [{name: a, image: a}]}}`
	w.wantError(r.write(r.diff(inputs)), "template.spec.hostnameOverride", "did not store")
	r.wantPlan(inputs, "template.spec.hostnameOverride")
}

func TestAFieldThatTheServerDoesNotKnowIsRefused(t *testing.T) {
	w := newWorld(t)
	w.install(`{type: object, properties: {size: {type: integer}}}`, "Gadget")
	for token, collection := range map[string]string{"core/v1:ConfigMap": configMaps,
		w.namespace + ".test/v1:Gadget": "/apis/NS.test/v1/namespaces/NS/gadgets"} {
		for _, path := range []value.Path{value.Keys("newer"), value.Keys("spec", "newer"), value.Keys("metadata", "newer")} {
			r := w.resource(token, "a")
			step := r.diff(`metadata: {name: a}`)
			step.New.Inputs = step.New.Inputs.With(path, value.String("x")) // as a schema newer than the cluster allows
			w.wantError(r.write(step), "not declared in schema")
			w.want(w.get(collection+"/a"), "null")
		}
	}
}
