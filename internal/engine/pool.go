package engine

import "sync"

// pool runs tasks on a bounded number of goroutines. Adding a task never blocks, and
// a task may add more. Tasks wait in lanes, one for each resource type, and a free
// worker goes to the lane that has fewest, so that a type which its service admits only
// slowly does not hold up the others.
type pool struct {
	limit int

	mu      sync.Mutex
	lanes   []*lane
	byName  map[string]*lane
	workers int
	running sync.WaitGroup
}

type lane struct {
	queue   []func()
	workers int
}

func (p *pool) add(name string, task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.byName[name]
	if l == nil {
		l = &lane{}
		p.byName[name], p.lanes = l, append(p.lanes, l)
	}
	l.queue = append(l.queue, task)
	if p.workers < p.limit {
		p.workers++
		p.running.Go(p.work)
	}
}

func (p *pool) work() {
	for l, task := p.take(nil); task != nil; l, task = p.take(l) {
		task()
	}
}

// take returns a worker's next task, given the lane of its last.
func (p *pool) take(last *lane) (next *lane, task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last != nil {
		last.workers--
	}
	for _, l := range p.lanes {
		if len(l.queue) > 0 && (next == nil || l.workers < next.workers) {
			next = l
		}
	}
	if next == nil {
		p.workers--
		return nil, nil
	}
	next.workers++
	task, next.queue[0] = next.queue[0], nil
	next.queue = next.queue[1:]
	return next, task
}

func (p *pool) wait() { p.running.Wait() }
