package kinds

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// discovery remembers what one cluster has said of the kinds that have no schema.
type discovery struct {
	mu        sync.Mutex // held while asking, so that each question is asked once
	resources map[string]value.Value
	kinds     map[typeKey]Type
}

// discover asks about one group and version, and for the kind's CRD. It remembers
// that a kind is absent too, since a CRD of this run is found before it is asked.
func (r *Resolver) discover(ctx context.Context, client *kubeapi.Client, key typeKey) (Type, error) {
	d := &r.discovery
	d.mu.Lock()
	defer d.mu.Unlock()
	if found, asked := d.kinds[key]; asked {
		return found, nil
	}
	if d.kinds == nil {
		d.kinds, d.resources = map[typeKey]Type{}, map[string]value.Value{}
	}
	resources, asked := d.resources[key.apiVersion()]
	if !asked {
		path := "/api/" + url.PathEscape(key.version)
		if key.group != "" {
			path = "/apis/" + url.PathEscape(key.group) + "/" + url.PathEscape(key.version)
		}
		list, err := client.Get(ctx, path, nil)
		if err != nil && !kubeapi.Status(err).NotFound() {
			return Type{}, err
		}
		resources = list.Get("resources")
		d.resources[key.apiVersion()] = resources
	}
	found, err := r.describeServed(ctx, client, key, resources.Items())
	if err == nil {
		d.kinds[key] = found
	}
	return found, err
}

func (r *Resolver) describeServed(ctx context.Context, client *kubeapi.Client, key typeKey, resources []value.Value) (Type, error) {
	for _, kind := range key.kinds() {
		i := slices.IndexFunc(resources, func(r value.Value) bool {
			return r.Get("kind").Text() == kind && !strings.Contains(r.Get("name").Text(), "/")
		})
		if i < 0 {
			continue
		}
		plural := resources[i].Get("name").Text()
		// An aggregated API has no CRD, and not everyone may read one.
		definition := address.Address{APIVersion: key.apiVersion(), Plural: plural}.DefinitionAddress()
		crd, err := client.Get(ctx, definition.Path(), nil)
		if err == nil {
			if found := r.newDefinition(crd).schemaOf(key); found.Kube != nil {
				return found, nil
			}
		} else if kubeapi.Status(err).Code == 0 {
			return Type{}, err
		}
		hasStatus := slices.ContainsFunc(resources, func(r value.Value) bool { return r.Get("name").Text() == plural+"/status" })
		found := r.freeForm(key, schema.Kube{Kind: kind, Plural: plural, Namespaced: resources[i].Get("namespaced").Bool()}, hasStatus)
		found.Aggregated = kubeapi.Status(err).Missing(definition.Name) && !quirks.BuiltinGroup(key.group)
		return found, nil
	}
	return Type{}, nil
}
