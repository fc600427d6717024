package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	gap = 14
	// aspect is the ratio of width to height to aim for.
	aspect = 1.5
)

// add puts another drawing into d, which grows to hold it.
func (d *Drawing) add(other *Drawing, x, y float64) {
	moved := func(r Rect) Rect { return Rect{r.X + x, r.Y + y, r.W, r.H} }
	for _, box := range other.Boxes {
		d.Boxes = append(d.Boxes, Box{moved(box.Rect), box.Index})
	}
	for _, fan := range other.Fans {
		d.Fans = append(d.Fans, Fan{moved(fan.Rect), fan.Parts, fan.Mixed})
	}
	for _, route := range other.Routes {
		points := make([]Point, len(route.Points))
		for i, p := range route.Points {
			points[i] = Point{X: p.X + x, Y: p.Y + y}
		}
		d.Routes = append(d.Routes, Route{route.Edge, points})
	}
	d.W, d.H = max(d.W, x+other.W), max(d.H, y+other.H)
	d.Omitted += other.Omitted
}

func frameFor(content *Drawing) *Drawing {
	return &Drawing{W: content.W + 2*padding, H: content.H + heading + padding}
}

// pack sets unrelated drawings in rows, the largest first.
func pack(drawings []*Drawing) *Drawing {
	slices.SortStableFunc(drawings, func(a, b *Drawing) int { return cmp.Or(cmp.Compare(b.H, a.H), cmp.Compare(b.W, a.W)) })
	return rows(drawings)
}

// rows sets drawings in rows, in their order.
func rows(drawings []*Drawing) *Drawing {
	if len(drawings) == 1 {
		return drawings[0]
	}
	var area, width float64
	for _, d := range drawings {
		area, width = area+(d.W+gap)*(d.H+gap), max(width, d.W)
	}
	width = max(width, math.Sqrt(area*aspect))
	all := &Drawing{}
	var x, y float64
	for i, d := range drawings {
		space, startsGrid := float64(gap), false
		if i > 0 && len(drawings[i-1].Boxes) > 1 {
			space *= 3 // so that it does not look like a part of its neighbor
			startsGrid = len(d.Boxes) == 1 && drawings[i-1].H > 2*d.H && len(drawings)-i >= fanSize
		}
		switch {
		case i == 0:
		case startsGrid || x+space+d.W > width:
			x, y = 0, all.H+space
		default:
			x += space
		}
		all.add(d, x, y)
		x += d.W
	}
	return all
}
