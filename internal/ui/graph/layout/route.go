package layout

import (
	"math"
	"slices"
	"strconv"

	"github.com/d2lang/dagro"
)

// diagram is what dagro lays out. Its links join parts by their indexes.
type diagram struct {
	parts []part
	links []Edge
}

type part struct {
	// drawing is nil for an open group, which gets its size from its members.
	drawing *Drawing
	box     int
	parent  int
}

const (
	layerGap = 56
	// totalEffort lets dagro run for some seconds. It is counted and not timed, so that a
	// busy machine draws the same picture.
	totalEffort = 40_000
	// reserve is the share of it that is kept for diagrams of at most smallEffort.
	reserve, smallEffort = 20_000, 200
)

// layers gives each part the length of the longest path to it. Groups can depend on each
// other both ways; such a cycle is cut where it is met.
func (g diagram) layers() []int {
	before := make([][]int, len(g.parts))
	for _, e := range g.links {
		before[e.To] = append(before[e.To], e.From)
	}
	layers, seen := make([]int, len(g.parts)), make([]bool, len(g.parts))
	var visit func(int) int
	visit = func(i int) int {
		if !seen[i] {
			seen[i] = true
			layer := 0
			for _, earlier := range before[i] {
				layer = max(layer, visit(earlier)+1)
			}
			layers[i] = layer
		}
		return layers[i]
	}
	for i := range g.parts {
		visit(i)
	}
	return layers
}

// effort estimates dagro's work, which grows faster than the layers that links cross.
func (g diagram) effort() int {
	const linearUpTo = 150
	layers, size := g.layers(), len(g.parts)
	for _, e := range g.links {
		size += max(1, layers[e.To]-layers[e.From])
	}
	return size + size*size/linearUpTo
}

// route lays a diagram out with dagro, or returns nil if that would cost too much or fails.
func (a *arranger) route(g diagram, leftwards bool) *Drawing {
	effort := g.effort()
	if effort > a.effort || effort > smallEffort && effort > a.effort-reserve {
		return nil
	}
	a.effort -= effort
	solved := g.forDagro(leftwards)
	if solved == nil || dagro.Layout(solved) != nil {
		return nil
	}
	size := solved.Graph()
	d := &Drawing{W: attribute[float64](size, "width"), H: attribute[float64](size, "height")}
	rects := make([]Rect, len(g.parts))
	for i, p := range g.parts {
		node := solved.Node(strconv.Itoa(i))
		w, h := attribute[float64](node, "width"), attribute[float64](node, "height")
		rects[i] = Rect{attribute[float64](node, "x") - w/2, attribute[float64](node, "y") - h/2, w, h}
		if p.drawing == nil {
			d.Boxes = append(d.Boxes, Box{rects[i], p.box})
		} else {
			d.add(p.drawing, rects[i].X, rects[i].Y)
		}
	}
	for _, e := range g.links {
		points := attribute[[]Point](solved.EdgeByArgs(strconv.Itoa(e.From), strconv.Itoa(e.To)), "points")
		d.Routes = append(d.Routes, Route{g.ends(e), sideways(rects[e.From], points, rects[e.To])})
	}
	return d
}

func (g diagram) ends(link Edge) Edge { return Edge{g.parts[link.From].box, g.parts[link.To].box} }

func (g diagram) forDagro(leftwards bool) *dagro.Graph {
	settings := dagro.Attrs{"rankdir": "LR", "nodesep": gap, "edgesep": gap / 2, "ranksep": layerGap}
	if leftwards {
		settings["rankdir"] = "RL"
	}
	if slices.ContainsFunc(g.parts, func(p part) bool { return p.drawing == nil }) {
		// The mean of these two is the room that dagro leaves for an open group's title.
		settings["nodesep"], settings["edgesep"] = heading-4, heading
	}
	out := dagro.NewGraph(dagro.GraphOptions{Compound: true}).SetGraph(settings)
	for i, p := range g.parts {
		size := dagro.Attrs{}
		if p.drawing != nil {
			size["width"], size["height"] = p.drawing.W, p.drawing.H
		}
		out.SetNode(strconv.Itoa(i), size)
		if p.parent != None && out.SetParent(strconv.Itoa(i), strconv.Itoa(p.parent)) != nil {
			return nil
		}
	}
	for _, e := range g.links {
		out.SetEdge(strconv.Itoa(e.From), strconv.Itoa(e.To), dagro.Attrs{})
	}
	return out
}

func attribute[T any](label any, name string) T {
	attrs, _ := label.(dagro.Attrs)
	found, _ := attrs[name].(T)
	return found
}

// sideways makes a route start and end at the middle of a side. Dagro aims at centers,
// which has steep arrows cut through the boxes above and below.
func sideways(from Rect, points []Point, to Rect) []Point {
	bends := points[1 : len(points)-1]
	start, end := from.side(bends[0].X), to.side(bends[len(bends)-1].X)
	if math.Abs(end.X-start.X) <= 3*layerGap { // no box fits between, so no bend is needed
		return []Point{start, end}
	}
	return slices.Concat([]Point{start}, bends, []Point{end})
}

// side returns the middle of the side that faces x.
func (r Rect) side(x float64) Point {
	if x < r.X+r.W/2 {
		return Point{X: r.X, Y: r.Y + r.H/2}
	}
	return Point{X: r.X + r.W, Y: r.Y + r.H/2}
}
