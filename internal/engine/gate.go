package engine

import (
	"maps"
	"slices"
	"sync"
)

// gate holds work back until other work has ended, without a goroutine for each.
type gate[K comparable] struct {
	mu      sync.Mutex
	ended   map[K]bool // to whether it succeeded
	waiting map[K][]*waiter
}

type waiter struct {
	left    int
	failed  bool
	release func(ok bool)
}

func newGate[K comparable]() *gate[K] {
	return &gate[K]{ended: map[K]bool{}, waiting: map[K][]*waiter{}}
}

// after calls release once every key has ended, saying whether all succeeded.
func (g *gate[K]) after(keys []K, release func(ok bool)) {
	g.mu.Lock()
	w := &waiter{release: release}
	for _, key := range keys {
		if ok, ended := g.ended[key]; ended {
			w.failed = w.failed || !ok
		} else {
			w.left++
			g.waiting[key] = append(g.waiting[key], w)
		}
	}
	ready := w.left == 0
	g.mu.Unlock()
	if ready {
		release(!w.failed)
	}
}

func (g *gate[K]) end(key K, ok bool) {
	g.mu.Lock()
	g.ended[key] = ok
	var ready []*waiter
	for _, w := range g.waiting[key] {
		w.failed = w.failed || !ok
		w.left--
		if w.left == 0 {
			ready = append(ready, w)
		}
	}
	delete(g.waiting, key)
	g.mu.Unlock()
	for _, w := range ready {
		w.release(!w.failed)
	}
}

// awaited returns the keys that hold work back.
func (g *gate[K]) awaited() []K {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Keys(g.waiting))
}
