package sdk

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// origins is the set of resources that a value came from. A set refers to the sets that it was
// joined from: in a chain where each value adds one resource to the last, copying would be
// quadratic. TestAllocationGrowsLinearly and BenchmarkGraphs in package program hold it to that.
type origins struct {
	positions []int
	joined    []*origins
	walk      int // the last walk that came by
}

// small is the size up to which a set is cheaper to copy than to refer to.
const small = 16

func (l *loop) originsOf(n *node) *origins {
	var joined []*origins
	for _, arg := range n.args {
		for _, h := range arg.holes {
			if l.isForeign(h.Output) {
				continue
			}
			t := l.tasks[h.node]
			if r := h.node.resource; r != nil && t.origins == nil {
				t.origins = &origins{positions: []int{r.position}}
			}
			if t.origins != nil {
				joined = append(joined, t.origins)
			}
		}
	}
	joined = slices.Compact(joined)
	switch len(joined) {
	case 0:
		return nil
	case 1:
		return joined[0]
	}
	set := &origins{joined: joined}
	if !slices.ContainsFunc(joined, func(part *origins) bool { return part.joined != nil || len(part.positions) > small }) {
		l.flatten(set)
	}
	return set
}

// flatten returns a set's members, and keeps them so that no later walk goes below it.
func (l *loop) flatten(set *origins) []int {
	if set.joined == nil {
		return set.positions
	}
	l.walks++
	for stack := slices.Clone(set.joined); len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next.walk != l.walks {
			next.walk = l.walks
			set.positions = append(set.positions, next.positions...)
			stack = append(stack, next.joined...)
		}
	}
	slices.Sort(set.positions)
	set.positions, set.joined = slices.Compact(set.positions), nil
	return set.positions
}

// dependencies returns the positions of r's direct dependencies, in order.
func (l *loop) dependencies(r *Resource) []int {
	var positions []int
	if set := l.originsOf(&r.node); set != nil {
		if len(set.joined) <= small {
			for _, part := range set.joined { // these, unlike set, may serve other resources too
				l.flatten(part)
			}
		}
		positions = slices.Clone(l.flatten(set))
	}
	for _, other := range r.dependsOn {
		if other.kind != wire.Component {
			positions = append(positions, other.position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}
