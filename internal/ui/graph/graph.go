// Package graph draws a stack or a plan, as a page, an SVG, DOT or Mermaid. In every
// format secrets are masked and users' text stays text, and the same stack gives the
// same bytes. It does no I/O; package layout decides where things go.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/ui/graph/layout"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Graph is the resources to draw, and what each depends on.
type Graph struct {
	// Title names the stack.
	Title string
	// warnings concern a plan as a whole.
	warnings []string
	// tally counts the resources of each look, with those that Changes has left out.
	tally map[look]int
	nodes []*node
}

type node struct {
	urn  urn.URN
	kind goal.Kind
	look look
	// word says what happens to it, where that is more exact than its look's.
	word string
	// detail is what a click shows.
	detail string
	// parent is a component, once the graph is made.
	parent *node
	needs  []*node

	index    int
	children []*node
}

// newGraph puts nodes in an order that does not depend on the timing of a run.
func newGraph(title string, nodes []*node) *Graph {
	slices.SortStableFunc(nodes, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.urn.Type(), b.urn.Type()), compareNames(a.urn.Name(), b.urn.Name()), cmp.Compare(a.urn, b.urn))
	})
	g := &Graph{Title: title, nodes: nodes, tally: map[look]int{}}
	for i, n := range nodes {
		n.index, n.children = i, nil
		g.tally[n.look]++
		if n.parent != nil && n.parent.kind != goal.Component {
			n.needs = append(n.needs, n.parent) // only a component is drawn as a frame
		}
	}
	for _, n := range nodes {
		for n.parent != nil && n.parent.kind != goal.Component {
			n.parent = n.parent.parent
		}
		if n.parent != nil {
			n.parent.children = append(n.parent.children, n)
		}
	}
	for _, n := range nodes {
		n.needs = slices.DeleteFunc(n.needs, func(need *node) bool { return need == nil || need.holds(n) || n.holds(need) })
		slices.SortFunc(n.needs, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
		n.needs = slices.Compact(n.needs)
	}
	return g
}

// compareNames puts web-2 before web-10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// holds reports whether other is n or inside it.
func (n *node) holds(other *node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other != nil
}

// Changes returns what a plan changes, with the direct neighbors and the components of that.
func (g *Graph) Changes() *Graph {
	copies := map[*node]*node{}
	keep := func(n *node) {
		for ; n != nil && copies[n] == nil; n = n.parent {
			copies[n] = new(*n)
		}
	}
	for _, n := range g.nodes {
		if n.look.changes() {
			keep(n)
		}
		for _, need := range n.needs {
			if n.look.changes() || need.look.changes() {
				keep(n)
				keep(need)
			}
		}
	}
	var kept []*node
	for _, n := range g.nodes {
		if c := copies[n]; c != nil {
			c.parent, c.needs, kept = copies[n.parent], lookUp(copies, n.needs), append(kept, c)
		}
	}
	part := newGraph(g.Title, kept)
	part.warnings, part.tally = g.warnings, g.tally
	return part
}

func lookUp[K comparable](nodes map[K]*node, keys []K) []*node {
	found := make([]*node, len(keys))
	for i, key := range keys {
		found[i] = nodes[key]
	}
	return found
}

// top returns the nodes that are in no component.
func (g *Graph) top() []*node {
	return slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.parent != nil })
}

// edges point from a resource to those that depend on it, which is the order of creation.
func (g *Graph) edges() (edges []layout.Edge) {
	for _, n := range g.nodes {
		for _, need := range n.needs {
			edges = append(edges, layout.Edge{From: need.index, To: n.index})
		}
	}
	return edges
}
