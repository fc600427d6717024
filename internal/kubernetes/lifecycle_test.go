package kubernetes_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const jobs = "/apis/batch/v1/namespaces/NS/jobs"

// job returns a Job that the cluster's own controller leaves alone.
func job(metadata, spec, image string) string {
	return fmt.Sprintf(`{metadata: {name: j, %s}, spec: {managedBy: example.invalid/test, %s
		template: {spec: {restartPolicy: Never, containers: [{name: main, image: %s}]}}}}`, metadata, spec, image)
}

// endJob stands in for the job controller.
func (w *world) endJob(succeeded bool) {
	const now = `"2024-01-01T00:00:00Z"`
	rest, conditions := "succeeded: 1, completionTime: "+now, []string{"SuccessCriteriaMet", "Complete"}
	if !succeeded {
		rest, conditions = "failed: 1", []string{"FailureTarget", "Failed"}
	}
	w.do("PATCH", jobs+"/j/status", fmt.Sprintf(`status: {startTime: %s, %s, conditions: [
		{type: %s, status: "True", lastTransitionTime: %[1]s}, {type: %[4]s, status: "True", lastTransitionTime: %[1]s}]}`,
		now, rest, conditions[0], conditions[1]))
}

// expireWhileWatched ends the Job once it is waited for, and holds the wait back until the Job is gone.
func (w *world) expireWhileWatched(succeeded bool) {
	var once sync.Once
	w.intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if r.URL.Query().Has("watch") {
			once.Do(func() {
				w.endJob(succeeded)
				w.eventually(func() bool { return w.get(jobs + "/j").IsNull() })
			})
		}
		return false
	})
}

func TestAJobThatExpiresRunsOnceForEachChange(t *testing.T) {
	w := newWorld(t)
	s := w.stack()
	program := func(metadata, image string) waves {
		return waves{{w.goal("batch/v1:Job", "j", job(metadata, "ttlSecondsAfterFinished: 0,", image))}}
	}
	w.expireWhileWatched(true)
	s.apply(engine.Request{Mode: plan.Up, Program: program("", "one")})
	if p := s.preview(program("", "one")); p.HasChanges() {
		t.Fatalf("the finished Job is planned as %s", p.Steps[0].Action)
	}
	s.up(program("", "one"))
	s.apply(engine.Request{Mode: plan.Refresh})
	if s.preview(program(skipAwait, "one")).HasChanges() {
		t.Error("an option alone runs the Job again")
	}

	if step := s.preview(program("labels: {a: b}", "one")).Steps[0]; step.Action != plan.Replace {
		t.Errorf("a change to an expired Job is planned as %s", step.Action)
	}
	w.expireWhileWatched(true)
	s.apply(engine.Request{Mode: plan.Up, Program: program("", "two")})
	s.up(program("", "two"))
	s.apply(engine.Request{Mode: plan.Destroy})
}

func TestWhichMissingJobsRunAgain(t *testing.T) {
	w := newWorld(t)
	r, expiring := w.resource("batch/v1:Job", "j"), job("", "ttlSecondsAfterFinished: 0,", "one")
	w.expireWhileWatched(false)
	w.wantError(r.write(r.diff(expiring)), "Failed is True")
	r.wantPlan(expiring, "create")

	for spec, want := range map[string]string{
		"": "create", "ttlSecondsAfterFinished: 60,": "", "ttlSecondsAfterFinished: 60, suspend: true,": "create",
	} {
		r := w.resource("batch/v1:Job", "j").up(job(skipAwait, spec, "one"))
		w.do("DELETE", jobs+"/j?propagationPolicy=Background", "")
		r.wantPlan(job(skipAwait, spec, "one"), want)
	}
}

func TestATokenSecretIsWaitedFor(t *testing.T) {
	w := newWorld(t)
	account := w.resource("core/v1:ServiceAccount", "robot").up(`metadata: {name: robot}`)
	const inputs = `{metadata: {annotations: {kubernetes.io/service-account.name: robot}}, type: kubernetes.io/service-account-token}`
	r := w.resource("core/v1:Secret", "token")
	preview, err := r.preview(inputs)
	w.must(err)
	if data, predicted := preview.Outputs["data"]; predicted {
		t.Errorf("the plan is sure that the data is %s", data)
	}
	if token := r.up(inputs).state.Outputs.Get("data", "token"); token.IsZero() || !token.IsSecret() {
		t.Errorf("the token is %s", token)
	}
	if !slices.Contains(r.state.Needs, provider.Need{Identity: account.state.Identity}) {
		t.Errorf("the Secret needs %v, and not its account", r.state.Needs)
	}
}

