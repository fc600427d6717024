package chart_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/kube"
)

func (w *world) jobsLeft() (names string) {
	for _, job := range w.get("/apis/batch/v1/NS/jobs").Get("items").Items() {
		names += job.Get("metadata", "name").Text()
	}
	return names
}

func TestHooksRunAtEachEvent(t *testing.T) {
	w := newWorld(t, "hooked")
	jobs := w.runJobs()
	w.contains(w.up(), `pre-install hooks: Job "z-light", Job "a-heavy"`, `post-install hooks: Job "after"`)
	w.equal(jobs.take(), "z-light: a-heavy: after:hello")
	w.equal(w.jobsLeft(), "a-heavy")

	w.do("DELETE", "/api/v1/NS/configmaps/settings", "")
	w.up()
	w.equal(jobs.take(), "")

	w.args.Values["greeting"] = "hi"
	w.contains(w.up(), `pre-upgrade hooks: Job "a-heavy"`)
	w.equal(jobs.take(), "a-heavy:hello after:hi")

	w.contains(w.destroy(), `pre-delete hooks: Job "drain"`, `post-delete hooks: Job "sweep"`)
	w.equal(jobs.take(), "drain:hi sweep:")
}

func TestDeleteHooksOutliveTheDeclaration(t *testing.T) {
	w := newWorld(t, "hooked")
	jobs := w.runJobs()
	w.helmInstall()
	jobs.take()
	w.up()
	w.equal(jobs.take(), "") // a takeover that changes nothing
	w.stack.Program = func(ctx *purlin.Context) error {
		w.args.Release = "app"
		_, err := kube.NewChart(ctx, "renamed", &w.args)
		return err
	}
	w.up()
	w.equal(jobs.take(), "")
	w.stack.Program = func(ctx *purlin.Context) error {
		text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}"
		_, err := kube.NewManifests(ctx, "other", &kube.ManifestsArgs{Text: text, Namespace: w.args.Namespace})
		return err
	}
	w.up()
	w.equal(jobs.take(), "drain:hello sweep:")
}

func TestTheSandboxWaitsForNoHook(t *testing.T) {
	w := newWorld(t, "hooked")
	w.stack.Project.Sandbox, w.stack.Config = &auto.Sandbox{Kubeconfig: string(cluster.Get(t).Kubeconfig())}, nil
	w.stack.Project.Getenv = func(string) string { return "" } // as in purlintest
	w.up()
	w.equal(w.jobsLeft()+" "+w.setting("greeting"), "a-heavy hello")
}

func TestAFailedHookStopsTheInstall(t *testing.T) {
	w := newWorld(t, "hooked")
	jobs := w.runJobs()
	jobs.decide(func(string) string { return "Failed" })
	_, err := w.stack.Up(t.Context(), auto.Options{})
	w.contains(fmt.Sprint(err), `the pre-install hook Job "z-light" failed`)
	w.equal(jobs.take()+w.jobsLeft()+w.setting("greeting"), "z-light:")

	jobs.decide(func(string) string { return "Complete" })
	w.args.Values["greeting"] = "hi"
	w.up()
	w.equal(jobs.take(), "z-light: a-heavy: after:hi")
}

func TestAnInterruptedHookIsNeitherSkippedNorRepeated(t *testing.T) {
	w := newWorld(t, "hooked")
	jobs := w.runJobs()
	interrupt := func(at string, run func(context.Context, auto.Options) (auto.Result, error)) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		jobs.decide(func(name string) string {
			if name != at {
				return "Complete"
			}
			cancel()
			return ""
		})
		if _, err := run(ctx, auto.Options{Grace: -1}); err == nil {
			t.Fatalf("the run went past %s", at)
		}
		jobs.decide(func(string) string { return "Complete" })
	}
	interrupt("a-heavy", w.stack.Up)
	interrupt("after", w.stack.Up)
	w.up()
	w.equal(jobs.take(), "z-light: a-heavy: after:hello")
	interrupt("drain", w.stack.Destroy)
	w.destroy()
	w.equal(jobs.take(), "drain:hello sweep:")
}

func TestAHookThatExpiresUnseenIsNotRepeated(t *testing.T) {
	w := newWorld(t, "hooked")
	w.args.Values["expire"] = true
	jobs := w.runJobs()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The run is cut short between the first hook's create and its answer.
	target, err := url.Parse(cluster.Get(t).URL())
	w.must(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.FlushInterval, proxy.ErrorLog = cluster.Get(t).Client().Transport, -1, log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(response *http.Response) error {
		if response.Request.Method == http.MethodPatch && strings.HasSuffix(response.Request.URL.Path, "/z-light") && ctx.Err() == nil {
			cancel()
			<-response.Request.Context().Done()
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	w.stack.Config["kubernetes:kubeconfig"] = fmt.Sprintf(`{"current-context":"c","contexts":[{"name":"c","context":{"cluster":"c"}}],
		"clusters":[{"name":"c","cluster":{"server":%q}}]}`, front.URL)
	if _, err := w.stack.Up(ctx, auto.Options{Grace: -1}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	const job = "/apis/batch/v1/NS/jobs/z-light"
	for w.get(job).Get("status", "conditions").IsNull() {
		time.Sleep(20 * time.Millisecond)
	}
	w.do("DELETE", job+"?propagationPolicy=Background", "")
	w.up()
	w.equal(jobs.take(), "z-light: a-heavy: after:hello")
}

func TestAHookThatHoldsDataNeedsConsent(t *testing.T) {
	w := newWorld(t, "hooked")
	w.stack.Program = func(ctx *purlin.Context) error {
		args := w.args
		args.Transform = func(o *kube.Object) error {
			o.Skip = o.Kind() == "Job" && o.Name() != "a-heavy"
			if o.Name() == "a-heavy" {
				o.Content["apiVersion"], o.Content["kind"] = "v1", "PersistentVolumeClaim"
				o.Content["spec"] = map[string]any{"accessModes": []any{"ReadWriteOnce"}}
				return o.Set("spec.resources.requests.storage", "1Gi")
			}
			return nil
		}
		_, err := kube.NewChart(ctx, "app", &args)
		return err
	}
	w.up()
	w.args.Values["greeting"] = "hi"
	_, err := w.stack.Up(t.Context(), auto.Options{})
	w.contains(fmt.Sprint(err), `the data of PersistentVolumeClaim "a-heavy"`, "needs consent")
}
