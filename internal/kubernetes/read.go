package kubernetes

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	listFrom = 4   // objects in one collection that make listing it worth while
	pageSize = 500 // objects in one reply
)

// Read implements provider.Provider. While the cluster is unknown it returns what is stored.
func (p *Provider) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	if p.loader.cluster.Unknown() {
		return &stored.Object, nil
	}
	r, conn, err := p.loader.open(ctx, stored.URN, stored.Object)
	if err != nil {
		return nil, err
	}
	one := reading{stored: stored.Object, res: r, client: conn.Client}
	one.fetch(ctx)
	return p.finish(&one)
}

// ReadAll implements provider.BulkReader. It lists each collection that holds several of the objects.
func (p *Provider) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	if p.loader.cluster.Unknown() {
		for i, one := range stored {
			results[i].Object = &one.Object
		}
		return results
	}
	readings := make([]*reading, len(stored))
	p.run.Do(func() { // opening may connect, or ask about a kind
		for i, one := range stored {
			r, conn, err := p.loader.open(ctx, one.URN, one.Object)
			readings[i] = &reading{stored: one.Object, res: r, client: conn.Client, err: err}
		}
	})
	lists := worthListing(readings)
	p.run.Each(len(lists), func(i int) { findInList(ctx, lists[i]) })

	// An object that a list lacks is read by itself: a cache or a proxy may have left it out.
	unlisted := slices.DeleteFunc(slices.Clone(readings), func(r *reading) bool { return r.err != nil || !r.live.IsNull() })
	p.run.Each(len(unlisted), func(i int) { unlisted[i].fetch(ctx) })
	for i, one := range readings {
		results[i].Object, results[i].Err = p.finish(one)
	}
	return results
}

// reading is the read of one stored object.
type reading struct {
	stored provider.Object
	res    *resource.Resource
	client *kubeapi.Client
	live   value.Value
	err    error
}

// fetch asks once, since the engine asks again before it believes that an object is gone.
func (r *reading) fetch(ctx context.Context) {
	var err error
	if r.live, err = applier.Fetch(ctx, r.client, r.res.Addr); err != nil {
		r.err = fmt.Errorf("reading %s: %w", r.res.Addr, err)
	}
}

// expired reports whether a missing object is one that did its work, and had asked to be deleted afterwards.
// One that was not waited for counts as done, unless it was seen to fail.
func (r *reading) expired() bool {
	last := r.stored.Outputs.Value()
	if r.res.Patch || r.stored.Problem != "" || !r.res.Quirks.Expires(last) {
		return false
	}
	return !last.Get("spec", "suspend").Bool() && !r.res.Quirks.Readiness()(last).Failed
}

func (p *Provider) finish(r *reading) (*provider.Object, error) {
	if r.err == nil && r.live.IsNull() && r.expired() {
		kept := r.stored
		r.res.Expired = true
		kept.Private = r.res.Private()
		return &kept, nil
	}
	if r.err != nil || !meta.Is(r.live, r.res.UID) {
		return nil, r.err
	}
	refreshed := r.res.Refreshed(r.stored.Outputs, r.live)
	if r.stored.Problem != "" {
		refreshed.Problem = p.readiness(r.res)(r.live).Reason
	}
	return &refreshed, nil
}

// worthListing groups the readings by collection, and returns the large groups.
func worthListing(readings []*reading) (groups [][]*reading) {
	byCollection := map[string][]*reading{}
	for _, r := range readings {
		if r.err == nil {
			collection := r.res.Addr.Collection()
			byCollection[collection] = append(byCollection[collection], r)
		}
	}
	for _, group := range byCollection {
		if len(group) >= listFrom {
			groups = append(groups, group)
		}
	}
	return groups
}

// findInList lists the collection of the wanted objects, and gives each what it finds. It gives
// up on a collection that is mostly others' objects, or that the user may not list.
func findInList(ctx context.Context, wanted []*reading) {
	byName := make(map[string][]*reading, len(wanted)) // an object and its patches share a name
	for _, r := range wanted {
		byName[r.res.Addr.Name] = append(byName[r.res.Addr.Name], r)
	}
	client, addr := wanted[0].client, wanted[0].res.Addr
	request := kubeapi.Request{Method: http.MethodGet, Path: addr.Collection(), Query: url.Values{"limit": {strconv.Itoa(pageSize)}}}
	// A CRD may take a megabyte, and a cluster has hundreds. Only those that have changed are read whole.
	byVersion := wanted[0].res.Quirks.Defines
	if byVersion {
		request.Accept = kubeapi.OnlyMetadata
	}
	for range 1 + len(wanted)/25 {
		reply, err := client.Do(ctx, request)
		page := reply.Object
		if err != nil || page.Get("metadata").IsNull() {
			return
		}
		for _, item := range page.Get("items").Items() {
			for _, r := range byName[item.Get("metadata", "name").Text()] {
				if byVersion {
					r.live = r.res.Unchanged(r.stored.Outputs, item.Get("metadata"))
					continue
				}
				fields := item.Fields().Clone() // the items of a built-in kind's list do not state their type
				fields["apiVersion"], fields["kind"] = value.String(addr.APIVersion), value.String(addr.Kind)
				r.live = fields.Value()
			}
		}
		next := page.Get("metadata", "continue").Text()
		if next == "" {
			return
		}
		request.Query.Set("continue", next)
	}
}
