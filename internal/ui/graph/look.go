package graph

import (
	"cmp"
	"fmt"
)

// look is how a node is drawn. The riskiest comes first.
type look int

const (
	replaced look = iota
	deleted
	updated
	created
	recorded // only state changes: a move, an import or an option
	troubled // in state, and in need of attention
	unchanged
	skipped
	stored    // in state, and sound
	unmanaged // a component, a provider, or an object that is only read
)

// style tells a look from the others by a sign and a word, as well as by color.
type style struct {
	class, sign, word string
	// tally words a count of such nodes.
	tally string
	// line and fill are the colors on a light page.
	line, fill string
	// darkLine and darkFill are those on a dark one.
	darkLine, darkFill string
	dashed             bool
}

func (l look) style() style {
	return [...]style{
		replaced:  {"replace", "±", "replace", "to replace", "#8250df", "#f5edff", "#c297ff", "#2c2147", false},
		deleted:   {"delete", "−", "delete", "to delete", "#cf222e", "#ffebe9", "#ff8182", "#3d1a1f", true},
		updated:   {"update", "~", "update", "to update", "#946200", "#fff6d6", "#e3b341", "#362b12", false},
		created:   {"create", "+", "create", "to create", "#1a7f37", "#e2f9e7", "#56d364", "#12301d", false},
		recorded:  {"record", "»", "in state", "in state only", "#0969da", "#e1f2ff", "#79c0ff", "#132b47", false},
		troubled:  {"trouble", "!", "", "to look at", "#bc4c00", "#fff1e5", "#ffa657", "#3a2411", true},
		unchanged: {"same", "=", "", "unchanged", "#6e7781", "#ffffff", "#9198a1", "#151b23", false},
		skipped:   {"skip", "/", "skipped", "skipped", "#6e7781", "#f6f8fa", "#9198a1", "#0d1117", true},
		stored:    {"stored", "•", "", "managed", "#3b6ea8", "#ffffff", "#7fb0e8", "#151b23", false},
		unmanaged: {"other", "◇", "", "", "#6e7781", "#f6f8fa", "#9198a1", "#0d1117", true},
	}[l]
}

func (l look) changes() bool { return l <= recorded }

// verb returns what happens to n, or what it is if not a resource. It is often empty.
func (n *node) verb() string { return cmp.Or(n.word, n.look.style().word) }

// count is one entry of the legend.
type count struct {
	style
	text string
}

func (g *Graph) legend() (counts []count) {
	for _, l := range []look{stored, troubled, created, updated, replaced, deleted, recorded, unchanged, skipped} {
		if s := l.style(); g.tally[l] > 0 {
			counts = append(counts, count{s, fmt.Sprint(g.tally[l], " ", s.tally)})
		}
	}
	return counts
}
