package engine

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// reads holds a session's reads of live objects. Each is made once, so the apply
// works from what the plan showed.
type reads struct {
	mu   sync.Mutex
	made map[readID]*read
}

type readID struct {
	through *instance
	key     state.Key
	token   string
}

type read struct {
	done chan struct{}
	provider.ReadResult
}

// claim returns a read, and whether the caller is the one to make it. The caller expects to claim so many.
func (rs *reads) claim(id readID, expected int) (r *read, first bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r = rs.made[id]; r != nil {
		return r, false
	}
	if rs.made == nil {
		rs.made = make(map[readID]*read, expected)
	}
	r = &read{done: make(chan struct{})}
	rs.made[id] = r
	return r, true
}

func (rs *reads) forget() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.made = nil
}

// live returns a record's object as it is now, read as the type of u, or nil.
func (s *session) live(through *instance, r *state.Record, u urn.URN) (*provider.Object, error) {
	if !r.Exists() {
		return nil, nil
	}
	pending, first := s.reads.claim(readID{through, r.Key, u.Type()}, 1)
	if first {
		s.readOne(pending, through, r, u)
	}
	<-pending.done
	return pending.Object, pending.Err
}

// liveAsStored reads a record through its own provider.
func (s *session) liveAsStored(r *state.Record) (*provider.Object, error) {
	through, err := s.providerOf(r)
	if err != nil {
		return nil, err
	}
	return s.live(through, r, r.URN)
}

// readOne reads an object, and once more if it is not found: one 404 is no proof.
func (s *session) readOne(pending *read, through *instance, r *state.Record, u urn.URN) {
	result := s.askFor(through, r, u)
	if result.Missing() {
		result = s.askFor(through, r, u)
	}
	s.finishRead(pending, r, result)
}

func (s *session) askFor(through *instance, r *state.Record, u urn.URN) (result provider.ReadResult) {
	s.withSlot(func() { result.Object, result.Err = through.Read(s.askCtx, provider.Stored{URN: u, Object: r.Object}) })
	return result
}

func (s *session) finishRead(pending *read, r *state.Record, result provider.ReadResult) {
	if result.Object != nil {
		result.Object = s.conceal(*result.Object, r.Object.Inputs)
	}
	pending.ReadResult = result
	close(pending.done)
}

// prefetch starts reading records in the background, in bulk where the provider can.
func (s *session) prefetch(records []*state.Record) {
	type batch struct {
		records []*state.Record
		pending []*read
	}
	batches := map[*instance]*batch{}
	for r, through := range s.withProviders(records) {
		if pending, first := s.reads.claim(readID{through, r.Key, r.URN.Type()}, len(records)); first {
			if batches[through] == nil {
				batches[through] = &batch{}
			}
			b := batches[through]
			b.records, b.pending = append(b.records, r), append(b.pending, pending)
		}
	}
	for through, b := range batches {
		if bulk, ok := through.Provider.(provider.BulkReader); ok {
			go s.readBulk(through, bulk, b.records, b.pending)
			continue
		}
		workers := s.newPool()
		for i, r := range b.records {
			workers.add(r.URN.Type(), func() { s.readOne(b.pending[i], through, r, r.URN) })
		}
	}
}

func (s *session) readBulk(through *instance, bulk provider.BulkReader, records []*state.Record, pending []*read) {
	stored := make([]provider.Stored, len(records))
	for i, r := range records {
		stored[i] = provider.Stored{URN: r.URN, Object: r.Object}
	}
	workers := s.newPool()
	for i, result := range bulk.ReadAll(s.askCtx, stored) {
		r := records[i]
		if result.Missing() {
			workers.add(r.URN.Type(), func() { s.finishRead(pending[i], r, s.askFor(through, r, r.URN)) })
		} else {
			s.finishRead(pending[i], r, result)
		}
	}
}
