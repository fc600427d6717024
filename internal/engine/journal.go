package engine

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// journal is the state of a running stack. An entry takes effect in memory at once
// and reaches the store in order, those that arrive during a write sharing the next
// one. So waiting for an entry also waits for all before it, and only an intent needs
// waiting for: until a step's result is on disk, its intent covers it.
type journal struct {
	ctx    context.Context
	writer state.Writer
	vault  *secrets.Vault
	holder state.Holder
	// revision, if set, delivers the commit for the run's first note.
	revision <-chan state.Revision

	mu       sync.Mutex
	snapshot *state.Snapshot // with secrets in clear
	envelope string          // of the vault's box, once that is in use
	lastKey  state.Key
	// holders maps an identity to the record that last had it.
	holders map[string]state.Key
	started bool
	queue   []state.Entry
	next    *write // covers the queue
	writing bool
	err     error
	// queuedIntents counts those in the queue, for each of which a call waits.
	queuedIntents int
	enough        chan struct{} // ends the gathering, if there is one
}

// write is one append to the store.
type write struct {
	done chan struct{}
	err  error
}

func newWrite() *write { return &write{done: make(chan struct{})} }

func (w *write) wait() error {
	<-w.done
	return w.err
}

func newJournal(ctx context.Context, st *Stack, snapshot *state.Snapshot, writer state.Writer, command string) *journal {
	j := &journal{
		// What a cancelled run has learnt is still worth keeping.
		ctx: context.WithoutCancel(ctx), writer: writer, snapshot: snapshot,
		lastKey: snapshot.LastKey(), holders: map[string]state.Key{}, next: newWrite(),
	}
	if writer != nil {
		j.holder = state.NewHolder(command)
		j.index(snapshot.Sorted())
	}
	envelope := snapshot.Envelope
	j.vault = secrets.NewVault(func() (box *secrets.Box, err error) {
		if envelope != "" {
			return st.Keyring.Open(envelope)
		}
		box, err = st.NewBox()
		if err == nil {
			j.envelope = box.Envelope()
		}
		return box, err
	})
	return j
}

func (j *journal) index(records []*state.Record) {
	for _, r := range records {
		if r.Exists() && r.Object.Identity != "" {
			j.holders[r.Object.Identity] = r.Key
		}
	}
}

// append adds the entry that build makes from the present state.
func (j *journal) append(build func(*state.Snapshot) state.Entry) *write {
	j.mu.Lock()
	defer j.mu.Unlock()
	entry := build(j.snapshot)
	if !j.started {
		start := state.Note{Start: &j.holder}
		if j.revision != nil {
			start.Git = <-j.revision
		}
		j.started, entry.Notes = true, append([]state.Note{start}, entry.Notes...)
	}
	for i := range entry.Notes {
		entry.Notes[i].Time = time.Now().UTC()
	}
	for i, r := range entry.Put {
		entry.Put[i] = r.Concealed()
	}
	sealed, err := entry.Convert(j.vault.Seal)
	if err == nil && j.envelope != "" && j.snapshot.Envelope == "" {
		if entry.Meta == nil {
			before, after := j.snapshot.Meta, j.snapshot.Meta
			entry.Meta, sealed.Meta = &before, &after
		}
		entry.Meta.Envelope, sealed.Meta.Envelope = j.envelope, j.envelope
	}
	j.snapshot.Apply(entry)
	j.index(entry.Put)
	if j.err == nil {
		j.err = err
	}
	j.queue = append(j.queue, sealed)
	j.enqueued(len(entry.Open))
	if !j.writing {
		j.writing = true
		go j.drain()
	}
	return j.next
}

func (j *journal) add(entry state.Entry) *write {
	return j.append(func(*state.Snapshot) state.Entry { return entry })
}

// drain writes until the queue is empty. After one failure it writes nothing more,
// since the store must hold a prefix of the journal.
func (j *journal) drain() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for len(j.queue) > 0 {
		j.gather()
		entries, current := j.queue, j.next
		j.queue, j.next, j.queuedIntents = nil, newWrite(), 0
		if j.err == nil {
			j.mu.Unlock()
			err := j.writer.Append(j.ctx, entries...)
			j.mu.Lock()
			if err != nil {
				j.err = fmt.Errorf("could not save state, so no further step was started; the next run settles those under way: %w", err)
			}
		}
		current.err = j.err
		close(current.done)
	}
	j.writing = false
}

// finish records the run's result, if it wrote anything, and waits for the store.
func (j *journal) finish(succeeded bool) error {
	j.mu.Lock()
	started := j.started
	j.mu.Unlock()
	if !started {
		return nil
	}
	result := "failed"
	if succeeded {
		result = "succeeded"
	}
	return j.add(state.Entry{Notes: []state.Note{{Result: result}}}).wait()
}

func (j *journal) broken() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.err != nil
}

func (j *journal) freeze() *state.Snapshot {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.snapshot.Clone()
}

func (j *journal) outputs() value.Object {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.snapshot.Outputs
}

func (j *journal) record(key state.Key) *state.Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.snapshot.Records[key]
}

func (j *journal) newKey() state.Key {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastKey++
	return j.lastKey
}

// holderOf returns the existing record with an identity, or nil. The caller holds mu.
func (j *journal) holderOf(identity string) *state.Record {
	if r := j.snapshot.Records[j.holders[identity]]; r != nil && r.Exists() && r.Object.Identity == identity {
		return r
	}
	return nil
}

// rival returns another record that has r's identity, or nil.
func (j *journal) rival(r *state.Record) *state.Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	if holder := j.holderOf(r.Object.Identity); holder != nil && holder.Key != r.Key {
		return holder
	}
	return nil
}
