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

// newDefinition returns the run's last definition of that name if it says the same. So a CRD that
// is both in the cluster and in the program is parsed once.
func (r *Resolver) newDefinition(object value.Value) *definition {
	known, name := r.definitions, object.Get("metadata", "name").Text()
	known.mu.Lock()
	defer known.mu.Unlock()
	if last := known.byName[name]; last != nil && definesTheSame(last.object, object) {
		return last
	}
	if known.byName == nil {
		known.byName = map[string]*definition{}
	}
	known.byName[name] = &definition{object, sync.OnceValue(func() []*schema.API {
		builtin, err := r.builtin()
		if err != nil {
			return nil
		}
		apis, _ := openapi.ParseCRD(object.JSON(), builtin) // without them, the server judges the instances
		return apis
	})}
	return known.byName[name]
}

// definesTheSame compares all that is read of a CRD.
func definesTheSame(a, b value.Value) bool {
	for _, keys := range [][]string{
		{"apiVersion"}, {"spec", "group"}, {"spec", "scope"}, {"spec", "names", "kind"}, {"spec", "names", "plural"}, {"spec", "versions"},
	} {
		if !value.Equal(a.Get(keys...), b.Get(keys...)) {
			return false
		}
	}
	return true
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
	byName map[string]*definition // also those that were read from a cluster
}

type definedKind struct{ cluster, group, kind string }

// Define lets later resources be instances of a CRD. The client is nil while the cluster is unknown.
func (r *Resolver) Define(client *kubeapi.Client, crd value.Object) {
	spec, known, defined := crd["spec"], r.definitions, r.newDefinition(crd.Value())
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byKind == nil {
		known.byKind = map[definedKind]*definition{}
	}
	key := definedKind{clusterKey(client), spec.Get("group").Text(), spec.Get("names", "kind").Text()}
	known.byKind[key] = defined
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
