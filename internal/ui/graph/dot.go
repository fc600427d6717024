package graph

import (
	"fmt"
	"strings"
)

// DOT returns the graph for Graphviz, with a cluster for each component.
func (g *Graph) DOT() string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph purlin {\n  graph [label=%s, labelloc=t, rankdir=LR, compound=true, fontname=Helvetica];\n",
		dotString(oneLine(g.Title)))
	b.WriteString("  node [shape=box, fontname=Helvetica, fontsize=11];\n  edge [color=\"#6e7781\"];\n")
	dotNodes(&b, g.top(), "  ")
	for _, e := range g.edges() {
		from, to := g.nodes[e.From], g.nodes[e.To]
		fmt.Fprintf(&b, "  n%d -> n%d", from.firstLeaf().index, to.firstLeaf().index)
		if len(from.children) > 0 {
			fmt.Fprintf(&b, " [ltail=cluster_%d]", from.index)
		}
		if len(to.children) > 0 {
			fmt.Fprintf(&b, " [lhead=cluster_%d]", to.index)
		}
		b.WriteString(";\n")
	}
	b.WriteString("}\n")
	return b.String()
}

// firstLeaf stands for a cluster at the end of an edge, as DOT joins only nodes.
func (n *node) firstLeaf() *node {
	for len(n.children) > 0 {
		n = n.children[0]
	}
	return n
}

func dotNodes(b *strings.Builder, nodes []*node, indent string) {
	for _, n := range nodes {
		label, s := dotString(n.label()...), n.look.style()
		if len(n.children) > 0 {
			fmt.Fprintf(b, "%ssubgraph cluster_%d {\n%[1]s  graph [label=%[3]s, style=rounded, color=%q, fontsize=11];\n", indent, n.index,
				label, s.line)
			dotNodes(b, n.children, indent+"  ")
			b.WriteString(indent + "}\n")
			continue
		}
		outline := "rounded,filled"
		if s.dashed {
			outline += ",dashed"
		}
		fmt.Fprintf(b, "%sn%d [label=%s, style=%q, color=%q, fillcolor=%q];\n", indent, n.index, label, outline, s.line, s.fill)
	}
}

// dotString quotes lines. Graphviz gives a meaning to entities too.
func dotString(lines ...string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(strings.Join(lines, "\n")) + `"`
}
