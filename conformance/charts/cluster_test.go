package charts

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/value"
)

const namespace = "trial"

type cluster struct {
	*kubelet
	home string // holds the kubeconfig
}

func startCluster(t *testing.T) *cluster {
	plane, err := controlplane.Start(t.Context(), controlplane.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	client, err := kubeapi.Connect(t.Context(), kubeapi.Config{Kubeconfig: string(plane.Kubeconfig())})
	must(t, err)
	for _, made := range [][2]string{{"", namespace}, {"/" + namespace + "/serviceaccounts", "default"}} {
		code, reply := controlplanetest.Do(t, plane, http.MethodPost, "/api/v1/namespaces"+made[0], `{"metadata":{"name":"`+made[1]+`"}}`)
		if code != http.StatusCreated && code != http.StatusConflict {
			t.Fatal(reply)
		}
	}
	c := &cluster{startKubelet(t, client), t.TempDir()}
	must(t, os.WriteFile(filepath.Join(c.home, "kubeconfig"), plane.Kubeconfig(), 0o600))
	return c
}

// objects returns all that a client has put in the cluster, by kind, namespace and name, less what no two clusters share.
func (c *cluster) objects(t *testing.T) map[string]value.Value {
	t.Helper()
	all := map[string]value.Value{}
	for _, collection := range c.collections(t) {
		list, err := c.client.Get(t.Context(), collection, nil)
		must(t, err)
		kind := strings.TrimSuffix(list.Get("kind").Text(), "List")
		for _, object := range list.Get("items").Items() {
			if !isTheClusters(object) && object.Get("type").Text() != "helm.sh/release.v1" {
				key := fmt.Sprintf("%s %s/%s", kind, object.Get("metadata", "namespace").Text(), object.Get("metadata", "name").Text())
				all[key] = without(object, assigned)
			}
		}
	}
	return all
}

func (c *cluster) collections(t *testing.T) (paths []string) {
	groups, err := c.client.Get(t.Context(), "/apis", nil)
	must(t, err)
	bases := []string{"/api/v1"}
	for _, group := range groups.Get("groups").Items() {
		bases = append(bases, "/apis/"+group.Get("preferredVersion", "groupVersion").Text())
	}
	for _, base := range bases {
		served, err := c.client.Get(t.Context(), base, nil)
		if kubeapi.Status(err).Code != http.StatusServiceUnavailable { // an aggregated API has no server here
			must(t, err)
		}
		for _, kind := range served.Get("resources").Items() {
			if strings.Contains(kind.Get("verbs").String(), `"watch"`) {
				paths = append(paths, base+"/"+kind.Get("name").Text())
			}
		}
	}
	return paths
}

// isTheClusters reports whether only the control plane and the stand-in kubelet have written an object, or it is on its way out.
func isTheClusters(object value.Value) bool {
	if !object.Get("metadata", "deletionTimestamp").IsNull() {
		return true
	}
	return !slices.ContainsFunc(object.Get("metadata", "managedFields").Items(), func(entry value.Value) bool {
		return !strings.HasPrefix(entry.Get("manager").Text(), "kube-") && entry.Get("subresource").IsNull()
	})
}

// assigned are the fields that a cluster fills in its own way, and the mark by which Purlin knows its own create.
var assigned = []string{
	"status", "metadata.uid", "metadata.resourceVersion", "metadata.creationTimestamp", "metadata.managedFields", "metadata.generation",
	"spec.clusterIP", "spec.clusterIPs", "spec.ports[*].nodePort", "spec.healthCheckNodePort",
	`spec.selector.matchLabels["batch.kubernetes.io/controller-uid"]`,
	`spec.template.metadata.labels["batch.kubernetes.io/controller-uid"]`, "spec.template.metadata.labels.controller-uid",
	`metadata.labels["batch.kubernetes.io/controller-uid"]`, "metadata.labels.controller-uid",
	meta.AnnotationPath(meta.CreationAnnotation).String(),
}

func without(object value.Value, patterns []string) value.Value {
	for _, text := range patterns {
		pattern, err := value.ParsePath(text)
		if err != nil {
			panic(err)
		}
		for _, path := range object.Expand(pattern) {
			object = object.With(path, value.Value{})
		}
	}
	if object.Get("metadata", "annotations").IsZero() {
		object = object.With(value.Keys("metadata", "annotations"), value.Value{})
	}
	return object
}

func writeJSON(t *testing.T, path string, content any) {
	t.Helper()
	text, err := json.Marshal(content)
	must(t, err)
	must(t, os.WriteFile(path, text, 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
