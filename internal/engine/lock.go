package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

const firstLockPause = 100 * time.Millisecond

// Lock waits up to LockTimeout for the stack's lock, naming each run that holds it.
func (st *Stack) Lock(ctx context.Context, command string, stop <-chan struct{}) (state.Writer, error) {
	deadline := time.Now().Add(st.LockTimeout)
	var told string
	for pause := firstLockPause; ; pause = max(firstLockPause, min(2*pause, st.LockPoll)) {
		writer, err := st.Store.TryLock(ctx, st.Name, state.NewHolder(command))
		var held *state.LockedError
		if !errors.As(err, &held) {
			return writer, err
		}
		if !time.Now().Before(deadline) {
			return nil, &diag.Error{
				Cause: err, Next: "wait for that run, or raise --lock-timeout; a lock ends with its holder and never needs removing",
			}
		}
		// Between two holders there may be no name to read, which is no news.
		if now := held.Error(); now != told && (told == "" || held.Holder.User != "") {
			told = now
			st.notify(now + "; waiting")
		}
		spread := pause - rand.N(pause/4) //nolint:gosec // it only keeps waiters out of step
		select {
		case <-time.After(min(spread, time.Until(deadline))):
		case <-stop:
			return nil, ErrInterrupted
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// notify tells of something outside a session.
func (st *Stack) notify(text string) {
	if st.Events != nil {
		st.Events(Event{Type: Notice, Text: text})
	}
}

// locked runs work under the stack's lock, and returns once all that it wrote is on disk.
func (st *Stack) locked(ctx context.Context, req Request, command string, create bool, work func(*session) error) (err error) {
	revision, stopAsking := st.askRevision(ctx)
	defer stopAsking()
	writer, err := st.Lock(ctx, command, req.Stop)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	stored, err := st.Load(ctx)
	isNew := isUnmade(err) && create && (req.Expect == nil || req.Seed != "")
	if isNew {
		stored, err = st.newState(req.Seed), nil
	}
	if err == nil {
		err = stored.CheckNoTransfer(st.Name)
	}
	if err == nil && req.Expect != nil {
		err = req.Expect(stored)
	}
	if err == nil && isNew {
		err = writer.Append(ctx, stored.AsEntry())
	}
	if err != nil {
		return err
	}
	req.Approve = st.sparingTwins(ctx, stored, req.Approve)
	s := st.newSession(ctx, req, stored, writer, command)
	s.journal.revision = revision
	if st.BeforeApply != nil && stored.IsEmpty() {
		s.beforeApply = recordingFirst(s.journal, st.BeforeApply)
	}
	err = work(s)
	unsaved := s.journal.finish(err == nil)
	if unsaved == nil {
		release(s.providers.instances, s.journal)
	}
	return s.report(errors.Join(err, unsaved, s.close()))
}

// askRevision looks for the commit while the run plans. A run that writes nothing does not wait for it.
func (st *Stack) askRevision(ctx context.Context) (answer <-chan state.Revision, stop func()) {
	if st.Revision == nil {
		return nil, func() {}
	}
	ctx, stop = context.WithCancel(ctx)
	found := make(chan state.Revision, 1)
	go func() { found <- st.Revision(ctx) }()
	return found, stop
}

// recordingFirst returns a BeforeApply that first puts the run's start on disk. Admit can
// then tell this state from a preview's seed, even if the run makes nothing or is killed at once.
func recordingFirst(j *journal, beforeApply func() error) func() error {
	return func() error {
		if err := j.add(state.Entry{}).wait(); err != nil {
			return err
		}
		return beforeApply()
	}
}
