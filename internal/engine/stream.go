package engine

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
)

// errDeferred ends a step, or a pass, that must wait for a further round.
var errDeferred = errors.New("a further round must plan it")

// patience is how long idle steps wait for a resource that has not been registered.
const patience = 5 * time.Second

// stream is what a pass knows of a program that does not list its resources ahead.
// Such a program never says that it has given one up, and may register one only once
// another is answered. So when nothing runs, steps stop waiting for what has not come.
// A pass without one may still call busy, close, defers and holdsBack.
type stream struct {
	gate     *gate[urn.URN]
	troubled func() bool // whether a step has failed

	releasing sync.Mutex

	mu       sync.Mutex
	heard    map[urn.URN]bool
	deferred map[urn.URN]bool
	active   int
	stall    *time.Timer
}

// hear reports whether u is new.
func (s *stream) hear(u urn.URN) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.heard[u]
	s.heard[u] = true
	return !known
}

func (s *stream) putOff(u urn.URN) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deferred[u] = true
}

func (s *stream) defers() bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.deferred) > 0
}

func (s *stream) deferrals() []urn.URN {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.deferred))
}

// holdsBack reports whether g rests on something that was put off.
func (s *stream) holdsBack(g goal.Goal) bool {
	if !s.defers() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.deferred[g.Parent] || s.deferred[g.Provider] || g.Inputs.Value().HasUnknown() || g.ID.IsUnknown() ||
		slices.ContainsFunc(g.Dependencies, func(u urn.URN) bool { return s.deferred[u] })
}

// busy notes some work, until idle is called.
func (s *stream) busy() (idle func()) {
	if s == nil {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active++; s.stall != nil {
		s.stall.Stop()
	}
	return func() {
		wait := patience
		if s.defers() || s.troubled() {
			wait = 0
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.active--; s.active == 0 {
			s.stall = time.AfterFunc(wait, s.release)
		}
	}
}

// release ends the waits for resources that have not come. After trouble they never
// will, and their followers are not run. Otherwise the followers go first.
func (s *stream) release() {
	s.releasing.Lock()
	defer s.releasing.Unlock()
	proceed := !s.defers() && !s.troubled()
	s.mu.Lock()
	absent := slices.DeleteFunc(s.gate.awaited(), func(u urn.URN) bool { return s.heard[u] || s.active > 0 })
	s.mu.Unlock()
	for _, u := range absent {
		s.gate.end(u, proceed)
	}
}

// close returns once the timer can release nothing more.
func (s *stream) close() {
	if s != nil {
		s.releasing.Lock()
		defer s.releasing.Unlock()
		s.busy()
	}
}
