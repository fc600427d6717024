package survey

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
)

// places knows the members of the collections that a name passes through and that are no types: locations, mostly.
type places struct {
	caller *caller
	lists  memo[[]string] // by URL
}

// members returns the ids in a collection. They are guessed unless the API itself has listed them.
func (p *places) members(ctx context.Context, n *node, collection string) (ids []string, guessed bool) {
	if known := n.rules.Places.Known[collection]; known != nil && collection != "regions" {
		return known, true
	}
	if !resname.IsScope(collection) {
		return nil, true
	}
	if own := p.ofAPI(ctx, n, collection); len(own) > 0 {
		if collection == "locations" && !slices.Contains(own, "global") {
			return append([]string{"global"}, own...), true // some leave it out of their list
		}
		return own, false
	}
	regions := slices.Concat(quirks.UsualPlaces("regions"), p.ofCompute(ctx, "regions"))
	if collection != "zones" {
		ids = slices.Concat(regions, quirks.UsualPlaces("multiRegions"))
	}
	if collection == "zones" || n.rules.Places.Zonal {
		ids = append(ids, p.ofCompute(ctx, "zones")...)
		for _, region := range regions {
			ids = append(ids, region+"-a", region+"-b", region+"-c", region+"-d", region+"-f")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), true
}

func (p *places) ofAPI(ctx context.Context, n *node, collection string) []string {
	for _, key := range []string{"projects." + collection + ".list", collection + ".list"} {
		if m := n.api.Methods[key]; m != nil && strings.Count(m.Flat(), "{") == 1 {
			return p.list(ctx, n.service(), n.api.RootURL+n.api.ServicePath+placeholder.ReplaceAllLiteralString(m.Flat(), p.caller.project.id))
		}
	}
	return nil
}

func (p *places) ofCompute(ctx context.Context, collection string) []string {
	return p.list(ctx, "compute", "https://compute.googleapis.com/compute/v1/projects/"+p.caller.project.id+"/"+collection)
}

// list returns nothing if the call fails, and the places are then guessed.
func (p *places) list(ctx context.Context, service, address string) []string {
	ids, _ := p.lists.get(address, func() (ids []string, err error) {
		pages, err := p.caller.pages(ctx, service, transport.Request{Verb: http.MethodGet, URL: address})
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			for _, item := range slices.Concat(page.Get("locations").Items(), page.Get("items").Items()) {
				ids = append(ids, path.Base(item.Get("name").Text()))
			}
		}
		return ids, nil
	})
	return ids
}
