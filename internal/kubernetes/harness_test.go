package kubernetes_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) {
	// The slow tests sit out the controllers' grace periods, which takes no CPU.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	os.Exit(cluster.Run(m))
}

// world is one test's namespace, with providers that reach it through a recording proxy.
type world struct {
	*testing.T
	namespace  string
	settings   value.Object
	plan, live provider.Provider

	mu       sync.Mutex
	requests []string // each a method, a space and a URL
	throttle int      // how many of the next requests get a 429
	cutAt    int      // the write, counted from 1, at which the connection breaks
	cutLate  bool     // after the server has had it
	stand    standIn
}

func noEnv(string) string { return "" }

func kubeconfigFor(server string) value.Value {
	return value.String(fmt.Sprintf("current-context: c\nclusters: [{name: c, cluster: {server: %q}}]\ncontexts: [{name: c, "+
		"context: {cluster: c}}]", server))
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, namespace: "t-" + uuid.NewString()[:8]}
	w.do("POST", "/api/v1/namespaces", "metadata: {name: NS}")
	w.settings = value.Object{"kubeconfig": kubeconfigFor(w.proxy()), "namespace": value.String(w.namespace)}
	w.configure(kubernetes.Options{})
	return w
}

// configure starts a new command, which remembers nothing of the last.
func (w *world) configure(opts kubernetes.Options) {
	opts.Getenv = noEnv
	if opts.Schemas == nil {
		opts.Schemas = catalog.Source()
	}
	factory, run := kubernetes.New(opts), provider.NewRun(8)
	var err1, err2 error
	w.plan, err1 = factory(w.Context(), provider.Config{Run: run, Settings: w.settings, ReadOnly: true})
	w.live, err2 = factory(w.Context(), provider.Config{Run: run, Settings: w.settings})
	w.must(errors.Join(err1, err2))
}

func (w *world) proxy() string {
	target, _ := url.Parse(cluster.Get(w).URL())
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = cluster.Get(w).Client().Transport
	forward.ErrorHandler = func(rw http.ResponseWriter, _ *http.Request, _ error) { rw.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		cut, late := w.record(r)
		if w.throttled() {
			rw.Header().Set("Retry-After", "1")
			rw.WriteHeader(http.StatusTooManyRequests)
			return
		}
		if stand := w.standing(); stand != nil && stand(rw, r, forward) {
			return
		}
		if !cut {
			forward.ServeHTTP(rw, r)
			return
		}
		if late {
			forward.ServeHTTP(httptest.NewRecorder(), r)
		}
		panic(http.ErrAbortHandler)
	}))
	w.Cleanup(server.Close)
	return server.URL
}

// standIn answers a request in the API server's place, or returns false.
type standIn func(rw http.ResponseWriter, r *http.Request, server http.Handler) bool

func (w *world) intercept(stand standIn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stand = stand
}

func (w *world) standing() standIn {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stand
}

// answer replies to the next requests, or to all if times is negative, whose method and path match a pattern.
func (w *world) answer(pattern string, times int, code int, body string) {
	matches, used := regexp.MustCompile(pattern), new(atomic.Int64)
	w.intercept(func(rw http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if !matches.MatchString(r.Method+" "+r.URL.Path) || times >= 0 && used.Add(1) > int64(times) {
			return false
		}
		http.Error(rw, body, code)
		return true
	})
}

func (w *world) record(r *http.Request) (cut, late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = append(w.requests, r.Method+" "+r.URL.String())
	if r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") {
		w.cutAt--
		return w.cutAt == 0, w.cutLate
	}
	return false, false
}

func (w *world) throttled() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.throttle--
	return w.throttle >= 0
}

func (w *world) cut(at int, late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cutAt, w.cutLate = at, late
}

// during returns the methods of the requests that action makes.
func (w *world) during(action func()) string {
	methods := w.calls(action)
	for i, call := range methods {
		methods[i], _, _ = strings.Cut(call, " ")
	}
	return strings.Join(methods, " ")
}

// calls returns the requests that action makes.
func (w *world) calls(action func()) []string {
	w.mu.Lock()
	start := len(w.requests)
	w.mu.Unlock()
	action()
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests[start:])
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) wantError(err error, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			w.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

// parse reads YAML in which NS stands for the namespace.
func (w *world) parse(text string) value.Value {
	w.Helper()
	data, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(text, "NS", w.namespace)))
	w.must(err)
	var v value.Value
	w.must(v.UnmarshalJSON(data))
	return v
}

func (w *world) want(got value.Value, want string) {
	w.Helper()
	if !value.Equal(got, w.parse(want)) {
		w.Fatalf("got %s, want %s", got.JSON(), want)
	}
}

// do speaks to the API server directly. What is not found is null.
func (w *world) do(method, path, body string) value.Value {
	w.Helper()
	if body != "" {
		body = string(w.parse(body).JSON())
	}
	status, reply := cluster.Do(w, method, strings.ReplaceAll(path, "NS", w.namespace), body)
	if status == http.StatusNotFound && method == http.MethodGet {
		return value.Value{}
	}
	if status >= 300 {
		w.Fatalf("%s %s: %s", method, path, reply)
	}
	return reply
}

func (w *world) get(path string) value.Value { w.Helper(); return w.do("GET", path, "") }

// resource takes one resource through the calls that the engine would make.
type resource struct {
	*world
	urn      urn.URN
	suffix   string
	state    *provider.Object
	mutation provider.Mutation // the last one
	saved    value.Object
	status   string // the last one
}

