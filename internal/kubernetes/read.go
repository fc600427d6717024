package kubernetes

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	listFrom      = 4   // objects in one collection that make listing it worth while
	pageSize      = 500 // objects in one reply
	parallelReads = 32
)

// Read implements provider.Provider.
func (p *Provider) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	result := p.ReadAll(ctx, []provider.Stored{stored})[0]
	return result.Object, result.Err
}

// ReadAll implements provider.BulkReader. While the cluster is unknown it returns
// what is stored.
func (p *Provider) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results, subjects := make([]provider.ReadResult, len(stored)), make([]*subject, len(stored))
	collections := map[string][]*subject{}
	for i, one := range stored {
		if p.offline() {
			results[i].Object = &one.Object
		} else if subjects[i], results[i].Err = p.open(ctx, one.URN, one.Object); subjects[i] != nil {
			collection := subjects[i].addr.collection()
			collections[collection] = append(collections[collection], subjects[i])
		}
	}
	listings := listAll(ctx, collections)

	var reads errgroup.Group
	reads.SetLimit(parallelReads)
	for i, s := range subjects {
		if s == nil {
			continue
		}
		l := listings[s.addr.collection()]
		read := func() error {
			live, err := l.get(ctx, s)
			if err != nil {
				results[i].Err = fmt.Errorf("reading %s: %w", s.addr, err)
			} else if s.is(live) {
				results[i].Object = s.refreshed(stored[i].Object, live)
			}
			return nil
		}
		if !l.found[s.addr.name].IsNull() { // there is nothing to wait for, and a goroutine would cost more than the work
			_ = read()
		} else {
			reads.Go(read)
		}
	}
	_ = reads.Wait() // each error is in its result
	return results
}

// listing is what listing one collection found of the objects wanted from it.
type listing struct{ found map[string]value.Value }

func listAll(ctx context.Context, collections map[string][]*subject) map[string]*listing {
	listings := make(map[string]*listing, len(collections))
	var lists errgroup.Group
	lists.SetLimit(parallelReads)
	for collection, wanted := range collections {
		l := &listing{}
		if listings[collection] = l; len(wanted) >= listFrom {
			lists.Go(func() error { l.fill(ctx, wanted); return nil })
		}
	}
	_ = lists.Wait() // after a failure the objects are read one by one
	return listings
}

// fill gives up on a collection that is mostly others' objects, or that the user
// may not list.
func (l *listing) fill(ctx context.Context, wanted []*subject) {
	l.found = make(map[string]value.Value, len(wanted))
	for _, s := range wanted {
		l.found[s.addr.name] = value.Value{}
	}
	first, query := wanted[0], url.Values{"limit": {strconv.Itoa(pageSize)}}
	for pages := 1 + len(wanted)/25; pages > 0; pages-- {
		page, err := first.client.Get(ctx, first.addr.collection(), query)
		if err != nil || page.Get("metadata").IsNull() {
			return
		}
		for _, item := range page.Get("items").Items() {
			name := item.Get("metadata", "name").Text()
			if _, ours := l.found[name]; ours {
				fields := item.Fields().Clone() // the items of a built-in kind's list do not state their type
				fields["apiVersion"], fields["kind"] = value.String(first.addr.apiVersion), value.String(first.addr.kind)
				l.found[name] = fields.Value()
			}
		}
		if query.Set("continue", page.Get("metadata", "continue").Text()); query.Get("continue") == "" {
			return
		}
	}
}

// get reads an object that the list lacks: a cache or a proxy may have left it out.
func (l *listing) get(ctx context.Context, s *subject) (value.Value, error) {
	if live := l.found[s.addr.name]; !live.IsNull() {
		return live, nil
	}
	return fetch(ctx, s.client, s.addr) // the engine asks twice
}

// refreshed returns a stored object brought up to date with the live one.
func (s *subject) refreshed(stored provider.Object, live value.Value) *provider.Object {
	outputs := s.outputs(live)
	d := drift{subject: s, fresh: comparisonOf(s, outputs.Value(), live), stored: stored}
	s.inputs = d.rewritten()
	d.noteReturns(outputs.Value())
	s.uid, s.changedBy = uidOf(live), d.changedBy
	object := s.declared()
	object.Outputs = outputs
	if stored.Problem != "" {
		object.Problem = s.readiness()(live).Reason
	}
	return &object
}
