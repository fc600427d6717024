package kubernetes_test

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// flakyWebhook puts a webhook before the namespace's ConfigMaps, which fails as many calls as the result says.
func (w *world) flakyWebhook() *atomic.Int64 {
	failures := new(atomic.Int64)
	server := httptest.NewTLSServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		review, _ := value.ParseJSON(body)
		if failures.Add(-1) >= 0 {
			fmt.Fprint(rw, "starting")
			return
		}
		fmt.Fprintf(rw, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %s, "allowed": true}}`,
			review.Get("request", "uid"))
	}))
	w.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	configuration := w.parse(`{metadata: {name: NS}, webhooks: [{name: NS.hook.test, sideEffects: None, admissionReviewVersions: [v1],
		objectSelector: {matchLabels: {checked: NS}},
		rules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps]}]}]}`)
	client := value.Object{"url": value.String(server.URL), "caBundle": value.String(authority)}
	configuration = configuration.With(value.Path{value.Key("webhooks"), value.Index(0), value.Key("clientConfig")}, client.Value())
	const configurations = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
	if status, reply := cluster.Do(w, "POST", configurations, configuration.String()); status >= 300 {
		w.Fatal(reply)
	}
	w.eventually(func() bool {
		w.do("POST", configMaps+"?dryRun=All", `metadata: {name: probe, labels: {checked: NS}}`)
		return failures.Load() < 0
	})
	return failures
}

func TestAWebhookThatIsNotReadyYet(t *testing.T) {
	w := newWorld(t)
	failures, r := w.flakyWebhook(), w.resource("core/v1:ConfigMap", "c")
	for _, data := range []string{`{a: x, b: x}`, `{a: z, b: x}`, `{a: z}`} {
		step := r.diff(`{metadata: {name: c, labels: {checked: NS}}, data: ` + data + `}`)
		failures.Store(3)
		w.must(r.write(step))
		w.want(w.get(configMaps+"/c").Get("data"), data)
	}
	if !strings.Contains(r.status, "failed calling webhook") {
		t.Errorf("the status is %q", r.status)
	}

	failures.Store(1 << 30)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if err := w.live.Delete(ctx, provider.Mutation{URN: r.urn, Old: r.state, Tracker: r}); err == nil {
		t.Fatal("a webhook that never answers did not stop the delete")
	}
	failures.Store(3)
	w.must(r.destroy())
}

func TestARaceForTheQuotaIsRunAgain(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c")
	step := r.diff(`metadata: {name: c}`)
	w.answer("PATCH", 3, http.StatusConflict,
		`{"kind": "Status", "reason": "Conflict", "message": "modified", "details": {"name": "gke-resource-quotas", "kind": "resourcequotas"}}`)
	w.must(r.write(step))
	w.want(w.get(configMaps+"/c").Get("metadata", "name"), "c")
}

func TestAWaitOutlastsAnOutage(t *testing.T) {
	w := newWorld(t)
	var requests atomic.Int64
	r := w.resource("batch/v1:Job", "j")
	step := r.diff(job("", "", "one"))
	w.intercept(func(rw http.ResponseWriter, request *http.Request, _ http.Handler) bool {
		if request.Method != http.MethodGet || requests.Load() == 0 && !request.URL.Query().Has("watch") {
			return false
		}
		n := requests.Add(1)
		if n == 1 {
			w.endJob(true)
		}
		if n <= 9 {
			rw.WriteHeader(http.StatusServiceUnavailable)
		}
		return n <= 9
	})
	w.must(r.write(step))
}
