package rest

import (
	"context"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// readsPerPage is how many reads a page of a list must stand to save.
const readsPerPage = 8

// A list may show none of ours for a page or two, and for one more with every so many objects. They then cost little time beside the reads.
const (
	barrenPages      = 2
	readsPerBarePage = 32
)

// batch is the stored objects of one collection, by relative name.
type batch struct {
	kind    *model.Kind
	list    transport.Request
	holder  string // the field of a page that has the objects
	at      model.Address
	indexes map[string][]int
}

// ReadAll returns, in order, what Read would for each object. A list only saves reads:
// whatever it does not show, for any reason, or shows as changed, is read by name.
func (c *Plain) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	batches := slices.Collect(maps.Values(c.batches(stored)))
	c.run.Each(len(batches), func(n int) {
		b := batches[n]
		for name, live := range c.listed(ctx, b) {
			for _, i := range b.indexes[name] {
				at, _ := b.kind.Names.AddressOf(stored[i].Object) // batches has found it
				if fresh := c.comparer(ctx, b.kind, at).Observer().Refreshed(stored[i].Object, live); agrees(fresh, stored[i].Object) {
					results[i].Object = fresh
				}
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

// agrees reports whether a list shows an object with no drift, and with every field that its last read had.
func agrees(listed *provider.Object, old provider.Object) bool {
	if !value.Equal(listed.Outputs["crc32c"], old.Outputs["crc32c"]) { // it has other content
		return false
	}
	return value.Equal(listed.Inputs.Value(), old.Inputs.Value()) && listed.Problem == old.Problem && hasFields(listed.Outputs, old.Outputs)
}

func hasFields(object, of value.Object) bool {
	for name, field := range of {
		if !field.IsZero() && (object[name].IsNull() || !hasFields(object[name].Fields(), field.Fields())) {
			return false
		}
	}
	return true
}

func (c *Plain) batches(stored []provider.Stored) map[string]*batch {
	batches := map[string]*batch{}
	for i, s := range stored {
		k, at, err := c.locate(s.URN.Type(), s.Object)
		if err == nil {
			c.addToBatch(batches, s.URN.Type(), k, at, s.Object.Inputs["project"], i)
		}
	}
	return batches
}

// addToBatch notes an object's index in the batch of its collection, if a list shows the whole of it.
// The project is for a type whose names have none, such as a bucket.
func (c *Plain) addToBatch(batches map[string]*batch, token string, k *model.Kind, at model.Address, project value.Value, index int) {
	if c.offline || !k.Rules.ListsWhole || k.Rules.Qualifiers != nil {
		return
	}
	if project.IsNull() {
		project = c.settings["project"]
	}
	list, holder, err := k.Requests.ListRequest(at, value.Object{"project": project})
	if err != nil {
		return
	}
	for _, param := range k.API.Methods[k.REST.List].Query {
		narrows := slices.Contains(slices.Collect(maps.Values(at)), list.Query.Get(param.Name)) // as a record set's name and type do
		if narrows && !param.Flags.Has(schema.Required) {
			list.Query.Del(param.Name)
		}
	}
	name, key := k.Names.Relative(at), token+" "+list.URL+"?"+list.Query.Encode()
	if batches[key] == nil {
		batches[key] = &batch{kind: k, list: list, holder: holder, at: at, indexes: map[string][]int{}}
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
			c.addToBatch(byCollection, req.URN.Type(), k, addresses[i], value.Value{}, i)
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

// worthAPage reports whether a list stands to gain by another page, given how many of the wanted objects its pages have shown.
func worthAPage(wanted, found, pages int) bool {
	if wanted-found < readsPerPage || (pages+1)*readsPerPage > wanted {
		return false
	}
	return pages < found/readsPerPage+barrenPages+wanted/readsPerBarePage
}

// listed returns what a list shows of a batch. It stops once another page would cost more than it could save.
func (c *Plain) listed(ctx context.Context, b *batch) map[string]value.Object {
	found := map[string]value.Object{}
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	for pages := 0; worthAPage(len(b.indexes), len(found), pages); pages++ {
		page, _ := c.client.Do(ctx, b.list) // after a failure there is no next page
		for _, item := range page.Get(b.holder).Items() {
			at, ok := b.kind.Names.ListedAs(item, b.at)
			if ok && b.indexes[b.kind.Names.Relative(at)] != nil && !model.IsGone(b.kind.Rules, item) {
				found[b.kind.Names.Relative(at)] = item.Fields()
			}
		}
		if page.Get("nextPageToken").IsZero() {
			break
		}
		b.list.Query.Set("pageToken", page.Get("nextPageToken").Text())
	}
	return found
}
