package gcs

import (
	"fmt"
	"slices"
)

const (
	// fanout links of one level merge into one of the next, up to topLevel. So an entry
	// is written topLevel+1 times at most before a base takes it in.
	fanout   = 16
	topLevel = 3
	// smallestTail keeps a small stack from writing a base with every append.
	smallestTail = 16 << 10
)

// chain is the links that make up a state, from its base to the head.
type chain []*link

// chainOf splits a stack's objects, in ascending order, into its chain and the rest.
func chainOf(links []*link) (c chain, rest []*link, err error) {
	if len(links) == 0 {
		return nil, nil, nil
	}
	want := links[len(links)-1].Slot
	for _, l := range slices.Backward(links) {
		if l.Slot == want {
			c, want = append(c, l), l.Parent
		} else {
			rest = append(rest, l)
		}
	}
	if want != 0 {
		return nil, nil, missing(want)
	}
	slices.Reverse(c)
	return c, rest, nil
}

// missing is the slot of an object that the chain needs and the bucket lacks.
type missing int64

func (m missing) Error() string { return fmt.Sprintf("object %s is missing", slotName(int64(m))) }

// head returns the last link. An empty log ends in a release at slot zero.
func (c chain) head() *link {
	if len(c) == 0 {
		return &link{header: header{Released: true}}
	}
	return c[len(c)-1]
}

// merged returns the net change of the links, or nil if there is none.
func (c chain) merged() *change {
	sum := newChange()
	for _, l := range c {
		if l.change != nil {
			sum.add(l.change)
		}
	}
	if sum.Count == 0 {
		return nil
	}
	return sum
}

// compaction decides how many links the next one leaves in place, and its level. A new
// base is due only when the tail has outgrown the old one, so the tail pays for it.
func (c chain) compaction() (keep, level int) {
	tail := 0
	for _, l := range c[1:] {
		tail += l.Bytes
	}
	if tail > max(c[0].Bytes, smallestTail) || !c.head().Exists {
		return 0, 0
	}
	for keep = len(c); level < topLevel; level++ {
		start := keep
		for start > 1 && c[start-1].Level <= level {
			start--
		}
		if keep-start < fanout-1 {
			break
		}
		keep = start
	}
	return keep, level
}
