package kubernetes_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	services = "/api/v1/namespaces/NS/services"
	byOps    = ` changed by the field manager "ops"`
)

func workload(pod string) string {
	return `{metadata: {name: web, ` + skipAwait + `}, spec: {replicas: 0, selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {` + pod + `}}}}`
}

// forgetBaseline makes the stored object what the release before baselines wrote.
func (r *resource) forgetBaseline() {
	r.state.Private = r.state.Private.Clone()
	delete(r.state.Private, "answered")
	delete(r.state.Private, "baseline")
}

func TestChangesInsideWhatTheProgramOwnsWhole(t *testing.T) {
	w := newWorld(t)
	w.install(`{type: object, properties: {
		whole: {type: object, x-kubernetes-map-type: atomic,
  properties: {a: {type: string}, b: {type: string}, mode: {type: string, default: auto}}},
		parts: {type: object, additionalProperties: {type: string}},
		rules: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}`, "Gadget")
	const policies, gadgets = "/apis/networking.k8s.io/v1/namespaces/NS/networkpolicies", "/apis/NS.test/v1/namespaces/NS/gadgets"
	gadget := w.namespace + ".test/v1:Gadget"
	for i, tc := range []struct{ token, collection, spec, edit, plan string }{
		{"core/v1:Service", services, `{selector: {app: web}, ports: [{port: 80}]}`, `{selector: {track: canary}}`,
			"spec.selector.track" + byOps},
		{"networking.k8s.io/v1:NetworkPolicy", policies, `{podSelector: {}}`, `{podSelector: {matchLabels: {a: b}}}`,
			"spec.podSelector.matchLabels" + byOps},
		{"networking.k8s.io/v1:NetworkPolicy", policies, `{podSelector: {}, ingress: [{from: [{podSelector: {}}], ports: [{port: 80}]}]}`,
			`{ingress: [{from: [{podSelector: {}, namespaceSelector: {}}], ports: [{port: 80}]}]}`,
			"spec.ingress[0].from[0].namespaceSelector" + byOps},
		{"networking.k8s.io/v1:NetworkPolicy", policies, `{podSelector: {}, ingress: []}`, `{ingress: [{}]}`, "spec.ingress[0]" + byOps},
		{gadget, gadgets, `{whole: {a: x}}`, `{whole: {b: x}}`, "spec.whole.b" + byOps},
		{gadget, gadgets, `{rules: [{a: x}]}`, `{rules: [{a: x, b: x}]}`, "spec.rules[0].b" + byOps},
		{gadget, gadgets, `{parts: {a: x}}`, `{parts: {b: x}}`, ""},
		{gadget, gadgets, `{parts: {}}`, `{parts: {b: x}}`, ""},
	} {
		for _, earlier := range []bool{false, true} {
			name := fmt.Sprintf("o%d-%t", i, earlier)
			inputs, path := `{metadata: {name: `+name+`}, spec: `+tc.spec+`}`, tc.collection+"/"+name
			r := w.resource(tc.token, name).up(inputs)
			if earlier {
				r.forgetBaseline()
				r.wantPlan(inputs, "")
			}
			before := w.get(path).Get("spec")
			w.do("PATCH", path+"?fieldManager=ops", "spec: "+tc.edit)
			if !earlier {
				r.wantPlan(inputs, tc.plan)
				r.state = r.read() // as a refresh does
			}
			if got := len(r.diff(inputs).Changes) > 0; got != (tc.plan != "") {
				t.Fatalf("%s: changes are planned: %t", name, got)
			}
			if r.up(inputs); tc.plan != "" {
				w.want(w.get(path).Get("spec"), before.String())
			}
		}
	}
}

func TestOrderIsDriftWhereItMeansSomething(t *testing.T) {
	w := newWorld(t)
	const a, b = `{name: A, value: "1"}`, `{name: B, value: $(A)}`
	pod := func(env, ports, init string) string {
		return `containers: [{name: main, image: i, env: [` + env + `], ports: [` + ports + `]}], initContainers: [` + init + `]`
	}
	const ports, init = `{containerPort: 1}, {containerPort: 2}`, `{name: one, image: i}, {name: two, image: i}`
	inputs := workload(pod(a+", "+b, ports, init))
	r := w.resource("apps/v1:Deployment", "web").up(inputs)
	before := w.get(deployments+"/web").Get("spec", "template")
	for _, edit := range []string{
		pod(b+", "+a, ports, init),
		pod(a+", "+b, ports, `{name: two, image: i}, {name: one, image: i}`),
		pod(a+", "+b+`, {name: A, value: later}`, ports, init),
	} {
		w.do("PATCH", deployments+"/web?fieldManager=ops", `spec: {template: {spec: {`+edit+`}}}`)
		if len(r.diff(inputs).Changes) == 0 {
			t.Fatalf("the plan is empty after %s", edit)
		}
		r.up(inputs)
		w.want(w.get(deployments+"/web").Get("spec", "template"), before.String())
	}
	w.do("PATCH", deployments+"/web?fieldManager=ops", `spec: {template: {spec: {`+
		pod(`{name: THEIRS}, `+a+", "+b, `{containerPort: 2}, {containerPort: 1}`, init)+`}}}`)
	r.wantPlan(inputs, "")
}

