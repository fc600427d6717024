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
	bucket  *bucket
	running sync.WaitGroup

	mu      sync.Mutex
	waiting []object
	// stamp is when the server made the writer's last object, and heard when it said so.
	stamp, heard time.Time
	failure      error // after one, as without the right to delete, sweeping stops
}

func (s *sweeper) add(links []*link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range links {
		if !l.Fence {
			s.waiting = append(s.waiting, l.object)
		}
	}
}

// setClock takes the server's time from an object that it has just made.
func (s *sweeper) setClock(made object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stamp, s.heard = made.Created, time.Now()
}

// sweep starts to delete the objects that are old enough to be written again.
func (s *sweeper) sweep(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return
	}
	var due []object
	cutoff := s.stamp.Add(time.Since(s.heard) - writeInterval)
	s.waiting = slices.DeleteFunc(s.waiting, func(o object) bool {
		if o.Created.After(cutoff) {
			return false
		}
		due = append(due, o)
		return true
	})
	if len(due) > 0 {
		s.running.Go(func() { s.remove(ctx, due) })
	}
}

func (s *sweeper) remove(ctx context.Context, objects []object) {
	deletes, ctx := errgroup.WithContext(ctx)
	deletes.SetLimit(parallelCalls)
	for _, o := range objects {
		deletes.Go(func() error { return s.bucket.remove(ctx, o) })
	}
	if err := deletes.Wait(); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure, s.waiting = err, append(s.waiting, objects...)
	}
}

// finish deletes all that waits, however young it is now.
func (s *sweeper) finish(ctx context.Context) error {
	if err := sleep(ctx, writeInterval); err != nil {
		return err
	}
	s.running.Wait()
	s.failure = nil
	s.sweep(ctx)
	s.running.Wait()
	return s.failure
}
