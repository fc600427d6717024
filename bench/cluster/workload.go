package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
)

// Every tool makes its names and data with these formats, from the numbers of the
// object and of the key.
const (
	keys        = 10
	nameFormat  = "map-%04d"
	keyFormat   = "key-%d"
	valueFormat = "%050d%050d"
)

// workload is a number of ConfigMaps in one namespace.
type workload struct {
	cluster   *controlplane.Cluster
	namespace string
	count     int
}

type configMap struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name            string `json:"name"`
		Namespace       string `json:"namespace"`
		ResourceVersion string `json:"resourceVersion,omitempty"`
	} `json:"metadata"`
	Data map[string]string `json:"data"`
}

func (w workload) object(i int) configMap {
	object := configMap{APIVersion: "v1", Kind: "ConfigMap", Data: map[string]string{}}
	object.Metadata.Name = fmt.Sprintf(nameFormat, i)
	object.Metadata.Namespace = w.namespace
	for k := range keys {
		object.Data[fmt.Sprintf(keyFormat, k)] = fmt.Sprintf(valueFormat, i, k)
	}
	return object
}

func (w workload) manifests() [][]byte {
	manifests := make([][]byte, w.count)
	for i := range manifests {
		manifests[i], _ = json.Marshal(w.object(i)) // it holds only strings
	}
	return manifests
}

func (w workload) collection() string { return "/api/v1/namespaces/" + w.namespace + "/configmaps" }

func (w workload) path(i int) string { return w.collection() + "/" + fmt.Sprintf(nameFormat, i) }

func (w workload) makeNamespace(ctx context.Context) error {
	body := fmt.Appendf(nil, `{"metadata":{"name":%q}}`, w.namespace)
	return w.send(ctx, request{method: http.MethodPost, path: "/api/v1/namespaces", body: body}, io.Discard)
}

// disturb changes one value of the last object.
func (w workload) disturb(ctx context.Context) error {
	body := fmt.Appendf(nil, `{"data":{%q:"drifted"}}`, fmt.Sprintf(keyFormat, 0))
	return w.send(ctx, request{
		method: http.MethodPatch, path: w.path(w.count - 1), contentType: "application/merge-patch+json", body: body,
	}, io.Discard)
}

// census holds the objects on the server, by name.
type census map[string]configMap

// verify fails unless the server holds what it should after a step.
func (w workload) verify(ctx context.Context, done step, before census) (census, error) {
	var reply bytes.Buffer
	if err := w.send(ctx, request{method: http.MethodGet, path: w.collection()}, &reply); err != nil {
		return nil, err
	}
	var list struct{ Items []configMap }
	if err := json.Unmarshal(reply.Bytes(), &list); err != nil {
		return nil, err
	}
	now := census{}
	for _, item := range slices.DeleteFunc(list.Items, func(c configMap) bool { return strings.HasPrefix(c.Metadata.Name, "kube-") }) {
		now[item.Metadata.Name] = item
	}
	return now, w.judge(done, before, now)
}

func (w workload) judge(done step, before, now census) error {
	want := w.count
	if done == destroy {
		want = 0
	}
	if len(now) != want {
		return fmt.Errorf("the server has %d objects, not %d", len(now), want)
	}
	for i := range want {
		object := w.object(i)
		name := object.Metadata.Name
		if !maps.Equal(now[name].Data, object.Data) {
			return fmt.Errorf("%s does not have its data", name)
		}
		if done == plan && now[name].Metadata != before[name].Metadata {
			return errors.New("the plan wrote to " + name)
		}
	}
	return nil
}
