package compose

import (
	"maps"
	"slices"
)

// strength says how sure it is that one node must come after another. A cycle is broken at its weakest edge.
type strength int

const (
	byText      strength = iota // an input has the other's name or link
	byNeed                      // its provider says that it refers to the other
	byKnowledge                 // its source says so, or it cannot exist without the other
	byStructure                 // the other is its parent or provider
)

// vertex is a node that is being put in order.
type vertex struct {
	*Node
	index int
	// waits holds those to come first that are not yet placed, and waiting those that come later.
	waits   map[*vertex]strength
	waiting []*vertex
	placed  bool
}

// lane holds the progress of one file.
type lane struct {
	ready []*vertex // a stack, so that what uses a resource follows it closely
	// blocked counts the edges from its vertices to those of other files that are not yet placed.
	blocked int
}

type sorter struct {
	vertices []*vertex
	lanes    map[string]*lane
	files    []*lane // in the order of their first nodes
	result   []*Node
	// firstOpen is the index before which all is placed.
	firstOpen int
}

// order returns the nodes, each after those that it needs, and with those of one file together as far as that allows.
func order(nodes []*Node) []*Node {
	s := &sorter{vertices: connect(nodes), lanes: map[string]*lane{}}
	for _, v := range s.vertices {
		if s.lanes[v.File] == nil {
			s.lanes[v.File] = new(lane)
			s.files = append(s.files, s.lanes[v.File])
		}
		for other := range v.waits {
			other.waiting = append(other.waiting, v)
			if other.File != v.File {
				s.lanes[v.File].blocked++
			}
		}
	}
	for _, v := range slices.Backward(s.vertices) {
		s.offer(v)
	}
	for len(s.result) < len(nodes) {
		if next := s.nextLane(); next != nil {
			s.drain(next)
		} else {
			s.breakCycle()
		}
	}
	return s.result
}

func connect(nodes []*Node) []*vertex {
	vertices, of, byIdentity := make([]*vertex, len(nodes)), make(map[*Node]*vertex, len(nodes)), map[string]*Node{}
	for i, n := range nodes {
		vertices[i] = &vertex{Node: n, index: i, waits: map[*vertex]strength{}}
		of[n], byIdentity[n.Object.Identity] = vertices[i], n
	}
	delete(byIdentity, "")
	for _, v := range vertices {
		if v.Earlier {
			continue
		}
		wait := func(n *Node, s strength) {
			if other := of[n]; other != nil && other != v {
				v.waits[other] = max(v.waits[other], s)
			}
		}
		wait(v.Parent, byStructure)
		wait(v.Provider, byStructure)
		for _, n := range v.After {
			wait(n, byKnowledge)
		}
		for _, need := range v.Object.Needs {
			wait(byIdentity[need.Identity], byNeed)
			if need.Bound {
				wait(byIdentity[need.Identity], byKnowledge)
			}
		}
		for _, n := range v.Referred() {
			wait(n, byText)
		}
	}
	return vertices
}

func (s *sorter) offer(v *vertex) {
	if len(v.waits) == 0 {
		s.lanes[v.File].ready = append(s.lanes[v.File].ready, v)
	}
}

// nextLane prefers a file that can be written to its end.
func (s *sorter) nextLane() (next *lane) {
	for _, l := range s.files {
		switch {
		case len(l.ready) == 0:
		case l.blocked == 0:
			return l
		case next == nil:
			next = l
		}
	}
	return next
}

func (s *sorter) drain(l *lane) {
	for len(l.ready) > 0 {
		v := l.ready[len(l.ready)-1]
		l.ready, v.placed, s.result = l.ready[:len(l.ready)-1], true, append(s.result, v.Node)
		for _, later := range slices.Backward(v.waiting) {
			s.release(later, v)
		}
	}
}

// release takes an edge out, if it is still there.
func (s *sorter) release(later, earlier *vertex) {
	if _, ok := later.waits[earlier]; !ok {
		return
	}
	delete(later.waits, earlier)
	if later.File != earlier.File {
		s.lanes[later.File].blocked--
	}
	s.offer(later)
}

// breakCycle is for when every vertex waits. It follows edges until it has gone round, and takes out the weakest on the way round.
func (s *sorter) breakCycle() {
	for s.vertices[s.firstOpen].placed {
		s.firstOpen++
	}
	next := map[*vertex]*vertex{}
	start := s.vertices[s.firstOpen]
	for next[start] == nil {
		next[start] = slices.MinFunc(slices.Collect(maps.Keys(start.waits)), func(a, b *vertex) int { return a.index - b.index })
		start = next[start]
	}
	weakest := start
	for v := next[start]; v != start; v = next[v] {
		if v.waits[next[v]] < weakest.waits[next[weakest]] {
			weakest = v
		}
	}
	s.release(weakest, next[weakest])
}
