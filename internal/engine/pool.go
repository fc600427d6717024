package engine

import "sync"

// pool runs tasks in the order given on a bounded number of goroutines. Adding a
// task never blocks, and a task may add more.
type pool struct {
	limit int

	mu      sync.Mutex
	queue   []func()
	workers int
	running sync.WaitGroup
}

func (s *session) newPool() *pool { return &pool{limit: cap(s.slots)} }

func (p *pool) add(task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, task)
	if p.workers < p.limit {
		p.workers++
		p.running.Go(p.work)
	}
}

func (p *pool) work() {
	for task := p.take(); task != nil; task = p.take() {
		task()
	}
}

func (p *pool) take() func() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 {
		p.workers--
		return nil
	}
	task := p.queue[0]
	p.queue[0], p.queue = nil, p.queue[1:]
	return task
}

func (p *pool) wait() { p.running.Wait() }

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
		if w.left--; w.left == 0 {
			ready = append(ready, w)
		}
	}
	delete(g.waiting, key)
	g.mu.Unlock()
	for _, w := range ready {
		w.release(!w.failed)
	}
}
