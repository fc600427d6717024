package engine

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// reads holds a session's reads of live objects. Each is made once, so the apply
// works from what the plan showed.
type reads struct {
	providers *providers
	control   *control
	scrubber  *secrets.Scrubber
	warnings  *warnings

	mu         sync.Mutex
	made       map[readID]*read
	background sync.WaitGroup
}

type readID struct {
	through *instance
	key     state.Key
	token   string
}

// read is one record's object, read as the type of a URN.
type read struct {
	through *instance
	record  *state.Record
	as      urn.URN

	done chan struct{}
	provider.ReadResult
}

func (r *read) stored() provider.Stored { return provider.Stored{URN: r.as, Object: r.record.Object} }

// claim returns a read, and whether the caller is the one to make it. The first claim sizes the index.
func (rs *reads) claim(through *instance, record *state.Record, as urn.URN, expected int) (r *read, first bool) {
	id := readID{through, record.Key, as.Type()}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if earlier := rs.made[id]; earlier != nil {
		return earlier, false
	}
	if rs.made == nil {
		rs.made = make(map[readID]*read, expected)
	}
	r = &read{through: through, record: record, as: as, done: make(chan struct{})}
	rs.made[id] = r
	return r, true
}

func (rs *reads) forget() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.made = nil
}

// wait returns once nothing that prefetch started is running.
func (rs *reads) wait() { rs.background.Wait() }

// live returns a record's object as it is now, read as the type of a URN, or nil.
func (rs *reads) live(through *instance, record *state.Record, as urn.URN) (*provider.Object, error) {
	if !record.Exists() {
		return nil, nil
	}
	r, first := rs.claim(through, record, as, 1)
	if first {
		rs.readOne(r)
	}
	<-r.done
	return r.Object, r.Err
}

// liveAsStored reads a record through its own provider.
func (rs *reads) liveAsStored(record *state.Record) (*provider.Object, error) {
	through, err := rs.providers.forRecord(record)
	if err != nil {
		return nil, err
	}
	return rs.live(through, record, record.URN)
}

// readOne reads an object, and once more if it is not found: one 404 is no proof.
func (rs *reads) readOne(r *read) {
	result := rs.ask(r)
	if result.Missing() {
		result = rs.ask(r)
	}
	rs.finish(r, result)
}

func (rs *reads) ask(r *read) (result provider.ReadResult) {
	rs.control.calls.Do(func() {
		result.Err = rs.control.askCtx.Err() // what was queued when the run ended is dropped
		if result.Err == nil {
			result.Object, result.Err = r.through.provider.Read(rs.control.askCtx, r.stored())
		}
	})
	return result
}

func (rs *reads) finish(r *read, result provider.ReadResult) {
	warning, elsewhere := r.through.location.checkRead(r.record, result)
	if elsewhere != nil {
		result.Err = elsewhere
	}
	if warning != "" {
		rs.warnings.add(warning)
	}
	if result.Object != nil {
		result.Object = conceal(rs.scrubber, r.through.stamped(r.as, *result.Object), r.record.Object.Inputs)
	}
	r.ReadResult = result
	close(r.done)
}

// prefetch starts reading records in the background, in bulk where the provider can.
func (rs *reads) prefetch(records []*state.Record) {
	batches := map[*instance][]*read{}
	for record, through := range rs.providers.serving(records) {
		if r, first := rs.claim(through, record, record.URN, len(records)); first {
			batches[through] = append(batches[through], r)
		}
	}
	for through, batch := range batches {
		rs.background.Go(func() { rs.readBatch(through, batch) })
	}
}

func (rs *reads) readBatch(through *instance, batch []*read) {
	workers := rs.control.newPool()
	defer workers.wait()
	bulk, ok := through.provider.(provider.BulkReader)
	if !ok {
		for _, r := range batch {
			workers.add(r.as.Type(), func() { rs.readOne(r) })
		}
		return
	}
	stored := make([]provider.Stored, len(batch))
	for i, r := range batch {
		stored[i] = r.stored()
	}
	for i, result := range bulk.ReadAll(rs.control.askCtx, stored) {
		r := batch[i]
		if result.Missing() {
			workers.add(r.as.Type(), func() { rs.finish(r, rs.ask(r)) })
		} else {
			rs.finish(r, result)
		}
	}
}