func TestAChangeDuringAWaitIsDrift(t *testing.T) {
	w := newWorld(t)
	const inputs = `{metadata: {name: c, annotations: {pulumi.com/waitFor: "jsonpath={.data.done}"}}, data: {a: ours}}`
	r := w.resource("core/v1:ConfigMap", "c")
	step := r.diff(inputs)
	object, err := w.live.Create(t.Context(), provider.Mutation{URN: r.urn, New: &step.New, RequestID: "id", Tracker: onStatus{r, func() {
		w.do("PATCH", configMaps+"/c?fieldManager=ops", `data: {a: theirs, done: x}`)
	}}})
	w.must(err)
	r.state = &object
	r.wantPlan(inputs, "data.a"+byOps)
	r.forgetBaseline() // the outputs alone would hide it
	r.wantPlan(inputs, "data.a"+byOps)
	r.up(inputs)
	w.want(w.get(configMaps+"/c").Get("data", "a"), "ours")
}

func TestAChangeBeforeARecoveryIsDrift(t *testing.T) {
	w := newWorld(t)
	const inputs = `{metadata: {name: c}, data: {a: ours}}`
	r := w.resource("core/v1:ConfigMap", "c")
	step := r.diff(inputs)
	w.cut(1, true)
	w.wantError(r.write(step), "unknown")
	w.do("PATCH", configMaps+"/c?fieldManager=ops", `data: {a: theirs}`)
	r.recover()
	r.wantPlan(inputs, "data.a"+byOps)
}

// mutate has a webhook answer each write of a Deployment in the test's namespace with a JSON patch.
func (w *world) mutate(patch func(object, old value.Value) string) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		review, _ := value.ParseJSON(body)
		operations := base64.StdEncoding.EncodeToString([]byte(patch(review.Get("request", "object"), review.Get("request", "oldObject"))))
		fmt.Fprintf(rw, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
			"response": {"uid": %s, "allowed": true, "patchType": "JSONPatch", "patch": %q}}`, review.Get("request", "uid"), operations)
	}))
	w.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	hook := w.parse(`{name: NS.hook.test, sideEffects: None, admissionReviewVersions: [v1],
		namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}},
		rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]}`)
	hook = hook.With(value.Keys("clientConfig"), value.Object{"url": value.String(server.URL), "caBundle": value.String(authority)}.Value())
	configuration := w.parse(`metadata: {name: NS}`).With(value.Keys("webhooks"), value.List(hook))
	if status, reply := cluster.Do(w, "POST", "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
		configuration.String()); status >= 300 {
		w.Fatal(reply)
	}
	w.eventually(func() bool {
		return strings.Contains(w.do("POST", deployments+"?dryRun=All", workload(`containers: [{name: main, image: i}]`)).String(), "mirror/")
	})
}

func TestWhatAdmissionMakesOfOurWrite(t *testing.T) {
	w := newWorld(t)
	w.mutate(func(object, old value.Value) string {
		pod := object.Get("spec", "template", "spec")
		image := "mirror/" + strings.TrimPrefix(pod.Get("containers").Items()[0].Get("image").Text(), "mirror/")
		operations := fmt.Sprintf(`{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": %q}`, image)
		if !pod.Get("nodeSelector").IsNull() {
			operations += `, {"op": "add", "path": "/spec/template/spec/nodeSelector/pool", "value": "shared"}`
		}
		if kept := old.Get("spec", "minReadySeconds"); !kept.IsNull() && object.Get("spec", "minReadySeconds").IsNull() {
			operations += fmt.Sprintf(`, {"op": "add", "path": "/spec/minReadySeconds", "value": %s}`, kept)
		}
		return "[" + operations + "]"
	})
	inputs := workload(`nodeSelector: {disk: ssd}, containers: [{name: main, image: {$secret: one}}]`)
	r := w.resource("apps/v1:Deployment", "web").up(inputs)
	if !r.state.Private["baseline"].IsSecret() {
		t.Error("the digest of a secret is in clear")
	}
	w.do("PATCH", deployments+"/web?fieldManager=ops", `spec: {template: {spec: {nodeSelector: {zone: a}}}}`)
	r.wantPlan(inputs, "spec.template.spec.nodeSelector.zone"+byOps)
	r.up(inputs)

	// The image's baseline outlasts an update that leaves the field to a patch.
	patch := w.resource("apps/v1:DeploymentPatch", "p").up(`{metadata: {name: web, ` + force + `},
		spec: {template: {spec: {containers: [{name: main, image: two}]}}}}`)
	inputs = strings.Replace(inputs, "replicas: 0", "replicas: 0, minReadySeconds: 5", 1)
	r.up(inputs)
	w.must(patch.destroy())
	r.wantPlan(inputs, "")
	r.up(inputs).forgetBaseline()
	r.wantPlan(inputs, "")

	dropped := strings.Replace(inputs, ", minReadySeconds: 5", "", 1)
	w.wantError(r.write(r.diff(dropped)), "spec.minReadySeconds", "kept its value")
	r.wantPlan(dropped, "spec.minReadySeconds")
}

