package state_test

import (
	"runtime"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func TestForgettingAChainGrowsInStepWithIt(t *testing.T) {
	// Records 1 to n stay, n+1 to 2n are the chain, and those above depend on it.
	for name, shape := range map[string]struct {
		base      func(link state.Key) state.Key
		users     func(n state.Key) state.Key
		inherited func(n state.Key) int
	}{
		"many depend on its end": {
			func(state.Key) state.Key { return 1 }, func(n state.Key) state.Key { return n }, func(state.Key) int { return 1 }},
		"each link has its own dependency": {
			func(link state.Key) state.Key { return link }, func(state.Key) state.Key { return 1 }, func(n state.Key) int { return int(n) }},
	} {
		allocated := func(n state.Key) uint64 {
			s := storetest.Snapshot(storetest.First())
			for key := state.Key(1); key <= 2*n+shape.users(n); key++ {
				s.Records[key] = storetest.Record(key)
				if key > n {
					s.Records[key].Dependencies = []state.Key{min(key-1, 2*n)}
				}
			}
			s.Records[n+1].Dependencies = nil
			var chain []state.Key
			for link := state.Key(1); link <= n; link++ {
				chain = append(chain, n+link)
				s.Records[n+link].Dependencies = append(s.Records[n+link].Dependencies, shape.base(link))
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			entry := s.Forget(chain...)
			runtime.ReadMemStats(&after)
			if len(entry.Put) != int(shape.users(n)) || len(entry.Put[0].Dependencies) != shape.inherited(n) {
				t.Fatalf("%s: %d records changed, and the first has %d edges", name, len(entry.Put), len(entry.Put[0].Dependencies))
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(300), allocated(3000); large > 20*small {
			t.Errorf("%s: ten times the chain takes %d bytes after %d", name, large, small)
		}
	}
}
