package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func web(spec, container string) string {
	return fmt.Sprintf(`{metadata: {name: web, %s}, spec: {%s %s}}`, skipAwait, spec, deploymentSpec("web", "image: i, "+container))
}

// upClearing wants every kind of plan to name what is cleared, once, and applies in place.
func (r *resource) upClearing(inputs, cleared string) {
	r.Helper()
	step, uid := r.diff(inputs), r.state.Outputs.Get("metadata", "uid")
	for _, effort := range []provider.Effort{provider.Thorough, provider.Quick} {
		planned, err := r.planOf(step.with(effort))
		r.must(err)
		if text := strings.Join(planned.Warnings, "\n"); strings.Count(text, "is cleared") != 1 || !strings.Contains(text, cleared) {
			r.Fatalf("the warnings are %q, want just %s cleared", planned.Warnings, cleared)
		}
	}
	r.want(r.up(inputs).state.Outputs.Get("metadata", "uid"), uid.String())
}

func TestADefaultThatBlocksAChangeIsCleared(t *testing.T) {
	w := newWorld(t)
	r := w.resource("apps/v1:Deployment", "web").up(web("strategy: {},", "env: [{name: A, value: a}]"))
	w.do("PATCH", deployments+"/web?fieldManager=ops", `spec: {minReadySeconds: 3}`)
	_, err := r.preview(web("strategy: {type: Sideways},", ""))
	w.wantError(err, "spec.strategy")
	r.upClearing(web("strategy: {type: Recreate},", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
		"spec.strategy.rollingUpdate, a default")
	spec := w.get(deployments + "/web").Get("spec")
	w.want(value.List(spec.Get("strategy"), spec.Get("minReadySeconds")), `[{type: Recreate}, 3]`)

	r = w.resource("apps/v1:StatefulSet", "web").up(web("", ""))
	r.upClearing(web("updateStrategy: {type: OnDelete},", ""), "spec.updateStrategy.rollingUpdate")
}

func TestAnEditByHandThatBlocksItsRepairIsCleared(t *testing.T) {
	w := newWorld(t)
	const service = `{metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}`
	r := w.resource("core/v1:Service", "web").up(service)
	w.do("PATCH", services+"/web?fieldManager=ops", `spec: {ports: [{name: http, port: 8080}, {name: extra, port: 81}]}`)
	r.upClearing(service, `spec.ports[port=8080,protocol="TCP"], held by the field manager "ops"`)
	if ports := w.get(services+"/web").Get("spec", "ports"); len(ports.Items()) != 2 || !strings.Contains(ports.String(), "extra") {
		t.Errorf("the ports are %s", ports)
	}

	w.do("PATCH", services+"/web?fieldManager=ops", `spec: {ports: [{name: http, port: 80, protocol: UDP}]}`)
	r.upClearing(service, `spec.ports[port=80,protocol="UDP"]`)
	w.want(w.get(services+"/web").Get("spec", "ports"), `[{name: http, port: 80, protocol: TCP, targetPort: 80}]`)

	inputs := workload(`volumes: [{name: v, emptyDir: {}}], containers: [{name: main, image: i}]`)
	r = w.resource("apps/v1:Deployment", "web").up(inputs)
	w.do("PATCH", deployments+"/web?fieldManager=ops", `spec: {template: {spec: {volumes: [{name: v, configMap: {name: c}}]}}}`)
	r.upClearing(inputs, `volumes[name="v"].configMap`)
}

func TestALeftoverInACustomResource(t *testing.T) {
	w := newWorld(t)
	w.install(`{type: object, properties: {git: {type: string}, image: {type: string}, note: {type: string}},
		oneOf: [{required: [git]}, {required: [image]}]}`, "Gadget")
	const path, inputs = "/apis/NS.test/v1/namespaces/NS/gadgets/g", `{metadata: {name: g}, spec: {git: a}}`
	r := w.resource(w.namespace+".test/v1:Gadget", "g").up(inputs)
	w.do("PATCH", path+"?fieldManager=ops", `spec: {git: null, image: b, note: c}`)
	r.upClearing(inputs, "spec.image")
	w.want(w.get(path).Get("spec"), `{git: a, note: c}`)
}

func TestWhatAPatchSetIsNotCleared(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:Service", "web").up(`{metadata: {name: web}, spec: {ports: [{name: a, port: 80}]}}`)
	w.resource("core/v1:ServicePatch", "p").up(`{metadata: {name: web}, spec: {ports: [{name: b, port: 81}]}}`)
	w.wantError(r.write(r.diff(`{metadata: {name: web}, spec: {ports: [{name: b, port: 80}]}}`)), "Duplicate")
}

func TestTheRemainsOfAnImportedObject(t *testing.T) {
	w := newWorld(t)
	const byHTTP, byTCP = "livenessProbe: {httpGet: {port: 80}}", "livenessProbe: {tcpSocket: {port: 80}}"
	made := w.do("POST", deployments+"?fieldManager=kubectl-client-side-apply", strings.Replace(web("", byHTTP), skipAwait, "", 1))
	s, imported := w.stack(), w.goal("apps/v1:Deployment", "web", web("", byHTTP))
	imported.ID = value.String(w.namespace + "/web")
	s.apply(engine.Request{Mode: plan.Up, Program: waves{{imported}}})
	for _, inputs := range []string{web("", byTCP), web("strategy: {type: Recreate},", byTCP), web("strategy: {type: Recreate},", "")} {
		s.up(waves{{w.goal("apps/v1:Deployment", "web", inputs)}})
	}
	live := w.get(deployments + "/web")
	probe := live.Get("spec", "template", "spec", "containers").Items()[0].Get("livenessProbe")
	w.want(value.List(live.Get("spec", "strategy"), probe), `[{type: Recreate}, null]`)
	w.want(live.Get("metadata", "uid"), made.Get("metadata", "uid").String())
}

func TestImportedListsFollowTheProgram(t *testing.T) {
	w := newWorld(t)
	const lists = "ports: [{containerPort: %d}], env: [{name: A, value: a}, {name: A, value: %s}]"
	first := web("replicas: 2,", fmt.Sprintf(lists, 80, "b"))
	w.do("POST", deployments+"?fieldManager=helm", strings.Replace(first, skipAwait, "", 1))
	s, imported := w.stack(), w.goal("apps/v1:Deployment", "web", first)
	imported.ID = value.String(w.namespace + "/web")
	if step := s.preview(waves{{imported}}).Steps[0]; len(step.Changes) > 0 {
		t.Errorf("the import changes %v", step.Changes)
	}
	s.apply(engine.Request{Mode: plan.Up, Program: waves{{imported}}})
	s.up(waves{{w.goal("apps/v1:Deployment", "web", web("", fmt.Sprintf(lists, 81, "c")))}})
	spec := w.get(deployments + "/web").Get("spec")
	main := spec.Get("template", "spec", "containers").Items()[0]
	w.want(value.List(spec.Get("replicas"), main.Get("ports"), main.Get("env")),
		`[2, [{containerPort: 81, protocol: TCP}], [{name: A, value: c}]]`)
}

func TestReplicasThatAreHandedOverKeepTheirValue(t *testing.T) {
	w := newWorld(t)
	const claims = `persistentVolumeClaimRetentionPolicy: {whenScaled: Delete},
		volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],`
	for kind, rest := range map[string]string{"Deployment": "", "StatefulSet": claims} {
		r := w.resource("apps/v1:"+kind, "web").up(web("replicas: 3,"+rest, ""))
		preview, err := r.preview(web(rest, ""))
		w.must(err)
		if w.wantWarning(preview.Warnings, "spec.replicas leaves the program but keeps its value"); preview.Destroys != "" {
			t.Errorf("the plan destroys %s", preview.Destroys)
		}
		w.want(r.up(web(rest, "")).up(web(rest, "args: [a]")).state.Outputs.Get("spec", "replicas"), "3")
		w.want(r.up(web("replicas: 0,"+rest, "")).up(web(rest, "")).state.Outputs.Get("spec", "replicas"), "1")
	}

	w.install(freeForm, "Gadget") // nothing can scale it
	r := w.resource(w.namespace+".test/v1:Gadget", "g").up(`spec: {a: b, replicas: 3}`).up(`spec: {a: b}`)
	w.want(r.state.Outputs["spec"], `{a: b}`)
}

func TestACertificateThatIsHandedToAnInjectorStays(t *testing.T) {
	w := newWorld(t)
	const hook = `{metadata: {annotations: {%s}}, webhooks: [{name: a.hook.test, sideEffects: None, admissionReviewVersions: [v1],
		clientConfig: {url: "https://127.0.0.1:9", %s}}]}` // with no rules it is never called
	for annotation, want := range map[string]string{"cert-manager.io/inject-ca-from: a/b": "Y2E=", "": "null"} {
		r := w.resource("admissionregistration.k8s.io/v1:ValidatingWebhookConfiguration", "h").up(fmt.Sprintf(hook, "", "caBundle: Y2E="))
		r.up(fmt.Sprintf(hook, annotation, ""))
		w.want(r.state.Outputs["webhooks"].Items()[0].Get("clientConfig", "caBundle"), want)
	}
}
