package gcs

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// sweeper deletes the objects that the chain has passed over. Nothing depends on it:
// the next holder of the lock finds what it leaves.
type sweeper struct {
	running sync.WaitGroup

	mu      sync.Mutex
	waiting []litter
	failure error // the first; after it, as without the right to delete, sweeping stops
}

type litter struct {
	object object
	ripe   time.Time
}

func (s *sweeper) add(links []*link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range links {
		if !l.Fence {
			s.waiting = append(s.waiting, litter{l.object, l.ripe})
		}
	}
}

// sweep starts to delete the objects that are old enough to be written again.
func (s *sweeper) sweep(ctx context.Context, b *bucket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return
	}
	var due []object
	now := time.Now()
	s.waiting = slices.DeleteFunc(s.waiting, func(l litter) bool {
		if l.ripe.After(now) {
			return false
		}
		due = append(due, l.object)
		return true
	})
	if len(due) > 0 {
		s.running.Go(func() { s.remove(ctx, b, due) })
	}
}

func (s *sweeper) remove(ctx context.Context, b *bucket, objects []object) {
	var deletes errgroup.Group
	deletes.SetLimit(parallelCalls)
	for _, o := range objects {
		deletes.Go(func() error { return b.remove(ctx, o) })
	}
	if err := deletes.Wait(); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure = err
	}
}

// finish deletes all that waits, however young it is now.
func (s *sweeper) finish(ctx context.Context, b *bucket) error {
	if err := sleep(ctx, writeInterval); err != nil {
		return err
	}
	s.mu.Lock()
	s.failure = nil
	s.mu.Unlock()
	s.sweep(ctx, b)
	s.running.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}
