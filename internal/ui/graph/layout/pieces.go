package layout

// piece is some boxes of one group, with the edges among them and all that they hold.
type piece struct {
	boxes []int
	edges []Edge
	// holder gives, for the end of an edge, the box of the group that is or holds it.
	holder map[int]int
}

func (p *piece) lift(e Edge) Edge { return Edge{p.holder[e.From], p.holder[e.To]} }

// links returns the edges as they join the piece's own boxes.
func (p *piece) links() []Edge { return distinct(p.edges, p.lift) }

// distinct converts edges, and drops the loops and repeats that this makes.
func distinct(edges []Edge, convert func(Edge) Edge) (kept []Edge) {
	seen := map[Edge]bool{}
	for _, e := range edges {
		e = convert(e)
		if e.From != e.To && !seen[e] {
			seen[e] = true
			kept = append(kept, e)
		}
	}
	return kept
}

// split divides all the boxes of one group into connected pieces.
func (a *arranger) split(boxes []int, edges []Edge) []*piece {
	whole := &piece{boxes: boxes, edges: edges, holder: map[int]int{}}
	for _, e := range edges {
		for _, end := range []int{e.From, e.To} {
			box := end
			for a.parents[box] != a.parents[boxes[0]] {
				box = a.parents[box]
			}
			whole.holder[end] = box
		}
	}
	pieces, _ := whole.without(nil)
	return pieces
}

// without returns the connected pieces that are left when some boxes are taken out,
// and the piece of each remaining box.
func (p *piece) without(out map[int]bool) ([]*piece, map[int]*piece) {
	neighbors := map[int][]int{}
	for _, e := range p.links() {
		neighbors[e.From] = append(neighbors[e.From], e.To)
		neighbors[e.To] = append(neighbors[e.To], e.From)
	}
	var pieces []*piece
	pieceOf := make(map[int]*piece, len(p.boxes))
	var spread func(int, *piece)
	spread = func(box int, to *piece) {
		if pieceOf[box] == nil && !out[box] {
			pieceOf[box] = to
			for _, next := range neighbors[box] {
				spread(next, to)
			}
		}
	}
	for _, box := range p.boxes {
		if out[box] {
			continue
		}
		if pieceOf[box] == nil {
			pieces = append(pieces, &piece{holder: p.holder})
			spread(box, pieces[len(pieces)-1])
		}
		pieceOf[box].boxes = append(pieceOf[box].boxes, box)
	}
	for _, e := range p.edges {
		if ends := p.lift(e); !out[ends.From] && !out[ends.To] {
			pieceOf[ends.From].edges = append(pieceOf[ends.From].edges, e)
		}
	}
	return pieces, pieceOf
}
