package chart_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/kube"
)

var cluster controlplanetest.Shared

// helmPath is found or installed first, since package auto installs nothing.
var helmPath string

func TestMain(m *testing.M) {
	found, err := helm.Locate(context.Background(), helm.LocateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	helmPath = found.Path
	os.Exit(cluster.Run(m))
}

// world is a stack with one chart, in a namespace of its own on a real API server.
type world struct {
	*testing.T
	namespace string
	stack     auto.Stack
	args      kube.ChartArgs
}

func newWorld(t *testing.T, chart string) *world {
	t.Parallel()
	key, err := age.GenerateX25519Identity()
	w := &world{T: t, namespace: strings.ToLower(t.Name()[4:min(len(t.Name()), 50)])}
	w.must(err)
	w.do("POST", "/api/v1/namespaces", fmt.Sprintf(`{"metadata":{"name":%q}}`, w.namespace))
	w.args = kube.ChartArgs{Chart: "testdata/" + chart, Namespace: purlin.String(w.namespace), Values: map[string]any{}}
	w.stack = auto.Stack{
		Project: auto.Project{Name: "test", State: filepath.Join(t.TempDir(), "state.db"), Key: key.String()},
		Name:    "dev", Config: map[string]string{"kubernetes:kubeconfig": string(cluster.Get(t).Kubeconfig())},
		Program: func(ctx *purlin.Context) error {
			_, err := w.chart(ctx)
			return err
		},
	}
	return w
}

// chart leaves the CRD to the one test that is about it.
func (w *world) chart(ctx *purlin.Context, opts ...purlin.Option) (*kube.Chart, error) {
	args := w.args
	args.Transform = func(o *kube.Object) error {
		o.Skip = o.Kind() == "CustomResourceDefinition" && args.Values["keep"] == nil
		return nil
	}
	return kube.NewChart(ctx, "app", &args, opts...)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(got, want string) {
	w.Helper()
	if got != want {
		w.Fatalf("got %q, want %q", got, want)
	}
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (w *world) do(method, path, body string) value.Value {
	w.Helper()
	status, reply := cluster.Do(w, method, strings.ReplaceAll(path, "NS", "namespaces/"+w.namespace), body)
	if status == 404 {
		return value.Value{}
	}
	if status >= 300 {
		w.Errorf("%s %s: %s", method, path, reply)
	}
	return reply
}

func (w *world) get(path string) value.Value { return w.do("GET", path, "") }

func (w *world) setting(key string) string {
	return w.get("/api/v1/NS/configmaps/settings").Get("data", key).Text()
}

func (w *world) preview() *auto.Plan {
	w.Helper()
	plan, err := w.stack.Preview(w.Context(), auto.Options{})
	w.must(err)
	return plan
}

// up returns the text of each round's plan, and wants the next plan to be empty.
func (w *world) up() string {
	w.Helper()
	var shown strings.Builder
	_, err := w.stack.Up(w.Context(), auto.Options{Approve: func(plan *auto.Plan) error {
		shown.WriteString(plan.String())
		return nil
	}})
	w.must(err)
	if plan := w.preview(); plan.HasChanges() {
		w.Fatalf("the next plan is not empty:\n%s", plan)
	}
	return shown.String()
}

func (w *world) destroy() string {
	w.Helper()
	result, err := w.stack.Destroy(w.Context(), auto.Options{})
	w.must(err)
	return result.Plan.String()
}

// jobs stands in for the Job controller and the nodes.
type jobs struct {
	mu sync.Mutex
	// seen lists each Job that was made, with the greeting that the chart's ConfigMap had then.
	seen []string
	// outcome returns the condition that ends a Job, or "" to leave it running. By default each completes.
	outcome func(name string) string
}

func (j *jobs) decide(outcome func(string) string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.outcome = outcome
}

func (j *jobs) take() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	seen := strings.Join(j.seen, " ")
	j.seen = nil
	return seen
}

func (w *world) runJobs() *jobs {
	j := &jobs{outcome: func(string) string { return "Complete" }}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	w.Cleanup(func() { stop(); running.Wait() })
	running.Go(func() {
		var uids []string
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			for _, job := range w.get("/apis/batch/v1/NS/jobs").Get("items").Items() {
				name, uid := job.Get("metadata", "name").Text(), job.Get("metadata", "uid").Text()
				j.mu.Lock()
				if !slices.Contains(uids, uid) {
					uids, j.seen = append(uids, uid), append(j.seen, name+":"+w.setting("greeting"))
				}
				if job.Get("status", "conditions").IsNull() {
					w.endJob(name, j.outcome(name))
				}
				j.mu.Unlock()
			}
		}
	})
	return j
}

func (w *world) endJob(name, condition string) {
	const at = `"2020-01-01T00:00:00Z"`
	status := map[string]string{
		"Complete": `"completionTime":` + at + `,"succeeded":1,"conditions":[{"type":"SuccessCriteriaMet","status":"True"},`,
		"Failed":   `"failed":1,"conditions":[{"type":"FailureTarget","status":"True"},`,
	}[condition]
	if status != "" {
		body := fmt.Sprintf(`{"status":{"startTime":%s,%s{"type":%q,"status":"True"}]}}`, at, status, condition)
		w.do("PATCH", "/apis/batch/v1/NS/jobs/"+name+"/status", body)
	}
}
