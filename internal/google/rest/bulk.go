package rest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// readsPerPage is how many reads a page of a list must stand to save.
const readsPerPage = 8

// batch is the stored objects of one collection, by relative name.
type batch struct {
	kind    *model.Kind
	at      model.Address
	indexes map[string][]int
}

// ReadAll returns, in order, what Read would for each object. A list only saves reads:
// whatever it does not show, for any reason, is read by name.
func (c *Plain) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	batches := slices.Collect(maps.Values(c.batches(stored)))
	c.run.Each(len(batches), func(n int) {
		b := batches[n]
		for name, live := range c.listed(ctx, b) {
			for _, i := range b.indexes[name] {
				at, _ := b.kind.Names.AddressOf(stored[i].Object) // batches has found it
				results[i].Object = c.comparer(ctx, b.kind, at).Observer().Refreshed(stored[i].Object, live)
			}
		}
	})
	c.run.Each(len(stored), func(i int) {
		if results[i].Object == nil {
			results[i].Object, results[i].Err = c.Read(ctx, stored[i])
		}
	})
	return results
}

func (c *Plain) batches(stored []provider.Stored) map[string]*batch {
	batches := map[string]*batch{}
	for i, s := range stored {
		k, at, err := c.locate(s.URN.Type(), s.Object)
		if err == nil {
			c.addToBatch(batches, s.URN.Type(), k, at, i)
		}
	}
	return batches
}

// addToBatch notes an object's index in the batch of its collection, if a list shows the whole of it.
func (c *Plain) addToBatch(batches map[string]*batch, token string, k *model.Kind, at model.Address, index int) {
	if c.offline || !k.Rules.ListsWhole || k.Rules.Qualifiers != nil {
		return
	}
	name := k.Names.Relative(at)
	key := token + " " + name[:strings.LastIndexByte(name, '/')+1]
	if batches[key] == nil {
		batches[key] = &batch{k, at, map[string][]int{}}
	}
	batches[key].indexes[name] = append(batches[key].indexes[name], index)
}

// LookupListed is as in provider.BulkFinder. It passes over a request with no id.
func (c *Plain) LookupListed(ctx context.Context, requests []provider.LookupRequest) []*provider.Object {
	byCollection, addresses := map[string]*batch{}, make([]model.Address, len(requests))
	for i, req := range requests {
		k, err := c.kind(req.URN.Type())
		if err != nil || req.ID == "" {
			continue
		}
		if addresses[i], err = k.Names.AddressFrom(req.ID, nil, c.settings); err == nil {
			c.addToBatch(byCollection, req.URN.Type(), k, addresses[i], i)
		}
	}
	objects, batches := make([]*provider.Object, len(requests)), slices.Collect(maps.Values(byCollection))
	c.run.Each(len(batches), func(n int) {
		b := batches[n]
		for name, live := range c.listed(ctx, b) {
			for _, i := range b.indexes[name] {
				objects[i] = c.comparer(ctx, b.kind, addresses[i]).Observer().Imported(live, nil, c.settings["project"])
			}
		}
	})
	return objects
}

// listed returns what a list shows of a batch. It stops once another page would cost more than it could save.
func (c *Plain) listed(ctx context.Context, b *batch) map[string]value.Object {
	req, holder, err := b.kind.Requests.ListRequest(b.at, nil)
	found := map[string]value.Object{}
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	for pages := 1; err == nil && pages*readsPerPage <= len(b.indexes); pages++ {
		if len(b.indexes)-len(found) < readsPerPage {
			break
		}
		var page value.Value
		page, err = c.client.Do(ctx, req)
		for _, item := range page.Get(holder).Items() {
			at, ok := b.kind.Names.AddressInReply(item, b.at)
			if ok && b.indexes[b.kind.Names.Relative(at)] != nil && !model.IsGone(b.kind.Rules, item) {
				found[b.kind.Names.Relative(at)] = item.Fields()
			}
		}
		if page.Get("nextPageToken").IsZero() {
			break
		}
		req.Query.Set("pageToken", page.Get("nextPageToken").Text())
	}
	return found
}
