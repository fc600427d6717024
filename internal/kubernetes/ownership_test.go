package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestThePlanWarnsOfAReleaseThatWouldBeInvalid(t *testing.T) {
	w := newWorld(t)
	before := w.do("APPLY", deployments+"/web?fieldManager=helm",
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {`+deploymentSpec("web", "image: one")+`}}`)
	s := w.stack()
	for _, onDelete := range []string{"release", "restore"} {
		s.up(waves{{w.goal("apps/v1:DeploymentPatch", "p",
			`{metadata: {name: web, annotations: {pulumi.com/patchForce: "true", purlin/onDelete: `+onDelete+`}},
			spec: {template: {spec: {containers: [{name: main, image: two}]}}}}`)}})
		var warnings []string
		_, err := s.command().Apply(t.Context(),
			engine.Request{Mode: plan.Destroy, Show: func(p *plan.Plan) { warnings = p.Deletes[0].Warnings }})
		if onDelete == "release" {
			w.wantWarning(warnings, "would be invalid")
			w.wantError(err, "would be invalid", "kube.Keep")
		} else if w.must(err); warnings != nil {
			t.Errorf("a restore warns %q", warnings)
		}
	}
	w.wantRestored(deployments+"/web", before)
}

func TestAFieldCanBeGivenUpWithoutResettingIt(t *testing.T) {
	w := newWorld(t)
	program := func(image string, ignored ...string) waves {
		g := w.goal("apps/v1:Deployment", "web",
			`{metadata: {name: web, `+skipAwait+`}, spec: {replicas: 2, `+deploymentSpec("web", "image: "+image)+`}}`)
		g.IgnoreChanges = ignored
		return waves{{g}}
	}
	s := w.stack()
	s.up(program("one"))
	w.do("PATCH", deployments+"/web/scale?fieldManager=scaler", `spec: {replicas: 5}`)
	step := s.preview(program("two")).Steps[0]
	w.wantWarning(step.Warnings, `spec.replicas is taken from the field manager "scaler"`)
	w.wantWarning(step.Warnings, "IgnoreChanges")
	s.up(program("two", "spec.replicas"))
	w.want(w.get(deployments+"/web").Get("spec", "replicas"), "5")
}

func TestAPatchLeavesWhatItIgnoresToItsManager(t *testing.T) {
	w := newWorld(t)
	w.do("POST", configMaps+"?fieldManager=kubectl-create", `{metadata: {name: c}, data: {theirs: x}}`)
	program := func(text string, ignored ...string) waves {
		g := w.goal(configMapPatch, "p", `{metadata: {name: c}, data: {ours: `+text+`, contested: ours}}`)
		g.IgnoreChanges = ignored
		return waves{{g}}
	}
	s := w.stack()
	s.up(program("one"))
	w.do("PATCH", configMaps+"/c?fieldManager=kubectl-edit", `data: {contested: edited}`)
	_, err := s.command().Preview(t.Context(), engine.Request{Mode: plan.Up, Program: program("two")})
	w.wantError(err, "data.contested", `"kubectl-edit"`, "kube.Force()", "--force-conflicts", "IgnoreChanges")
	s.up(program("two", "data.contested"))
	w.want(w.get(configMaps+"/c").Get("data"), `{theirs: x, ours: two, contested: edited}`)
	s.apply(engine.Request{Mode: plan.Destroy})
	w.want(w.get(configMaps+"/c").Get("data"), `{theirs: x, contested: edited}`)
}

func TestAnObjectMadeByPOSTBecomesOurs(t *testing.T) {
	w := newWorld(t)
	for _, manager := range []string{"purlin", "kubectl-create"} {
		w.do("POST", configMaps+"?fieldManager="+manager, `{metadata: {name: `+manager+`}, data: {changed: "1", dropped: x, foreign: x}}`)
		s := w.stack()
		g := w.goal("core/v1:ConfigMap", "c", `{metadata: {name: `+manager+`}, data: {changed: "1", dropped: x}}`)
		g.ID = value.String(manager)
		s.up(waves{{g}})
		s.up(waves{{w.goal("core/v1:ConfigMap", "c", `{metadata: {name: `+manager+`}, data: {changed: "2"}}`)}})
		w.want(w.get(configMaps+"/"+manager).Get("data"), `{changed: "2", foreign: x}`)
	}
}

func TestForceAtEachLevelListsWhatItTakes(t *testing.T) {
	w := newWorld(t)
	for _, level := range []string{"run", "provider", "resource"} {
		w.settings["enablePatchForce"] = value.Bool(level == "provider")
		w.configure(kubernetes.Options{Force: level == "run"})
		metadata := fmt.Sprintf(`metadata: {name: %s, annotations: {pulumi.com/patchForce: "%t"}}`, level, level == "resource")
		object := w.resource("core/v1:ConfigMap", level).up(`{` + metadata + `}`)
		w.do("PATCH", configMaps+"/"+level+"?fieldManager=ops", `data: {a: theirs, b: theirs}`)
		for key, r := range map[string]*resource{"a": object, "b": w.resource(configMapPatch, level)} {
			step := r.diff(`{` + metadata + `, data: {` + key + `: ours}}`)
			step.Effort = provider.Quick
			preview, err := w.planOf(step)
			w.must(err)
			w.wantWarning(preview.Warnings, `data.`+key+` is taken from the field manager "ops"`)
			w.must(r.write(step))
		}
		w.want(w.get(configMaps+"/"+level).Get("data"), `{a: ours, b: ours}`)
	}
}

func TestAnEditThatLeavesTheStatusAloneDoesNotWait(t *testing.T) {
	w := newWorld(t)
	w.install(freeForm, "Gadget")
	inputs := func(labels string, size int) string {
		return fmt.Sprintf(`{metadata: {name: g, labels: {%s}, annotations: {pulumi.com/waitFor: condition=Synced}}, spec: {size: %d}}`,
			labels, size)
	}
	r := w.resource(w.namespace+".test/v1:Gadget", "g")
	write := func(inputs string, generation int) (waited bool) {
		step := r.diff(inputs)
		mutate := w.live.Update
		if step.Old == nil {
			mutate = w.live.Create
		}
		object, err := mutate(t.Context(), provider.Mutation{URN: r.urn, Old: step.Old, New: &step.New, RequestID: "id",
			Tracker: onStatus{r, func() {
				waited = true
				w.do("PATCH", "/apis/NS.test/v1/namespaces/NS/gadgets/g/status",
					fmt.Sprintf(`status: {conditions: [{type: Synced, status: "True", observedGeneration: %d}]}`, generation))
			}}})
		w.must(err)
		r.state = &object
		return waited
	}
	if got := []bool{write(inputs("a: b", 1), 1), write(inputs("", 1), 1), write(inputs("", 2), 2)}; !slices.Equal(got,
		[]bool{true, false, true}) {
		t.Errorf("the create, the label's removal and the new spec waited: %v", got)
	}
}

func TestTheServersBackOffIsHonoured(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`data: {a: "1"}`)
	step := r.diff(`data: {a: "2"}`)
	w.mu.Lock()
	w.throttle = 1
	w.mu.Unlock()
	start := time.Now()
	// Load can only make this longer.
	if sent := w.during(func() { w.must(r.write(step)) }); sent != "PATCH PATCH" || time.Since(start) < time.Second {
		t.Errorf("the requests were %s, within %s", sent, time.Since(start))
	}
	if !strings.HasPrefix(r.status, "retry 1 in 1s: ") {
		t.Errorf("meanwhile it showed %q", r.status)
	}
}

func TestLookedUpInputsMakeTheObjectAgain(t *testing.T) {
	w := newWorld(t)
	for _, tc := range []struct{ token, collection, object, assigned string }{
		{"batch/v1:Job", "/apis/batch/v1/namespaces/NS/jobs",
			`spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: given}]}}}`, "controller-uid"},
		{"core/v1:Service", "/api/v1/namespaces/NS/services", `spec: {type: NodePort, selector: {a: given}, ports: [{port: 80}]}`,
			"clusterIP nodePort"},
	} {
		for _, method := range []string{"POST", "APPLY"} {
			name, path := strings.ToLower(method), tc.collection
			if method == "APPLY" {
				path += "/" + name
			}
			apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(tc.token, "core/"), ":")
			w.do(method, path+"?fieldManager=ops",
				fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}`, apiVersion, kind, name, tc.object))
			r := w.resource(tc.token, name)
			found, err := w.plan.Lookup(t.Context(), provider.LookupRequest{URN: r.urn, ID: name})
			w.must(err)
			printed, err := json.Marshal(found.Inputs.With(value.Keys("metadata", "name"), value.String(name+"-copy")))
			w.must(err)
			has := func(word string) bool { return strings.Contains(string(printed), word) }
			if !has("given") || slices.ContainsFunc(strings.Fields(tc.assigned), has) {
				t.Fatalf("%s by %s: the inputs are %s", kind, method, printed)
			}
			r.up(string(printed))
		}
	}
}

func TestAWorkloadNeedsItsServiceAccount(t *testing.T) {
	w := newWorld(t)
	account, err := w.resource("core/v1:ServiceAccount", "a").check(`metadata: {name: runner}`, nil)
	w.must(err)
	const pod = `spec: {serviceAccountName: runner, containers: []}`
	for token, inputs := range map[string]string{
		"core/v1:Pod":        pod,
		"apps/v1:Deployment": `spec: {selector: {}, template: {` + pod + `}}`,
		"batch/v1:CronJob":   `spec: {schedule: s, jobTemplate: {spec: {template: {` + pod + `}}}}`,
	} {
		checked, err := w.resource(token, "r").check(inputs, nil)
		w.must(err)
		if !slices.Contains(checked.Needs, provider.Need{Identity: account.Identity}) {
			t.Errorf("%s needs %v", token, checked.Needs)
		}
	}
}
