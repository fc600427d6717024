package kinds

import (
	"cmp"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// definition is a CRD, which is parsed only if an instance needs it.
type definition struct {
	object value.Value
	apis   func() []*schema.API
}

func (r *Resolver) newDefinition(object value.Value) *definition {
	return &definition{object, sync.OnceValue(func() []*schema.API {
		builtin, err := r.builtin()
		if err != nil {
			return nil
		}
		apis, _ := openapi.ParseCRDs(object.JSON(), builtin) // without them, the server judges the instances
		return apis
	})}
}

func (d *definition) schemaOf(key typeKey) Type {
	for _, api := range d.apis() {
		if r := api.Resources[key.name]; r != nil && api.Version == key.version {
			return schemaIn(api, r)
		}
	}
	return Type{}
}

// Definitions holds the CRDs that one run has checked. The zero value is ready.
type Definitions struct {
	mu     sync.Mutex
	byKind map[definedKind]*definition
}

type definedKind struct{ cluster, group, kind string }

// Define lets later resources be instances of a CRD. The client is nil while the cluster is unknown.
func (r *Resolver) Define(client *kubeapi.Client, crd value.Object) {
	spec, known := crd["spec"], r.definitions
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byKind == nil {
		known.byKind = map[definedKind]*definition{}
	}
	key := definedKind{clusterKey(client), spec.Get("group").Text(), spec.Get("names", "kind").Text()}
	known.byKind[key] = r.newDefinition(crd.Value())
}

func clusterKey(client *kubeapi.Client) string {
	if client == nil {
		return ""
	}
	return cmp.Or(client.UID, client.Authority)
}

// planned finds a type among the CRDs that the run has checked.
func (r *Resolver) planned(client *kubeapi.Client, key typeKey) Type {
	for _, kind := range key.kinds() {
		r.definitions.mu.Lock()
		d := r.definitions.byKind[definedKind{clusterKey(client), key.group, kind}]
		r.definitions.mu.Unlock()
		if d == nil {
			continue
		}
		if found := d.schemaOf(key); found.Kube != nil || d.apis() != nil {
			return found
		}
		spec := d.object.Get("spec")
		return r.freeForm(key, schema.Kube{
			Kind: kind, Plural: spec.Get("names", "plural").Text(), Namespaced: spec.Get("scope").Text() == "Namespaced",
		}, !spec.Get("versions").At(value.Path{value.Index(0), value.Key("subresources"), value.Key("status")}).IsNull())
	}
	return Type{}
}
