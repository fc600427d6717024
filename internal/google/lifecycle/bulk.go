package lifecycle

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/provider"
)

const parallelReads = 32

// ReadAll implements provider.BulkReader. Plain types are read together, by list where
// that pays, and the others one by one.
func (r *router) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	bulk, canList := r.host.Plain().(provider.BulkReader)
	var plain []provider.Stored
	var places []int
	var kinds []*kind
	var others errgroup.Group
	others.SetLimit(parallelReads)
	for i, s := range stored {
		p, k := r.route(s.URN)
		if _, isPlain := p.(provider.BulkReader); isPlain && canList {
			plain, places, kinds = append(plain, s), append(places, i), append(kinds, k)
			continue
		}
		others.Go(func() error {
			results[i].Object, results[i].Err = r.Read(ctx, s)
			return nil
		})
	}
	if len(plain) > 0 {
		for n, result := range bulk.ReadAll(ctx, plain) {
			kinds[n].needService(result.Object)
			results[places[n]] = result
		}
	}
	_ = others.Wait() // no task fails
	return results
}
