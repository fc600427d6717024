package kubernetes

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// address locates an object. A part that is not known yet is empty.
type address struct {
	cluster                  string
	apiVersion, kind, plural string
	namespaced, aggregated   bool
	namespace, name          string
}

func addressOf(inputs value.Object, r record) address {
	namespace := inputs.Get("metadata", "namespace")
	return address{
		cluster:    r.cluster,
		apiVersion: inputs["apiVersion"].Text(),
		kind:       inputs["kind"].Text(),
		plural:     r.plural,
		namespaced: r.namespaced,
		aggregated: r.aggregated,
		namespace:  namespace.Text(),
		name:       inputs.Get("metadata", "name").Text(),
	}
}

func (a address) group() string {
	return a.apiVersion[:max(0, strings.IndexByte(a.apiVersion, '/'))]
}

// id is namespace/name, or the name of a cluster-scoped object.
func (a address) id() string {
	switch {
	case a.name == "" || a.namespaced && a.namespace == "":
		return ""
	case a.namespaced:
		return a.namespace + "/" + a.name
	}
	return a.name
}

func (a address) identity() string {
	if a.cluster == "" || a.id() == "" {
		return ""
	}
	return "kubernetes/" + a.cluster + "/" + cmp.Or(a.group(), "core") + "/" + a.kind + "/" + a.id()
}

func (a address) String() string { return fmt.Sprintf("%s %q", a.kind, a.id()) }

func (a address) collection() string {
	path := "/apis/" + a.apiVersion
	if a.group() == "" {
		path = "/api/" + a.apiVersion
	}
	if a.namespaced {
		path += "/namespaces/" + url.PathEscape(a.namespace)
	}
	return path + "/" + url.PathEscape(a.plural)
}

func (a address) path() string { return a.collection() + "/" + url.PathEscape(a.name) }

func (a address) namespaceAddress() address {
	return address{cluster: a.cluster, apiVersion: "v1", kind: "Namespace", plural: "namespaces", name: a.namespace}
}

// definitionAddress is that of the CRD which would define the kind.
func (a address) definitionAddress() address {
	return address{
		cluster: a.cluster, apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition",
		plural: "customresourcedefinitions", name: a.plural + "." + a.group(),
	}
}

// needs lists what an object at a, or a patch of it, does not outlive.
func (a address) needs(patch bool) []provider.Need {
	var needs []provider.Need
	add := func(other address) {
		if identity := other.identity(); identity != "" {
			needs = append(needs, provider.Need{Identity: identity, Bound: true})
		}
	}
	add(a.namespaceAddress())
	if strings.Contains(a.group(), ".") { // as a CRD's group must
		add(a.definitionAddress())
	}
	if patch {
		add(a)
	}
	return needs
}

// skeleton is the least that names the object in a request.
func (a address) skeleton() value.Value {
	metadata := value.Object{"name": value.String(a.name)}
	if a.namespaced {
		metadata["namespace"] = value.String(a.namespace)
	}
	return value.Object{"apiVersion": value.String(a.apiVersion), "kind": value.String(a.kind), "metadata": metadata.Value()}.Value()
}

func metaPath(keys ...string) value.Path {
	path := append(make(value.Path, 0, 1+len(keys)), value.Key("metadata"))
	for _, key := range keys {
		path = append(path, value.Key(key))
	}
	return path
}

func uidOf(object value.Value) string { return object.Get("metadata", "uid").Text() }
