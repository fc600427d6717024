package graph

import (
	_ "embed"
	"fmt"
	"math"
	"strings"

	"github.com/purlin-iac/purlin/internal/ui/graph/layout"
)

//go:embed assets/picture.css
var pictureCSS string

// Sizes in pixels. Labels are in a font of fixed width, so that they can be fitted without it.
const (
	nameCell, smallCell = 7.9, 6.7
	cardHeight          = 46
	textLeft, textRight = 34, 10
	margin              = 20
)

// picture is a graph with its layout.
type picture struct {
	*Graph
	*layout.Drawing
	strings.Builder
}

func (g *Graph) draw() *picture {
	const narrowest, widest = 150, 300
	parents, cardWidth := make([]int, len(g.nodes)), float64(narrowest)
	for i, n := range g.nodes {
		parents[i] = layout.None
		if n.parent != nil {
			parents[i] = n.parent.index
		}
		text := max(float64(width(n.name()))*nameCell+n.verbWidth(), float64(width(n.typeName()))*smallCell)
		cardWidth = max(cardWidth, min(widest, math.Ceil(textLeft+text+textRight+1)))
	}
	return &picture{Graph: g, Drawing: layout.Arrange(parents, g.edges(), cardWidth, cardHeight)}
}

func (n *node) verbWidth() float64 {
	if n.verb() == "" {
		return 0
	}
	return float64(len(n.verb())+1) * smallCell
}

func (p *picture) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// SVG returns the picture alone, under its title and legend. It has no script, and brings its
// own background, so it is legible on any page.
func (g *Graph) SVG() string {
	const titleCell, top = 9.1, 82
	p, title := g.draw(), shorten(oneLine(g.Title), mostLabel)
	var legend strings.Builder
	x := float64(margin)
	for _, c := range g.legend() {
		fmt.Fprintf(&legend, `<text class="%s count" x="%.0f" y="58">%s %s</text>`, c.class, x, c.sign, c.text)
		x += float64(len(c.text)+5) * nameCell
	}
	note := p.note()
	w := max(p.W, x-margin, float64(width(title))*titleCell, float64(len(note))*smallCell) + 2*margin
	h := top + p.H + 2*margin + 4
	p.printf(`<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="%.0f" height="%.0f" `+
		`viewBox="0 0 %.0[1]f %.0[2]f">`+"\n", w, h)
	p.printf("<title>%s</title>\n<style>\n%s</style>\n", escape(title), pictureStyle())
	p.printf(`<rect class="paper" x=".5" y=".5" width="%.0f" height="%.0f" rx="8"/>`+"\n", w-1, h-1)
	p.printf(`<text class="title" x="%d" y="34">%s</text>`+"\n%s\n", margin, escape(title), legend.String())
	p.printf(`<text class="small" x="%d" y="%.0f">%s</text>`+"\n", margin, h-14, note)
	p.printf(`<g transform="translate(%d %d)">`+"\n", margin, top)
	p.content()
	p.printf("</g>\n</svg>\n")
	return p.String()
}

// note says how to read the picture, and what it lacks.
func (p *picture) note() string {
	switch {
	case len(p.nodes) == 0 && len(p.tally) > 0:
		return "No resource changes."
	case len(p.nodes) == 0:
		return "There are no resources."
	case p.Omitted > 0:
		return fmt.Sprintf("Arrows too tangled to draw: %d. In the HTML page a click on a resource shows all of its own.", p.Omitted)
	case len(p.Routes) > 0:
		return "An arrow points to what depends on its start."
	}
	return ""
}

// pictureStyle adds to the style sheet the colors of each look, which an element in it takes as currentColor.
func pictureStyle() string {
	var light, dark strings.Builder
	const rule = ".%s { color: %s; } .%[1]s > .card { fill: %[3]s; }\n"
	for l := range unmanaged + 1 {
		s := l.style()
		fmt.Fprintf(&light, rule, s.class, s.line, s.fill)
		fmt.Fprintf(&dark, rule, s.class, s.darkLine, s.darkFill)
		if s.dashed {
			fmt.Fprintf(&light, ".%s > .card { stroke-dasharray: 5 3; }\n", s.class)
		}
	}
	// A checkout may have changed the line ends, and a browser hashes a style with plain ones.
	return strings.ReplaceAll(pictureCSS, "\r", "") + light.String() + "@media (prefers-color-scheme: dark) {\n" + dark.String() + "}\n"
}

