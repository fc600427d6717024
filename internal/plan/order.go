package plan

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/urn"
)

// Order gives a fixed order to steps that arrived in none: by URN, with what each
// waits for before it.
func Order(steps map[urn.URN]*Step) []urn.URN {
	order, placed := make([]urn.URN, 0, len(steps)), make(map[urn.URN]bool, len(steps))
	var place func(urn.URN)
	place = func(u urn.URN) {
		if placed[u] {
			return
		}
		placed[u] = true
		for _, earlier := range slices.Sorted(slices.Values(steps[u].Waits())) {
			place(earlier)
		}
		order = append(order, u)
	}
	for _, u := range slices.Sorted(maps.Keys(steps)) {
		place(u)
	}
	return order
}

// Idle returns the steps that make no call, keep their record, and come after no step that does otherwise.
func Idle(steps map[urn.URN]*Step) map[urn.URN]bool {
	idle := make(map[urn.URN]bool, len(steps))
	var busy func(urn.URN) bool
	busy = func(u urn.URN) bool {
		if _, known := idle[u]; !known {
			step := steps[u]
			idle[u] = step.Action == Same && step.Key != 0 && !slices.ContainsFunc(step.predecessors(), busy)
		}
		return !idle[u]
	}
	for u := range steps {
		busy(u)
	}
	return idle
}
