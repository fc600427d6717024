// Package layout places nested boxes, and the arrows between them, from left to right.
// The layered layout is dagro's. This package cuts a large graph into parts that dagro
// lays out quickly, and packs them into the shape of a screen. No two boxes overlap, the
// same input gives the same drawing, and the work is bounded. It knows nothing of resources.
package layout

import "github.com/d2lang/dagro"

// None stands for no box: the parent of one at the top, or the end of a route at a fan.
const None = -1

// Edge is an arrow between two boxes, by their indexes.
type Edge struct{ From, To int }

// Point is a position. Y grows downwards.
type Point = dagro.Point

// Rect is a rectangle, by its top left corner.
type Rect struct{ X, Y, W, H float64 }

// Box is where one box went.
type Box struct {
	Rect
	Index int
}

// Fan is a frame around many parts that hang on a few hubs, and share their arrows.
type Fan struct {
	Rect
	Parts int
	// Mixed is set if an arrow applies only to some of the parts.
	Mixed bool
}

// Route is the line of an arrow. In a large graph one route may stand for several
// edges, and then ends at the group or the fan that holds their ends.
type Route struct {
	Edge
	Points []Point
}

// Drawing is a finished layout, or a part of one.
type Drawing struct {
	W, H float64
	// Boxes has each group before what it holds.
	Boxes  []Box
	Fans   []Fan
	Routes []Route
	// Omitted counts the arrows that were too tangled to route.
	Omitted int
}

// The room inside a frame: around its content, and above that for a title.
const (
	padding = 14
	heading = 30
)

// Arrange lays out the boxes whose parents are given. A box with no children has the
// given size. No edge may join a box to itself or to a group that holds it.
func Arrange(parents []int, edges []Edge, width, height float64) *Drawing {
	a := &arranger{parents: parents, children: map[int][]int{}, width: width, height: height, effort: totalEffort}
	for box, parent := range parents {
		a.children[parent] = append(a.children[parent], box)
	}
	return pack(a.eachPiece(a.split(a.children[None], edges)))
}

type arranger struct {
	parents       []int
	children      map[int][]int
	width, height float64
	// effort is what may still be spent on routing.
	effort int
}

func (a *arranger) eachPiece(pieces []*piece) []*Drawing {
	drawings := make([]*Drawing, len(pieces))
	for i, p := range pieces {
		drawings[i] = a.connected(p)
	}
	return drawings
}

// connected lays out a piece that edges hold together.
func (a *arranger) connected(p *piece) *Drawing {
	if len(p.boxes) == 1 {
		return a.single(p.boxes[0], p.edges)
	}
	fans := p.fans()
	if len(fans) == 0 {
		if d := a.exact(p); d != nil {
			return d
		}
	}
	return a.fold(a.diagram(p, fans))
}

// single lays out one box, with the edges inside it.
func (a *arranger) single(box int, edges []Edge) *Drawing {
	if len(a.children[box]) == 0 {
		return &Drawing{W: a.width, H: a.height, Boxes: []Box{{Rect{0, 0, a.width, a.height}, box}}}
	}
	content := pack(a.eachPiece(a.split(a.children[box], edges)))
	d := frameFor(content)
	d.Boxes = []Box{{Rect{0, 0, d.W, d.H}, box}}
	d.add(content, padding, heading)
	return d
}

func (a *arranger) fan(f fan) *Drawing {
	content := pack(a.eachPiece(f.members))
	d := frameFor(content)
	d.Fans = []Fan{{Rect{0, 0, d.W, d.H}, len(f.members), f.mixed}}
	d.add(content, padding, heading)
	return d
}

// diagram makes a part of each fan and of each other box, and links the parts.
func (a *arranger) diagram(p *piece, fans []fan) diagram {
	var g diagram
	partOf := map[int]int{}
	for _, fan := range fans {
		for _, member := range fan.members {
			for _, box := range member.boxes {
				partOf[box] = len(g.parts)
			}
		}
		g.parts = append(g.parts, part{a.fan(fan), None, None})
	}
	inside := map[int][]Edge{}
	for _, e := range p.edges {
		if ends := p.lift(e); ends.From == ends.To {
			inside[ends.From] = append(inside[ends.From], e)
		}
	}
	for _, box := range p.boxes {
		if _, inFan := partOf[box]; !inFan {
			partOf[box] = len(g.parts)
			g.parts = append(g.parts, part{a.single(box, inside[box]), box, None})
		}
	}
	g.links = distinct(p.links(), func(e Edge) Edge { return Edge{partOf[e.From], partOf[e.To]} })
	return g
}

// exact lays out a small piece with its groups open, so that each arrow reaches its own
// box. It returns nil if the piece is not fit for that.
func (a *arranger) exact(p *piece) *Drawing {
	const mostBoxes = 40
	var g diagram
	partOf := map[int]int{}
	var open func(boxes []int, parent int)
	open = func(boxes []int, parent int) {
		for _, box := range boxes {
			partOf[box] = len(g.parts)
			g.parts = append(g.parts, part{nil, box, parent})
			if len(a.children[box]) == 0 {
				g.parts[partOf[box]].drawing = a.single(box, nil)
			}
			open(a.children[box], partOf[box])
		}
	}
	if open(p.boxes, None); len(g.parts) > mostBoxes {
		return nil
	}
	for _, e := range p.edges {
		if len(a.children[e.From])+len(a.children[e.To]) > 0 {
			return nil // dagro routes no arrow to an open group
		}
		g.links = append(g.links, Edge{partOf[e.From], partOf[e.To]})
	}
	return a.route(g, false)
}