func (w *world) resource(token, name string) *resource {
	return &resource{world: w, urn: urn.New("dev", "test", "", "kubernetes:"+token, name), suffix: uuid.NewString()[:7]}
}

func (r *resource) Save(_ context.Context, progress value.Object) error {
	r.saved = progress
	return nil
}

func (r *resource) Note(progress value.Object) { _ = r.Save(context.Background(), progress) }

func (r *resource) Status(text string) { r.status = text }

func (r *resource) read() *provider.Object {
	r.Helper()
	if r.state == nil {
		return nil
	}
	object, err := r.plan.Read(r.Context(), provider.Stored{URN: r.urn, Object: *r.state})
	r.must(err)
	return object
}

func (r *resource) check(inputs string, old *provider.Object) (provider.Checked, error) {
	return r.plan.Check(r.Context(), provider.CheckRequest{URN: r.urn, Inputs: r.parse(inputs).Fields(), Old: old, Suffix: r.suffix})
}

// plannedStep is a create or an update, between its check and its write.
type plannedStep struct {
	URN      urn.URN
	Old      *provider.Object
	New      provider.Object
	Changes  []provider.Change
	Effort   provider.Effort
	Vacating bool
}

func (s plannedStep) with(effort provider.Effort) plannedStep {
	s.Effort = effort
	return s
}

func (w *world) planOf(s plannedStep) (provider.Plan, error) {
	return w.plan.Plan(w.Context(), provider.PlanRequest{URN: s.URN, Old: s.Old, New: &s.New, Effort: s.Effort, Vacating: s.Vacating})
}

func (r *resource) diff(inputs string) plannedStep {
	r.Helper()
	step := plannedStep{URN: r.urn, Old: r.read()}
	checked, err := r.check(inputs, step.Old)
	r.must(err)
	step.New = checked.Object
	if step.Old != nil {
		diff, err := r.planOf(step.with(provider.ChangesOnly))
		r.must(err)
		step.Changes = diff.Changes
	}
	return step
}

// wantPlan compares the changed paths, each with ! if it replaces and with its note.
func (r *resource) wantPlan(inputs, want string) {
	r.Helper()
	step := r.diff(inputs)
	var lines []string
	if step.Old == nil {
		lines = []string{"create"}
	}
	for _, change := range step.Changes {
		line := change.Path.String()
		if change.Replace {
			line += "!"
		}
		lines = append(lines, strings.TrimSpace(line+" "+change.Note))
	}
	if got := strings.Join(lines, ", "); got != want {
		r.Fatalf("%s: the plan is %q, want %q", r.urn.Label(), got, want)
	}
}

func (r *resource) preview(inputs string) (provider.Plan, error) {
	r.Helper()
	return r.planOf(r.diff(inputs))
}

func (r *resource) write(step plannedStep) error {
	r.mutation = provider.Mutation{URN: r.urn, Old: step.Old, New: &step.New, Changes: step.Changes, RequestID: uuid.NewString(), Tracker: r}
	r.saved = nil
	write := r.live.Update
	if step.Old == nil {
		write = r.live.Create
	}
	object, err := write(r.Context(), r.mutation)
	if failure, ok := errors.AsType[*provider.Failure](err); ok && failure.Left != nil {
		r.state = failure.Left
	} else if err == nil {
		r.state = &object
	}
	return err
}

// up previews and applies, and wants the next plan to be empty.
func (r *resource) up(inputs string) *resource {
	r.Helper()
	step := r.diff(inputs)
	_, err := r.planOf(step)
	r.must(err)
	r.must(r.write(step))
	r.wantPlan(inputs, "")
	return r
}

func (r *resource) destroy() error {
	r.mutation, r.saved = provider.Mutation{URN: r.urn, Old: r.state, RequestID: uuid.NewString(), Tracker: r}, nil
	var err error
	sent := r.during(func() { err = r.live.Delete(r.Context(), r.mutation) })
	if strings.HasSuffix(r.urn.Type(), "Patch") && strings.Contains(sent, "DELETE") {
		r.Errorf("deleting %s made the requests %s", r.urn.Label(), sent)
	}
	if err == nil {
		r.state = nil
	}
	return err
}

func (r *resource) recover() {
	r.Helper()
	r.configure(kubernetes.Options{})
	m := r.mutation
	m.Changes, m.Progress = nil, r.saved
	var err error
	r.state, err = r.live.Recover(r.Context(), m)
	r.must(err)
}

// wantNameTaken wants a second create of the resource's object to fail.
func (r *resource) wantNameTaken() {
	r.Helper()
	rival := *r
	err := rival.write(plannedStep{New: *r.mutation.New})
	if _, ok := errors.AsType[*provider.ExistsError](err); !ok {
		r.Fatalf("a second create: %v", err)
	}
}

func isFailure(err error) bool {
	_, ok := errors.AsType[*provider.Failure](err)
	return ok
}

const (
	configMaps  = "/api/v1/namespaces/NS/configmaps"
	deployments = "/apis/apps/v1/namespaces/NS/deployments"
	skipAwait   = `annotations: {pulumi.com/skipAwait: "true"}`
)

func deploymentSpec(app, container string) string {
	return fmt.Sprintf(`selector: {matchLabels: {app: %s}}, `+
		`template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, %s}]}}`, app, container)
}
