package gcs

import (
	"cmp"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// releaseTimeout bounds Unlock, since a lock that is not released expires anyway.
const releaseTimeout = 10 * time.Second

// TryLock implements state.Store. It writes nothing while another run holds the lock.
func (s *Store) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	if err := state.CheckName(stack); err != nil {
		return nil, err
	}
	contested := int64(-1) // the head at which the last claim lost
	for {
		c, err := s.read(ctx, stack, func(head *link) error {
			if head.held() {
				return &state.LockedError{Stack: stack, Holder: head.Holder}
			}
			return nil
		})
		if err != nil {
			return nil, s.explain(stack, err)
		}
		w := &writer{store: s, stack: stack, holder: holder, id: rand.Text(), chain: c, sweeper: sweeper{bucket: s.bucket}}
		w.compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		err = w.claim(ctx)
		if taken, ok := errors.AsType[*takenError](err); ok {
			if slot := c.head().Slot; slot != contested {
				contested = slot
				continue // the winner may have left already
			}
			// The head has not moved, so no rival took the slot. An organization policy
			// refuses a write with the same status, and its message is the one to show.
			err = cmp.Or(taken.refusal, err)
		}
		if err != nil {
			return nil, s.explain(stack, err)
		}
		w.start(context.WithoutCancel(ctx))
		return w, nil
	}
}

// claim takes the slot after the head, and makes sure that it is the head now.
func (w *writer) claim(ctx context.Context) error {
	claim := w.next()
	claim.Fence = !w.chain.head().Released
	if err := w.put(ctx, claim); err != nil {
		return err
	}
	w.chain = append(w.chain, claim)
	links, err := w.store.list(ctx, w.stack)
	if err != nil {
		_ = w.release(context.WithoutCancel(ctx)) // failing that, the lease runs out
		return err
	}
	if head := chain(links).head(); head.Write != claim.Write {
		return &takenError{stack: w.stack, by: head.header}
	}
	_, rest, err := chainOf(links)
	w.sweeper.add(rest)
	return err
}

// start renews the lease and deletes what is no longer needed, until Unlock.
func (w *writer) start(ctx context.Context) {
	w.background, w.cancel = context.WithCancel(ctx)
	w.sweeper.sweep(w.background)
	w.mu.Lock()
	w.renewal = time.AfterFunc(w.store.lease/3, w.renewIfIdle)
	w.mu.Unlock()
	w.store.mu.Lock()
	defer w.store.mu.Unlock()
	w.store.writers[w] = true
}

func (w *writer) renewIfIdle() {
	w.mu.Lock()
	defer w.mu.Unlock()
	period := w.store.lease / 3
	if w.err == nil && since(w.written) >= period {
		_ = w.extend(w.background, nil) // a failure that lasts is in w.err, for the next append
	}
	if w.err == nil {
		w.renewal.Reset(max(period-since(w.written), period/4))
	}
}

// since also counts time for which the machine slept, as the monotonic clock may not.
func since(t time.Time) time.Duration { return max(time.Since(t), time.Since(t.Round(0))) }

// Unlock implements state.Writer.
func (w *writer) Unlock() error {
	defer w.cancel()
	defer time.AfterFunc(releaseTimeout, w.cancel).Stop()
	w.mu.Lock()
	defer w.mu.Unlock()
	if errors.Is(w.err, errUnlocked) {
		return nil
	}
	w.renewal.Stop()
	w.store.mu.Lock()
	delete(w.store.writers, w)
	w.store.mu.Unlock()
	w.sweeper.sweep(w.background)
	err := w.release(w.background)
	w.err = errUnlocked
	w.sweeper.running.Wait()
	if err != nil {
		return fmt.Errorf("the lock of stack %q was not released, and ends by itself within %s: %w",
			w.stack, w.store.lease, w.store.explain(w.stack, err))
	}
	return nil
}

// release ends the lock, if it is still this writer's.
func (w *writer) release(ctx context.Context) error {
	for {
		release := w.next()
		release.Released = true
		err := w.put(ctx, release)
		taken, ok := errors.AsType[*takenError](err)
		if !ok {
			return err
		}
		if taken.by.Lock != w.id {
			return nil
		}
		// A write that was given up has landed after all.
		w.chain = append(w.chain, &link{header: taken.by})
	}
}

// takenError means that the slot that a writer needed holds another write.
type takenError struct {
	stack   string
	by      header // zero if that has been deleted since
	refusal error
}

func (e *takenError) Error() string { return e.Unwrap().Error() }

func (e *takenError) Unwrap() error {
	rival := "another run"
	if holder := e.by.Holder; holder.User != "" {
		rival = fmt.Sprintf("%s (%s, process %d)", holder.User, holder.Command, holder.PID)
	}
	return &diag.Error{
		Cause: fmt.Errorf("this run lost the lock of stack %q to %s, as it was paused or cut off for longer than its lease", e.stack, rival),
		Next:  "run the command again",
	}
}
