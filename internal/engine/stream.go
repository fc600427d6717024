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

// longSilence is how long nothing may happen before the steps that wait for an unregistered
// resource are put off. It decides only whether there is a further round, and never the order of calls.
const longSilence = 30 * time.Second

// stream is what a pass knows of a program that does not list its resources ahead. Such a
// program never says that it has given one up, and may register B only once A is answered,
// though A must wait for B. That cannot be told from a slow callback. So when nothing runs, A is
// answered as put off: it never goes first. If B then comes, the next round takes A; if not, the run fails.
// A pass without a stream may still call busy, close, defers and holdsBack.
type stream struct {
	gate     *gate[urn.URN]
	troubled func() bool // whether a step has failed

	releasing sync.Mutex

	mu       sync.Mutex
	heard    map[urn.URN]bool
	deferred map[urn.URN]bool
	// overdue holds the resources that steps have stopped waiting for, though nothing had failed.
	overdue map[urn.URN]bool
	active  int
	stall   *time.Timer
}

func newStream(order *gate[urn.URN], troubled func() bool) *stream {
	return &stream{gate: order, troubled: troubled, heard: map[urn.URN]bool{}, deferred: map[urn.URN]bool{}, overdue: map[urn.URN]bool{}}
}

// overdueResources returns, sorted, those that came in the end and those that never did.
func (s *stream) overdueResources() (late, absent []urn.URN) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, u := range slices.Sorted(maps.Keys(s.overdue)) {
		if s.heard[u] {
			late = append(late, u)
		} else {
			absent = append(absent, u)
		}
	}
	return late, absent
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
	return len(s.deferred)+len(s.overdue) > 0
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
	s.active++
	if s.stall != nil {
		s.stall.Stop()
	}
	return func() {
		wait := longSilence
		if s.defers() || s.troubled() {
			wait = 0
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.active--
		if s.active == 0 {
			s.stall = time.AfterFunc(wait, s.release)
		}
	}
}

// release ends the waits for resources that have not come. Their followers are put off, or after a failure not run.
func (s *stream) release() {
	s.releasing.Lock()
	defer s.releasing.Unlock()
	troubled := s.troubled()
	s.mu.Lock()
	absent := slices.DeleteFunc(s.gate.awaited(), func(u urn.URN) bool { return s.heard[u] || s.active > 0 })
	for _, u := range absent {
		if !troubled {
			s.overdue[u] = true
		}
	}
	s.mu.Unlock()
	for _, u := range absent {
		s.gate.end(u, false)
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