func TestWhatTheServerRefusesInOtherWordsIsReplaced(t *testing.T) {
	w := newWorld(t)
	const volume = `{spec: {storageClassName: none, capacity: {storage: %s}, accessModes: [ReadWriteOnce], %s}}`
	first := fmt.Sprintf(volume, "1Gi", "csi: {driver: example.invalid, volumeHandle: a}")
	r := w.resource("core/v1:PersistentVolume", "v").up(first)
	r.wantPlan(strings.Replace(first, "Handle: a", "Handle: b", 1), "spec.csi.volumeHandle!")
	r.wantPlan(fmt.Sprintf(volume, "1Gi", "hostPath: {path: /a}"), "spec.csi!, spec.hostPath!")
	r.wantPlan(strings.Replace(first, "1Gi", "2Gi", 1), "spec.capacity.storage")

	r = w.resource("storage.k8s.io/v1:CSIDriver", "d").up(`spec: {attachRequired: true}`)
	r.wantPlan(`spec: {attachRequired: false}`, "spec.attachRequired!")
	r = w.resource("storage.k8s.io/v1:VolumeAttributesClass", "c").up(`{driverName: example.invalid, parameters: {a: b}}`)
	r.wantPlan(`{driverName: example.invalid, parameters: {a: c}}`, "parameters.a!")
}

func TestListsThatRepeatAKey(t *testing.T) {
	w := newWorld(t)
	r := w.resource("apps/v1:Deployment", "web").up(workload(`imagePullSecrets: [{name: a}, {name: a}],
		hostAliases: [{ip: 192.0.2.1, hostnames: [a]}, {ip: 192.0.2.1, hostnames: [b]}],
		containers: [{name: main, image: i, livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Empty}]}},
			ports: [{name: http, containerPort: 80}, {containerPort: 80, protocol: TCP}, {containerPort: 80, protocol: UDP}],
			env: [{name: A, value: one}, {name: B, value: "$(A) $$(A)"}, {name: A, value: "$(A):two"}, {name: C, value: "$(A)"}]}]`))
	pod := w.get(deployments+"/web").Get("spec", "template", "spec")
	main := pod.Get("containers").Items()[0]
	w.want(value.List(pod.Get("imagePullSecrets"), pod.Get("hostAliases")), `[[{name: a}], [{ip: 192.0.2.1, hostnames: [a, b]}]]`)
	w.want(main.Get("ports"), `[{name: http, containerPort: 80, protocol: TCP}, {containerPort: 80, protocol: UDP}]`)
	w.want(main.Get("env"), `[{name: B, value: "one $$(A)"}, {name: A, value: "one:two"}, {name: C, value: "$(A)"}]`)

	_, err := r.check(workload(`containers: [{name: main, image: i,
		env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: A, value: "$(A)"}]}]`), nil)
	w.wantError(err, "containers[0].env", "only the Pod knows")
}

func TestRequiredFieldsThatTheServerDefaults(t *testing.T) {
	w := newWorld(t)
	r := w.resource("rbac.authorization.k8s.io/v1:RoleBinding", "b").up(`roleRef: {kind: Role, name: r}`)
	w.want(r.state.Outputs.Get("roleRef", "apiGroup"), "rbac.authorization.k8s.io")
	r.wantPlan(`{roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}`, "subjects")
}

func TestOnePortWithTwoNames(t *testing.T) {
	w := newWorld(t)
	const both = "{name: http, containerPort: 80}, {name: metrics, containerPort: 80, protocol: TCP}"
	r := w.resource("apps/v1:Deployment", "web")
	for _, step := range []struct{ ports, rest, want string }{
		{both, "", "http metrics"},
		{both, "args: [a]", "http metrics"},
		{"{name: first, containerPort: 79}, " + both, "", "first http metrics"},
		{"{name: metrics, containerPort: 80}", "", "metrics"},
		{both, "", "http metrics"},
		{"", "args: [a]", ""},
	} {
		r.up(web("", "ports: ["+step.ports+"], "+step.rest))
		var names []string
		for _, port := range w.get(deployments+"/web").Get("spec", "template", "spec", "containers").Items()[0].Get("ports").Items() {
			w.want(port.Get("protocol"), "TCP")
			names = append(names, port.Get("name").Text())
		}
		if got := strings.Join(names, " "); got != step.want {
			t.Fatalf("the ports are %q, want %q", got, step.want)
		}
	}
	_, err := r.check(web("", "ports: ["+both+", {name: third, containerPort: 80}]"), nil)
	w.wantError(err, "only one name")
}
