package gcs

import (
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
)

var errUnlocked = errors.New("refusing to write to a stack without its lock; this is a bug in Purlin")

// writer holds a stack's lock, and its chain, from which it compacts without reading.
type writer struct {
	store      *Store
	stack, id  string
	holder     state.Holder
	background context.Context
	cancel     context.CancelFunc
	sweeper    sweeper

	mu         sync.Mutex // held through a write, since renewals take slots too
	chain      chain
	compressor *gzip.Writer
	written    time.Time // when the head was sent
	renewal    *time.Timer
	err        error // why it may write no more
}

// Append implements state.Writer.
func (w *writer) Append(ctx context.Context, entries ...state.Entry) error {
	added, err := changeOf(entries)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil || len(entries) == 0 {
		return w.err
	}
	if added.Meta == nil && !w.chain.head().Exists {
		return fmt.Errorf("writing to stack %q: %w", w.stack, state.ErrNoStack)
	}
	if err := w.extend(ctx, added); err != nil {
		return err
	}
	if since(w.written) > w.store.lease/2 {
		return w.extend(ctx, nil) // the caller is about to act on the lock
	}
	return nil
}

// Drop implements state.Writer. The log goes on, with empty objects, so that its
// slots and fences keep their meaning.
func (w *writer) Drop(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return w.err
	}
	base := w.next()
	base.Parent, base.Exists = 0, false
	if err := w.commit(ctx, base, 0); err != nil {
		return err
	}
	if err := w.sweeper.finish(ctx); err != nil {
		return fmt.Errorf("stack %q was removed, but some of its objects are left: %w", w.stack, w.store.explain(w.stack, err))
	}
	return nil
}

// next returns a link that follows the head and changes nothing, not even the format.
func (w *writer) next() *link {
	head := w.chain.head()
	return &link{header: header{
		Format: max(head.Format, state.FirstFormat), Slot: head.Slot + 1, Parent: head.Slot, Exists: head.Exists,
		Lock: w.id, Write: rand.Text(), Holder: w.holder, Lease: w.store.lease,
	}}
}

// extend writes a change, or with nil a renewal, merged with the links that are due.
func (w *writer) extend(ctx context.Context, added *change) error {
	keep, level := w.chain.compaction()
	l := w.next()
	if added != nil {
		l.Format = max(l.Format, added.Format)
		l.Exists = true
	}
	l.Parent = w.chain[:keep].head().Slot
	l.Level = level
	l.change = slices.Concat(w.chain[keep:], chain{{change: added}}).merged()
	if keep == 0 && l.change != nil {
		l.change.dropRemovals()
	}
	return w.commit(ctx, l, keep)
}

// commit writes l, which takes the place of all but the first keep links.
func (w *writer) commit(ctx context.Context, l *link, keep int) error {
	if err := w.put(ctx, l); err != nil {
		_, taken := errors.AsType[*takenError](err)
		_, unsure := errors.AsType[unsureError](err)
		err = w.store.explain(w.stack, err)
		if taken || unsure {
			w.err = err
		}
		return err
	}
	w.sweeper.add(w.chain[keep:])
	w.chain = append(w.chain[:keep:keep], l)
	w.sweeper.sweep(w.background)
	return nil
}

// put creates l's object, or returns a *takenError if another write has its slot.
func (w *writer) put(ctx context.Context, l *link) error {
	data, err := l.encode(w.compressor)
	if err != nil {
		return err
	}
	header, err := json.Marshal(l.header)
	if err != nil {
		return err
	}
	sent, name := time.Now(), w.store.folder(w.stack)+slotName(l.Slot)
	l.object, err = w.store.bucket.create(ctx, object{Name: name, Metadata: map[string]string{headerKey: string(header)}}, data)
	switch statusOf(err) {
	case http.StatusPreconditionFailed:
		l.object, err = w.recognize(ctx, name, l.Write, err)
	case http.StatusForbidden:
		err = fmt.Errorf("%w: %w", state.ErrReadOnly, err)
	}
	if err == nil {
		w.written = sent
		w.sweeper.setClock(l.object)
	}
	return err
}

// recognize returns the object in a slot if an earlier try of the same write made it.
func (w *writer) recognize(ctx context.Context, name, write string, refusal error) (object, error) {
	found, err := w.store.bucket.describe(ctx, name)
	if err != nil && statusOf(err) != http.StatusNotFound {
		return object{}, unsureError{err}
	}
	var by header
	if json.Unmarshal([]byte(found.Metadata[headerKey]), &by) != nil || by.Write != write {
		return object{}, &takenError{w.stack, by, refusal}
	}
	return found, nil
}
