package google

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	readsPerPage  = 8 // a page of a list must stand to save this many reads
	parallelReads = 64
)

// batch is the stored objects of one collection, by relative name.
type batch struct {
	*kind
	at      address
	indexes map[string][]int
}

// ReadAll implements provider.BulkReader. A list only saves reads: whatever it
// does not show, for any reason, is read by name.
func (c *cloud) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	var lists, reads errgroup.Group
	lists.SetLimit(parallelReads)
	reads.SetLimit(parallelReads)
	for _, b := range c.batches(stored) {
		lists.Go(func() error {
			for name, live := range c.listed(ctx, b) {
				for _, i := range b.indexes[name] {
					at, _ := b.addressOf(stored[i].Object) // batches has found it
					results[i].Object = c.refreshed(ctx, b.kind, at, stored[i].Object, live)
				}
			}
			return nil
		})
	}
	_ = lists.Wait() // no task fails
	for i := range stored {
		if results[i].Object == nil {
			reads.Go(func() error {
				results[i].Object, results[i].Err = c.Read(ctx, stored[i])
				return nil
			})
		}
	}
	_ = reads.Wait()
	return results
}

func (c *cloud) batches(stored []provider.Stored) map[string]*batch {
	batches := map[string]*batch{}
	for i, s := range stored {
		k, at, err := c.locate(s.URN.Type(), s.Object)
		if c.offline || err != nil || !k.rules.ListsWhole || k.rules.Qualifiers != nil {
			continue
		}
		name := k.relative(at)
		key := s.URN.Type() + " " + name[:strings.LastIndexByte(name, '/')+1]
		if batches[key] == nil {
			batches[key] = &batch{k, at, map[string][]int{}}
		}
		batches[key].indexes[name] = append(batches[key].indexes[name], i)
	}
	return batches
}

// listed returns what a list shows of a batch. It stops once another page would cost more than it could save.
func (c *cloud) listed(ctx context.Context, b *batch) map[string]value.Object {
	req, holder, err := b.listRequest(b.at, nil)
	found := map[string]value.Object{}
	ctx = httplog.Show(ctx, httplog.Nothing) // other objects may hold secrets
	for pages := 1; err == nil && len(b.indexes)-len(found) >= readsPerPage && pages*readsPerPage <= len(b.indexes); pages++ {
		var page value.Value
		page, err = c.client.Do(ctx, req)
		for _, item := range page.Get(holder).Items() {
			if at, ok := b.addressInReply(item, b.at); ok && b.indexes[b.relative(at)] != nil && !b.gone(item) {
				found[b.relative(at)] = item.Fields()
			}
		}
		if page.Get("nextPageToken").IsZero() {
			break
		}
		req.Query.Set("pageToken", page.Get("nextPageToken").Text())
	}
	return found
}

// listRequest returns the call that lists an object's collection, and the field of its reply that holds the objects.
func (k *kind) listRequest(at address, inputs value.Object) (req transport.Request, holder string, err error) {
	m := k.api.Methods[k.rest.List]
	if m == nil {
		return req, "", errNoList
	}
	i := slices.IndexFunc(k.fields(m.Response), func(f schema.Field) bool { return f.Type.Kind == schema.List && f.Type.Elem.Ref == k.object })
	if req, err = k.request(m, at, inputs); i < 0 || err != nil {
		return req, "", errNoList
	}
	req.Reads = true
	return req, k.fields(m.Response)[i].Name, nil
}
