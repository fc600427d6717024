package charts

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/balancer"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// kubelet stands in for the nodes. A Pod that is meant to end succeeds, and any other becomes ready.
// None gets an IP, so no Service has an endpoint, and the API server calls no webhook.
type kubelet struct {
	client *kubeapi.Client

	mu   sync.Mutex
	ran  []string
	hold *hold
}

// hold keeps the Pod of one Job from ending.
type hold struct {
	job     string
	reached chan struct{}
	once    sync.Once
}

func startKubelet(t *testing.T, client *kubeapi.Client) *kubelet {
	k := &kubelet{client: client}
	var running sync.WaitGroup
	running.Go(func() {
		for kubeapi.Pause(t.Context(), 100*time.Millisecond) == nil {
			k.sweep(t.Context())
		}
	})
	t.Cleanup(running.Wait)
	return k
}

// sweep leaves to the next one whatever fails.
func (k *kubelet) sweep(ctx context.Context) {
	pods, _ := k.client.Get(ctx, "/api/v1/pods", map[string][]string{"fieldSelector": {"status.phase=Pending"}})
	for _, pod := range pods.Get("items").Items() {
		k.run(ctx, pod)
	}
	services, _ := k.client.Get(ctx, "/api/v1/services", map[string][]string{"fieldSelector": {"spec.type=LoadBalancer"}})
	for _, service := range services.Get("items").Items() {
		if service.Get("status", "loadBalancer", "ingress").IsZero() {
			service = service.With(value.Keys("apiVersion"), value.String("v1")).With(value.Keys("kind"), value.String("Service"))
			_, _ = balancer.Assign(ctx, k.client, pathOf("services", service), service)
		}
	}
}

func pathOf(plural string, object value.Value) string {
	return "/api/v1/namespaces/" + object.Get("metadata", "namespace").Text() + "/" + plural + "/" + object.Get("metadata", "name").Text()
}

func (k *kubelet) run(ctx context.Context, pod value.Value) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if pod.Get("spec", "restartPolicy").Text() == "Always" {
		_ = k.setStatus(ctx, pod, `{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}`)
		return
	}
	name := pod.Get("metadata", "labels", "job-name").Text()
	if name == "" {
		name = pod.Get("metadata", "name").Text()
	}
	if k.hold != nil && k.hold.job == name {
		k.hold.once.Do(func() { close(k.hold.reached) })
		return
	}
	found, err := k.configMapsOf(ctx, pod)
	if err == nil && k.setStatus(ctx, pod, `{"phase":"Succeeded"}`) == nil {
		k.ran = append(k.ran, strings.TrimSpace(name+" "+found))
	}
}

// configMapsOf returns the versions that a Pod finds in the ConfigMaps of its envFrom, which tell when it ran.
func (k *kubelet) configMapsOf(ctx context.Context, pod value.Value) (string, error) {
	var found []string
	for _, source := range pod.Get("spec", "containers").Items()[0].Get("envFrom").Items() {
		name := source.Get("configMapRef", "name")
		if name.IsNull() {
			continue
		}
		live, err := k.client.Get(ctx, pathOf("configmaps", pod.With(value.Keys("metadata", "name"), name)), nil)
		if err != nil && kubeapi.Status(err).Code != http.StatusNotFound {
			return "", err
		}
		found = append(found, fmt.Sprintf("%s=%s", name.Text(), live.Get("data", "version").Text()))
	}
	return strings.Join(found, " "), nil
}

func (k *kubelet) setStatus(ctx context.Context, pod value.Value, status string) error {
	body, err := value.ParseJSON([]byte(`{"status":` + status + `}`))
	if err != nil {
		return err
	}
	_, err = k.client.Do(ctx, kubeapi.Request{
		Method: http.MethodPatch, Path: pathOf("pods", pod) + "/status", ContentType: "application/merge-patch+json", Body: body,
	})
	return err
}

func (k *kubelet) setHold(h *hold) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.hold = h
}

// takeRuns returns the Pods that have ended since the last call, in order.
func (k *kubelet) takeRuns() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	ran := slices.Clone(k.ran)
	k.ran = nil
	return ran
}
