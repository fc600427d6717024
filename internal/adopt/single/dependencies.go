package single

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/state"
)

// connect gives a new record its dependencies, and returns it with the stored records that
// come to depend on it. So a destroy goes in order even before the program has the code.
func connect(imported *state.Record, stored *state.Snapshot) []*state.Record {
	others := slices.DeleteFunc(stored.Sorted(), func(r *state.Record) bool { return !r.Exists() || r.Doomed })
	put := []*state.Record{imported}
	stored.Records[imported.Key] = imported
	// What a provider vouches for comes first, since an edge that would close a cycle is left out.
	for _, refers := range []func(from, to *state.Record) bool{needs, mentions(imported, others)} {
		later := reach(imported.Key, lookupIn(stored.Dependents()))
		for _, other := range others {
			if !later[other.Key] && refers(imported, other) {
				imported.Dependencies = withKey(imported.Dependencies, other.Key)
			}
		}
		earlier := reach(imported.Key, func(key state.Key) []state.Key { return stored.Records[key].Edges() })
		for _, other := range others {
			if !earlier[other.Key] && stored.Records[other.Key] == other && refers(other, imported) {
				dependent := *other
				dependent.Dependencies = withKey(other.Dependencies, imported.Key)
				stored.Records[other.Key], put = &dependent, append(put, &dependent)
			}
		}
	}
	return put
}

func lookupIn(edges map[state.Key][]state.Key) func(state.Key) []state.Key {
	return func(key state.Key) []state.Key { return edges[key] }
}

func withKey(keys []state.Key, key state.Key) []state.Key {
	return slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(keys), key))))
}

// reach returns the keys that some edges lead to from a key.
func reach(from state.Key, edges func(state.Key) []state.Key) map[state.Key]bool {
	seen := map[state.Key]bool{}
	for queue := []state.Key{from}; len(queue) > 0; queue = queue[1:] {
		for _, key := range edges(queue[0]) {
			if !seen[key] {
				seen[key], queue = true, append(queue, key)
			}
		}
	}
	return seen
}

func needs(from, to *state.Record) bool {
	return slices.ContainsFunc(from.Object.Needs, func(need provider.Need) bool { return need.Identity == to.Object.Identity })
}

// mentions returns a test of whether one record's inputs have the link, email or name of another. One of the two is the imported.
func mentions(imported *state.Record, others []*state.Record) func(from, to *state.Record) bool {
	nodeOf := map[*state.Record]*compose.Node{}
	var nodes []*compose.Node
	for _, r := range append(slices.Clone(others), imported) {
		nodeOf[r] = &compose.Node{Token: r.URN.Type(), Inputs: r.Object.Inputs, Object: r.Object}
		nodes = append(nodes, nodeOf[r])
	}
	linker, referred := compose.NewLinker(nodes), map[[2]*compose.Node]bool{}
	for _, n := range nodes {
		linker.Link(n, goal.PackageOf(n.Token) != schema.Kubernetes) // a bare name there depends on the namespace
		for _, other := range n.Referred() {
			referred[[2]*compose.Node{n, other}] = true
		}
	}
	return func(from, to *state.Record) bool { return referred[[2]*compose.Node{nodeOf[from], nodeOf[to]}] }
}
