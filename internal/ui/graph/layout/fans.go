package layout

import (
	"fmt"
	"slices"
)

// fanSize is the number of neighbors from which one column of them gets too tall.
const fanSize = 8

// fan is pieces that only hubs tie to the rest.
type fan struct {
	members []*piece
	mixed   bool
}

// hubs returns the boxes with the most links, and the most that any has. Lesser hubs are
// found later, within the pieces that these leave.
func hubs(links []Edge) (found map[int]bool, most int) {
	degree := map[int]int{}
	for _, e := range links {
		degree[e.From]++
		degree[e.To]++
		most = max(most, degree[e.From], degree[e.To])
	}
	found = map[int]bool{}
	for box, n := range degree {
		if n >= max(fanSize, most/3) {
			found[box] = true
		}
	}
	return found, most
}

// fans gathers pieces that hang on the same hubs. If the others are still too many to set
// side by side, and the hubs are few, they make one mixed fan.
func (p *piece) fans() (fans []fan) {
	const mostLoose = 60
	links := p.links()
	isHub, most := hubs(links)
	var rest []*piece
	loose := 0
	for _, alike := range p.byTies(links, isHub) {
		if len(alike) >= fanSize {
			fans = append(fans, fan{alike, false})
			continue
		}
		for _, member := range alike {
			rest, loose = append(rest, member), loose+len(member.boxes)
		}
	}
	if loose > max(mostLoose, 5*len(isHub)) && most >= 2*fanSize {
		fans = append(fans, fan{rest, true})
	}
	return fans
}

// byTies takes the hubs out, and sorts the pieces that are left by the hubs before and after them.
func (p *piece) byTies(links []Edge, isHub map[int]bool) (sets [][]*piece) {
	pieces, pieceOf := p.without(isHub)
	before, after := map[*piece][]int{}, map[*piece][]int{}
	for _, e := range links {
		switch {
		case isHub[e.From] && !isHub[e.To]:
			before[pieceOf[e.To]] = append(before[pieceOf[e.To]], e.From)
		case isHub[e.To] && !isHub[e.From]:
			after[pieceOf[e.From]] = append(after[pieceOf[e.From]], e.To)
		}
	}
	unique := func(boxes []int) []int { return slices.Compact(slices.Sorted(slices.Values(boxes))) }
	setOf := map[string]int{}
	for _, member := range pieces {
		ties := fmt.Sprint(unique(before[member]), unique(after[member]))
		if _, known := setOf[ties]; !known {
			setOf[ties], sets = len(sets), append(sets, nil)
		}
		sets[setOf[ties]] = append(sets[setOf[ties]], member)
	}
	return sets
}