// content writes frames, then arrows, then cards, so that each lies over the last.
func (p *picture) content() {
	p.printf(`<defs><marker id="head" viewBox="0 0 8 8" refX="7.5" refY="4" markerWidth="8" markerHeight="8" ` +
		`markerUnits="userSpaceOnUse" orient="auto">` +
		`<path class="head" d="M0 .5L8 4L0 7.5z"/></marker></defs>` + "\n")
	for _, fan := range p.Fans {
		p.printf(`<g transform="translate(%.0f %.0f)"><rect class="fan" width="%.0f" height="%.0f" rx="10"/>`, fan.X, fan.Y, fan.W, fan.H)
		caption := fmt.Sprint("arrows here apply to all ", fan.Parts)
		if fan.Mixed {
			caption = "arrows here apply to some"
		}
		p.printf(`<text class="small" x="14" y="19">%s</text></g>`+"\n", caption)
	}
	for _, box := range p.Boxes {
		if n := p.nodes[box.Index]; len(n.children) > 0 {
			p.frame(n, box.Rect)
		}
	}
	for _, route := range p.Routes {
		p.printf(`<path class="edge" data-ends="%d %d" d="%s" marker-end="url(#head)"/>`+"\n", route.From, route.To, curve(route.Points))
	}
	for _, box := range p.Boxes {
		if n := p.nodes[box.Index]; len(n.children) == 0 {
			p.card(n, box.Rect)
		}
	}
}

func (p *picture) open(n *node, class string, at layout.Rect) {
	p.printf(`<g id="n%d" class="%s" transform="translate(%.0f %.0f)"><title>%s</title>`,
		n.index, class, at.X, at.Y, escape(strings.TrimSpace(n.typeName()+" "+n.name())))
}

func (p *picture) frame(n *node, at layout.Rect) {
	const inset = 14
	room := at.W - 2*inset
	name := shorten(n.name(), int(room/nameCell))
	p.open(n, "group", at)
	p.printf(`<rect class="frame" width="%.0f" height="%.0f" rx="10"/><text class="name" x="%d" y="19">%s`, at.W, at.H, inset, escape(name))
	if left := int((room-float64(width(name))*nameCell)/smallCell) - 1; left >= 8 {
		p.printf(`<tspan class="small"> %s</tspan>`, escape(shorten(n.typeName(), left)))
	}
	p.printf("</text></g>\n")
}

func (p *picture) card(n *node, at layout.Rect) {
	s, room := n.look.style(), at.W-textLeft-textRight
	p.open(n, "node "+s.class, at)
	p.printf(`<rect class="card" width="%.0f" height="%.0f" rx="7"/><text class="sign" x="17" y="29">%s</text>`, at.W, at.H, s.sign)
	p.printf(`<text class="name" x="%d" y="20">%s</text>`, textLeft, escape(shorten(n.name(), int((room-n.verbWidth())/nameCell))))
	p.printf(`<text class="small" x="%d" y="36">%s</text>`, textLeft, escape(shorten(n.typeName(), int(room/smallCell))))
	if n.verb() != "" {
		p.printf(`<text class="verb" x="%.0f" y="20">%s</text>`, at.W-textRight, escape(n.verb()))
	}
	p.printf("</g>\n")
}

// curve joins points by a line that is level at each of them.
func curve(points []layout.Point) string {
	var b strings.Builder
	fmt.Fprintf(&b, "M%.0f %.0f", points[0].X, points[0].Y)
	for i, to := range points[1:] {
		if from := points[i]; math.Round(from.Y) != math.Round(to.Y) {
			fmt.Fprintf(&b, "C%.0f %.0f %.0[1]f %.0[3]f %.0f %.0[3]f", (from.X+to.X)/2, from.Y, to.Y, to.X)
		} else {
			fmt.Fprintf(&b, "H%.0f", to.X)
		}
	}
	return b.String()
}
