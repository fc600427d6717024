package kubernetes

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// discovery remembers what one cluster has said of the kinds that have no schema.
type discovery struct {
	mu        sync.Mutex // held while asking, so that each question is asked once
	resources map[string]value.Value
	kinds     map[kindKey]kindSchema
}

// discover asks about one group and version, and for the kind's CRD. It remembers
// that a kind is absent too, since a CRD of this run is found before it is asked.
func (p *Provider) discover(ctx context.Context, client *kubeapi.Client, key kindKey) (kindSchema, error) {
	d := &p.discovery
	d.mu.Lock()
	defer d.mu.Unlock()
	if found, asked := d.kinds[key]; asked {
		return found, nil
	}
	if d.kinds == nil {
		d.kinds, d.resources = map[kindKey]kindSchema{}, map[string]value.Value{}
	}
	resources, asked := d.resources[key.apiVersion()]
	if !asked {
		path := "/api/" + url.PathEscape(key.version)
		if key.group != "" {
			path = "/apis/" + url.PathEscape(key.group) + "/" + url.PathEscape(key.version)
		}
		list, err := client.Get(ctx, path, nil)
		if err != nil && !kubeapi.Status(err).NotFound() {
			return kindSchema{}, err
		}
		resources = list.Get("resources")
		d.resources[key.apiVersion()] = resources
	}
	found, err := p.describeServed(ctx, client, key, resources.Items())
	if err == nil {
		d.kinds[key] = found
	}
	return found, err
}

func (p *Provider) describeServed(ctx context.Context, client *kubeapi.Client, key kindKey, resources []value.Value) (kindSchema, error) {
	for _, kind := range key.kinds() {
		i := slices.IndexFunc(resources, func(r value.Value) bool {
			return r.Get("kind").Text() == kind && !strings.Contains(r.Get("name").Text(), "/")
		})
		if i < 0 {
			continue
		}
		plural := resources[i].Get("name").Text()
		// An aggregated API has no CRD, and not everyone may read one.
		definition := address{apiVersion: key.apiVersion(), plural: plural}.definitionAddress()
		crd, err := client.Get(ctx, definition.path(), nil)
		if err == nil {
			if found := p.newDefinition(crd).schemaOf(key); found.kube != nil {
				return found, nil
			}
		} else if kubeapi.Status(err).Code == 0 {
			return kindSchema{}, err
		}
		hasStatus := slices.ContainsFunc(resources, func(r value.Value) bool { return r.Get("name").Text() == plural+"/status" })
		found := p.freeForm(key, schema.Kube{Kind: kind, Plural: plural, Namespaced: resources[i].Get("namespaced").Bool()}, hasStatus)
		found.aggregated = kubeapi.Status(err).Missing(definition.name) && !builtinGroup(key.group)
		return found, nil
	}
	return kindSchema{}, nil
}