func TestAnImportSeesAdditions(t *testing.T) {
	w := newWorld(t)
	const inputs = `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`
	w.do("POST", services+"?fieldManager=kubectl-create", strings.Replace(inputs, "app: web", "app: web, track: canary", 1))
	r := w.resource("core/v1:Service", "web")
	like, err := r.check(inputs, nil)
	w.must(err)
	r.state, err = w.plan.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: "web", Like: &like.Object})
	w.must(err)
	r.wantPlan(inputs, "spec.selector.track")
	r.up(inputs)
	w.want(w.get(services+"/web").Get("spec", "selector"), "{app: web}")
}

func TestDroppingAServiceAccount(t *testing.T) {
	w := newWorld(t)
	with := func(account string) string { return workload(account + `containers: [{name: main, image: i}]`) }
	wantAccount := func(want string) {
		t.Helper()
		w.want(w.get(deployments+"/web").Get("spec", "template", "spec", "serviceAccountName"), want)
	}
	r := w.resource("apps/v1:Deployment", "web")
	for _, step := range [][2]string{
		{"serviceAccountName: a, ", "a"}, {"serviceAccountName: b, ", "b"}, {"", "null"},
		{"serviceAccount: a, ", "a"}, {"serviceAccount: b, ", "b"}, {"", "null"},
	} {
		r.up(with(step[0]))
		wantAccount(step[1])
	}

	patch := w.resource("apps/v1:DeploymentPatch", "p").up(`{metadata: {name: web}, spec: {template: {spec: {serviceAccountName: a}}}}`)
	r.wantPlan(with(""), "")
	w.must(patch.destroy())
	wantAccount("null")

	// What a plain apply leaves behind, as an earlier release's did.
	for _, account := range []string{"serviceAccountName: a, ", ""} {
		body, _ := json.Marshal(r.diff(with(account)).New.Inputs.With(value.Keys("metadata", "annotations"), value.Value{}))
		w.do("APPLY", deployments+"/web?fieldManager=purlin", string(body))
	}
	r.forgetBaseline()
	r.wantPlan(with(""), "spec.template.spec.serviceAccountName")
	r.up(with(""))
	wantAccount("null")

	const job = `{metadata: {` + skipAwait +
		`}, spec: {suspend: true, template: {spec: {%s restartPolicy: Never, containers: [{name: a, image: i}]}}}}`
	w.resource("batch/v1:Job", "j").up(fmt.Sprintf(job, "serviceAccountName: a,")).wantPlan(fmt.Sprintf(job, ""),
		"spec.template.spec.serviceAccountName!")
}

func TestDroppingAFieldThatOthersOwnToo(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, data: {a: x, b: x, c: x, d: x}}`)
	w.do("APPLY", configMaps+"/c?fieldManager=kubectl", `{apiVersion: v1, kind: ConfigMap, data: {a: x, theirs: x}}`)
	w.do("APPLY", configMaps+"/c?fieldManager=operator", `{apiVersion: v1, kind: ConfigMap, data: {b: x}}`)
	w.do("PATCH", configMaps+"/c?fieldManager=kubectl-edit", `data: {c: edited}`)
	step := r.diff(`metadata: {name: c}`)
	diff, err := w.planOf(step.with(provider.ChangesOnly))
	w.must(err)
	if len(diff.Warnings) != 2 {
		t.Errorf("the warnings are %q", diff.Warnings)
	}
	w.wantWarning(diff.Warnings, `data.b leaves the program but stays in the cluster, since the field manager "operator" sets it`)
	w.wantWarning(diff.Warnings, `data.c leaves the program but stays`)
	r.up(`metadata: {name: c}`)
	w.want(w.get(configMaps+"/c").Get("data"), `{b: x, c: edited, theirs: x}`)
}

func TestDroppingWhatTheServerFillsIn(t *testing.T) {
	w := newWorld(t)
	w.configure(kubernetes.Options{SkipAwait: true})
	const plain = `{metadata: {name: s}, spec: {ports: [{port: 80}]}}`
	r := w.resource("core/v1:Service", "s").up(plain)
	address := w.get(services+"/s").Get("spec", "clusterIP").Text()
	r.up(`{metadata: {name: s}, spec: {clusterIP: ` + address + `, sessionAffinity: None, ports: [{port: 80, protocol: TCP}]}}`).up(plain)

	w.resource("core/v1:Service", "h").up(`spec: {clusterIP: None, ports: [{port: 80}]}`).wantPlan(`spec: {ports: [{port: 80}]}`,
		"spec.clusterIP!")
}
