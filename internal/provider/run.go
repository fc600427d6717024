package provider

import (
	"reflect"
	"sync"
	"sync/atomic"
)

// DefaultParallel is how many calls to clouds a run has in flight, unless it is told otherwise.
const DefaultParallel = 64

// Run is what the providers of one run share: the limit on calls in flight, and their memory.
// A nil Run has the default limit, and remembers nothing.
type Run struct {
	// Host is set by the engine before it opens a provider.
	Host *Host

	slots chan struct{}

	mu     sync.Mutex
	memory map[reflect.Type]any
}

// NewRun returns a run that has at most so many calls in flight.
func NewRun(parallel int) *Run {
	return &Run{slots: make(chan struct{}, parallel), memory: map[reflect.Type]any{}}
}

// Parallel returns the limit.
func (r *Run) Parallel() int {
	if r == nil {
		return DefaultParallel
	}
	return cap(r.slots)
}

// Do makes one call within the limit. The engine does that around each method but ReadAll,
// so a provider needs it only there. A call must not itself use Do or Each.
func (r *Run) Do(call func()) {
	if r != nil {
		r.slots <- struct{}{}
		defer func() { <-r.slots }()
	}
	call()
}

// Each is Do for each index below n, in parallel. It returns once all the calls have.
func (r *Run) Each(n int, call func(i int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(n, r.Parallel()) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				r.Do(func() { call(i) })
			}
		})
	}
	workers.Wait()
}

// Shared returns the run's one T, which create makes at first need. It is for what several
// providers of a package must know together, and the next run must not: the grants that a stack declares.
func Shared[T any](r *Run, create func() *T) *T {
	if r == nil {
		return create()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	made, ok := r.memory[reflect.TypeFor[T]()].(*T)
	if !ok {
		made = create()
		r.memory[reflect.TypeFor[T]()] = made
	}
	return made
}
