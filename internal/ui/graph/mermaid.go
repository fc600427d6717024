package graph

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the graph as a flowchart, with a subgraph for each component.
func (g *Graph) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	mermaidNodes(&b, g.top(), "  ")
	for _, e := range g.edges() {
		fmt.Fprintf(&b, "  n%d --> n%d\n", e.From, e.To)
	}
	members := map[look][]string{}
	for _, n := range g.nodes {
		if len(n.children) == 0 {
			members[n.look] = append(members[n.look], fmt.Sprint("n", n.index))
		}
	}
	for l := range unmanaged + 1 {
		if len(members[l]) == 0 {
			continue
		}
		s, dashes := l.style(), ""
		if s.dashed {
			dashes = ",stroke-dasharray:5 3"
		}
		fmt.Fprintf(&b, "  classDef %s fill:%s,stroke:%s,color:#1f2328%s\n  class %s %[1]s\n", s.class, s.fill, s.line, dashes,
			strings.Join(members[l], ","))
	}
	return b.String()
}

func mermaidNodes(b *strings.Builder, nodes []*node, indent string) {
	for _, n := range nodes {
		if len(n.children) == 0 {
			fmt.Fprintf(b, "%sn%d(%s)\n", indent, n.index, mermaidString(n.label()))
			continue
		}
		fmt.Fprintf(b, "%ssubgraph n%d[%s]\n", indent, n.index, mermaidString(n.label()))
		mermaidNodes(b, n.children, indent+"  ")
		b.WriteString(indent + "end\n")
	}
}

// mermaidString quotes lines. Even within quotes Mermaid reads HTML, markdown, icons, math
// and directives, so all but the plainest characters are written by number.
func mermaidString(lines []string) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteString("<br>")
		}
		// "direction LR" is a statement wherever it stands, and $$ starts math even by number.
		line = strings.ReplaceAll(strings.ReplaceAll(line, "direction ", "direction\u00a0"), "$", "$\u2060")
		for at, r := range line {
			if unicode.IsLetter(r) && r != 'ﬂ' || unicode.IsDigit(r) || at > 0 && strings.ContainsRune(" -/", r) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
	}
	return `"` + b.String() + `"`
}
