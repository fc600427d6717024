// Package address says where an object is: its id for users, its identity for the engine, and its URL. It does no I/O.
package address

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Address locates an object. A part that is not known yet is empty.
type Address struct {
	Cluster                  string
	APIVersion, Kind, Plural string
	Namespaced               bool
	Aggregated               bool // another server keeps the object
	Namespace, Name          string
}

// Group is the API group, which is empty for the core one.
func (a Address) Group() string {
	return a.APIVersion[:max(0, strings.IndexByte(a.APIVersion, '/'))]
}

// ID is namespace/name, or the name of a cluster-scoped object.
func (a Address) ID() string {
	switch {
	case a.Name == "" || a.Namespaced && a.Namespace == "":
		return ""
	case a.Namespaced:
		return a.Namespace + "/" + a.Name
	}
	return a.Name
}

// Identity is the same for one object in every API version. It is empty while a part is unknown.
func (a Address) Identity() string {
	if a.Cluster == "" || a.ID() == "" {
		return ""
	}
	return "kubernetes/" + a.Cluster + "/" + cmp.Or(a.Group(), "core") + "/" + a.Kind + "/" + a.ID()
}

func (a Address) String() string { return fmt.Sprintf("%s %q", a.Kind, a.ID()) }

// Collection is the URL path that lists the object and the others of its kind in its namespace.
func (a Address) Collection() string {
	path := "/apis/" + a.APIVersion
	if a.Group() == "" {
		path = "/api/" + a.APIVersion
	}
	if a.Namespaced {
		path += "/namespaces/" + url.PathEscape(a.Namespace)
	}
	return path + "/" + url.PathEscape(a.Plural)
}

// Path is the object's URL path.
func (a Address) Path() string { return a.Collection() + "/" + url.PathEscape(a.Name) }

// NamespaceAddress is that of the object's Namespace.
func (a Address) NamespaceAddress() Address {
	return Address{Cluster: a.Cluster, APIVersion: "v1", Kind: "Namespace", Plural: "namespaces", Name: a.Namespace}
}

// DefinitionAddress is that of the CRD which would define the kind.
func (a Address) DefinitionAddress() Address {
	return Address{
		Cluster: a.Cluster, APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition",
		Plural: "customresourcedefinitions", Name: a.Plural + "." + a.Group(),
	}
}

// Needs lists the objects whose deletion takes along the object at a, or a patch of it.
func (a Address) Needs(patch bool) []provider.Need {
	var needs []provider.Need
	add := func(other Address) {
		if identity := other.Identity(); identity != "" {
			needs = append(needs, provider.Need{Identity: identity, Bound: true})
		}
	}
	add(a.NamespaceAddress())
	if strings.Contains(a.Group(), ".") { // as a CRD's group must
		add(a.DefinitionAddress())
	}
	if patch {
		add(a)
	}
	return needs
}

// Skeleton is the least that names the object in a request.
func (a Address) Skeleton() value.Value {
	metadata := value.Object{"name": value.String(a.Name)}
	if a.Namespaced {
		metadata["namespace"] = value.String(a.Namespace)
	}
	return value.Object{"apiVersion": value.String(a.APIVersion), "kind": value.String(a.Kind), "metadata": metadata.Value()}.Value()
}
