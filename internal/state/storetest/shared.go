package storetest

import (
	"context"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
)

// RunShared runs the suite on a kind of store that many projects share, and checks
// that it keeps them apart.
func RunShared(t *testing.T, fresh func(*testing.T) func(project string) (state.Store, error)) {
	in := func(open func(string) (state.Store, error), project string) Opener {
		return func() (state.Store, error) { return open(project) }
	}
	Run(t, func(t *testing.T) Opener { return in(fresh(t), "shop") })
	t.Run("several projects", func(t *testing.T) {
		open, s := fresh(t), suite{T: t}
		// Some pairs are alike when joined, and one project's name starts the others.
		places := []struct{ project, stack string }{{"shop", "x-dev"}, {"shop-x", "dev"}, {"shopx", "dev"}, {"shop-", "xdev"}}
		first := func(i int) state.Entry { return noted(First(Record(state.Key(i+1))), places[i].project) }
		stores := make([]state.Store, len(places))
		writers := make([]state.Writer, len(places))
		for i, place := range places {
			stores[i] = suite{t, in(open, place.project)}.open()
			s.expectStacks(stores[i], "[]")
			s.expectMissing(stores[i], place.stack)
			writers[i] = s.lock(stores[i], place.stack)
			s.must(writers[i].Append(s.Context(), first(i)))
		}
		projects, err := stores[0].(interface {
			Projects(context.Context) ([]string, error)
		}).Projects(s.Context())
		s.must(err)
		if want := []string{"shop", "shop-", "shop-x", "shopx"}; !slices.Equal(projects, want) {
			t.Errorf("the store has the projects %q, want %q", projects, want)
		}
		for i, place := range places {
			s.expectStacks(stores[i], "["+place.stack+"]")
			s.expect(stores[i], place.stack, first(i))
			s.must(writers[i].Drop(s.Context()))
		}
	})
}
