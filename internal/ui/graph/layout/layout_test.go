package layout

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

type shape struct {
	parents []int
	edges   []Edge
}

// flat returns n boxes at the top, each after those that needs gives.
func flat(n int, needs func(i int) []int) shape {
	s := shape{parents: slices.Repeat([]int{None}, n)}
	for i := range n {
		for _, need := range needs(i) {
			if need >= 0 && need < i {
				s.edges = append(s.edges, Edge{need, i})
			}
		}
	}
	s.edges = distinct(s.edges, func(e Edge) Edge { return e })
	return s
}

// apps has 20 hubs, then chains of 5 that each use their own choice of them.
func apps(i int) []int {
	switch app := i / 5; {
	case i < 20:
		return nil
	case i%5 == 0:
		return []int{app % 20, (app + 1 + app/20) % 20, (app + 7) % 20, (app + 13) % 20}
	}
	return []int{i - 1}
}

// tangle has random groups, and random edges among the other boxes.
func tangle(seed uint64, groups, n, edges int) shape {
	random := rand.New(rand.NewPCG(seed, 0))
	var s shape
	for i := range groups + n {
		s.parents = append(s.parents, random.IntN(min(i, groups)+1)-1)
	}
	for range edges {
		a, b := groups+random.IntN(n), groups+random.IntN(n)
		s.edges = append(s.edges, Edge{min(a, b), max(a, b)})
	}
	s.edges = distinct(s.edges, func(e Edge) Edge { return e })
	return s
}

func (s shape) arrange() *Drawing { return Arrange(s.parents, s.edges, 200, 46) }

func (r Rect) holds(o Rect) bool {
	const slack = 0.01
	return r.X-slack <= o.X && r.Y-slack <= o.Y && o.X+o.W <= r.X+r.W+slack && o.Y+o.H <= r.Y+r.H+slack
}

func (r Rect) overlaps(o Rect) bool {
	return r.X < o.X+o.W && o.X < r.X+r.W && r.Y < o.Y+o.H && o.Y < r.Y+r.H
}

// check holds that each box is drawn once, inside its group and clear of its siblings.
func (s shape) check(t *testing.T, d *Drawing) {
	t.Helper()
	rects, siblings := map[int]Rect{None: {0, 0, d.W, d.H}}, map[int][]Rect{}
	for _, box := range d.Boxes {
		parent := s.parents[box.Index]
		if !rects[parent].holds(box.Rect) || slices.ContainsFunc(siblings[parent], box.overlaps) {
			t.Fatalf("box %v is outside %v, or on a sibling", box, rects[parent])
		}
		rects[box.Index], siblings[parent] = box.Rect, append(siblings[parent], box.Rect)
	}
	if len(d.Boxes) != len(s.parents) || len(rects) != len(s.parents)+1 {
		t.Fatalf("%d of %d boxes are drawn", len(d.Boxes), len(s.parents))
	}
}

func TestFiveHundredBoxesFitAScreen(t *testing.T) {
	for name, tc := range map[string]struct {
		shape
		routes, fans int
	}{
		"unconnected":     {flat(500, func(int) []int { return nil }), 0, 0},
		"a hub":           {flat(500, func(int) []int { return []int{0} }), 1, 1},
		"two hubs":        {flat(500, func(int) []int { return []int{0, 1} }), 3, 1},
		"a hub of chains": {flat(501, func(i int) []int { return []int{(i - 1) * (1 - i%2)} }), 251, 1},
		"shared hubs":     {flat(500, apps), 96*4 + 20, 1},
		"one chain":       {flat(500, func(i int) []int { return []int{i - 1} }), 499, 0},
		"50 layers of 10": {flat(500, func(i int) []int { return []int{i - 10, i/10*10 - 10 + (i+1)%10} }), 980, 0},
	} {
		t.Run(name, func(t *testing.T) {
			d := tc.arrange()
			tc.check(t, d)
			if len(d.Routes) != tc.routes || len(d.Fans) != tc.fans || d.Omitted != 0 {
				t.Errorf("%d routes, %d fans, %d omitted; want %d, %d, 0", len(d.Routes), len(d.Fans), d.Omitted, tc.routes, tc.fans)
			}
			if d.W > 6000 || d.H > 6000 {
				t.Errorf("the drawing is %.0f by %.0f", d.W, d.H)
			}
		})
	}
}

func TestASmallGraphHasAnArrowForEachEdge(t *testing.T) {
	for seed := range uint64(30) {
		s := tangle(seed, int(seed%5), 14, 12)
		d := s.arrange()
		s.check(t, d)
		if len(d.Routes) != len(s.edges) || slices.ContainsFunc(d.Routes, func(r Route) bool { return !slices.Contains(s.edges, r.Edge) }) {
			t.Errorf("seed %d: routes %v for edges %v", seed, d.Routes, s.edges)
		}
	}
}

func TestTheSameGraphGivesTheSameDrawing(t *testing.T) {
	for seed := range uint64(5) {
		s := tangle(seed, 12, 120, 100)
		d := s.arrange()
		if s.check(t, d); !reflect.DeepEqual(d, s.arrange()) {
			t.Errorf("seed %d: two drawings differ", seed)
		}
	}
}

func TestAHugeTangleKeepsItsBoxesAndCountsTheArrowsLeftOut(t *testing.T) {
	s := tangle(1, 0, 10_000, 30_000)
	d := s.arrange()
	if s.check(t, d); d.Omitted == 0 || d.Omitted+len(d.Routes) != len(s.edges) {
		t.Errorf("%d routes and %d omitted, for %d edges", len(d.Routes), d.Omitted, len(s.edges))
	}
}
