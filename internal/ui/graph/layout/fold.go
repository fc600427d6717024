package layout

import (
	"cmp"
	"math"
	"slices"
)

// fold lays a diagram out. One that is too deep for a screen is cut into bands of layers,
// which run right and left by turns.
func (a *arranger) fold(g diagram) *Drawing {
	layers := g.layers()
	depth := g.bandDepth(slices.Max(layers) + 1)
	bands := make([]diagram, slices.Max(layers)/depth+1)
	place := make([]int, len(g.parts))
	for i, p := range g.parts {
		band := &bands[layers[i]/depth]
		place[i], band.parts = len(band.parts), append(band.parts, p)
	}
	var turns []Edge
	omitted := 0
	for _, e := range g.links {
		switch from, to := layers[e.From], layers[e.To]; {
		case from/depth == to/depth:
			bands[to/depth].links = append(bands[to/depth].links, Edge{place[e.From], place[e.To]})
		case to == from+1 && g.parts[e.From].box != None && g.parts[e.To].box != None:
			turns = append(turns, e)
		default:
			omitted++
		}
	}
	d := a.stack(bands)
	d.Omitted += omitted
	rects := map[int]Rect{}
	for _, box := range d.Boxes {
		rects[box.Index] = box.Rect
	}
	for _, e := range turns {
		ends, x := g.ends(e), d.W
		if layers[e.From]/depth%2 == 1 {
			x = 0
		}
		start, end := rects[ends.From].side(x), rects[ends.To].side(x)
		d.Routes = append(d.Routes, Route{ends, []Point{start, {X: x, Y: start.Y}, {X: x, Y: end.Y}, end}})
	}
	return d
}

// bandDepth returns how many layers go in one band.
func (g diagram) bandDepth(layers int) int {
	const fewest = 12
	var height, width float64
	for _, p := range g.parts {
		height, width = height+p.drawing.H+gap, width+p.drawing.W+layerGap
	}
	layerWidth := width / float64(len(g.parts))
	depth := max(fewest, int(math.Sqrt(aspect*(height+float64(layers*gap))/layerWidth)))
	if 2*depth > layers {
		return layers
	}
	return depth
}

// stack sets bands one below the other, with room at the sides for the turns.
func (a *arranger) stack(bands []diagram) *Drawing {
	drawings := make([]*Drawing, len(bands))
	var width float64
	for i, band := range bands {
		if len(band.parts) == 0 {
			drawings[i] = &Drawing{}
			continue
		}
		drawings[i] = a.route(band, i%2 == 1)
		if drawings[i] == nil {
			drawings[i] = band.unrouted()
		}
		width = max(width, drawings[i].W)
	}
	if len(bands) == 1 {
		return drawings[0]
	}
	const margin = layerGap / 2
	all := &Drawing{W: width + 2*margin}
	var y float64
	for i, d := range drawings {
		all.add(d, margin+float64(i%2)*(width-d.W), y)
		y = all.H + 2*gap
	}
	return all
}

// unrouted sets the parts in rows, each after those that it depends on, with no arrows.
func (g diagram) unrouted() *Drawing {
	layers, order := g.layers(), make([]int, len(g.parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(layers[a], layers[b]) })
	drawings := make([]*Drawing, len(order))
	for i, p := range order {
		drawings[i] = g.parts[p].drawing
	}
	d := rows(drawings)
	d.Omitted += len(g.links)
	return d
}
