package lifecycle

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// The edits of one policy that wait at the same time go out in one write. One of them leads: it reads
// the policy, has each say what it would make of that, and sends the sum once each has saved its own
// progress. Each then judges the outcome, retries and recovers as if it had been alone.

// sharedFailures is how often an edit takes a server's error as everyone's, before it suspects one of the edits.
const sharedFailures = 2

// policyChange returns what an edit makes of a policy, or nil if that needs no write.
type policyChange func(policy value.Object) (value.Object, error)

// policyTry is one try of an edit. While it is taken from the queue, it and its edit are the leader's to change.
type policyTry struct {
	ctx    context.Context
	edit   *policyEdit
	change policyChange
	// group names the tries that may share a write: it is nil, or one of them.
	group *policyTry
	next  value.Object

	done        chan struct{}
	err         error
	writeFailed bool   // err is that of the write
	etag        string // that the write was sent with
}

func (t *policyTry) finish(err error) {
	t.err = err
	close(t.done)
}

// writeQueue holds the tries that wait for a write.
type writeQueue struct {
	lead    chan struct{} // full while one of them leads
	mu      sync.Mutex
	waiting []*policyTry
}

func newWriteQueue() writeQueue { return writeQueue{lead: make(chan struct{}, 1)} }

func (q *writeQueue) add(tries ...*policyTry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, tries...)
}

// take removes the tries that match, and returns them.
func (q *writeQueue) take(matches func(*policyTry) bool) (taken []*policyTry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(t *policyTry) bool {
		if !matches(t) {
			return false
		}
		taken = append(taken, t)
		return true
	})
	return taken
}

// withdraw ends a try with an error, unless a leader has taken it.
func (q *writeQueue) withdraw(t *policyTry, err error) {
	if len(q.take(func(other *policyTry) bool { return other == t })) > 0 {
		t.finish(t.edit.attempt.InDoubt(err))
	}
}

// try makes one try of an edit, and returns once it is over.
func (s *sharedPolicy) try(ctx context.Context, e *policyEdit, change policyChange) *policyTry {
	t := &policyTry{ctx: ctx, edit: e, change: change, done: make(chan struct{})}
	if e.claim.form == schema.IAMPolicy { // it changes more than grants
		t.group = t
	}
	s.writes.add(t)
	for ended := ctx.Done(); ; {
		select {
		case <-t.done:
			return t
		case <-ended:
			ended = nil
			s.writes.withdraw(t, ctx.Err())
		case s.writes.lead <- struct{}{}:
			s.lead(t)
			<-s.writes.lead
		}
	}
}

// lead makes one write for a try and those of its group. Whichever it cannot give an outcome goes back in the queue.
func (s *sharedPolicy) lead(leader *policyTry) {
	select {
	case <-leader.done: // the last leader took it along
		return
	default:
	}
	// Another provider of the run has its own queue for this policy.
	release, err := s.kind.host.Client().Limits.Acquire(leader.ctx, "policy "+s.target.Identity(), 1, nil)
	if err != nil {
		s.writes.withdraw(leader, err)
		return
	}
	defer release()
	policy, err := s.kind.readPolicy(leader.ctx, s.target)
	if err != nil {
		s.writes.withdraw(leader, err)
		return
	}
	tries := prepared(policy, s.writes.take(func(t *policyTry) bool { return t.group == leader.group }))
	if len(tries) > 0 {
		s.send(policy, tries)
	}
}

// prepared returns the tries that need a write and have saved their progress. It ends the others.
func prepared(policy value.Object, tries []*policyTry) []*policyTry {
	var saves sync.WaitGroup // together, so that they share a sync
	for _, t := range tries {
		if t.err = t.edit.attempt.InDoubt(t.ctx.Err()); t.err == nil {
			t.next, t.err = t.change(policy)
		}
		if t.err == nil && t.next != nil {
			saves.Go(func() { t.err = t.edit.attempt.Save(t.ctx, t.edit.saved) })
		}
	}
	saves.Wait()
	return slices.DeleteFunc(tries, func(t *policyTry) bool {
		over := t.err != nil || t.next == nil
		if over {
			t.finish(t.err)
		}
		return over
	})
}

// merged returns the policy with the changes of all the tries.
func merged(policy value.Object, tries []*policyTry) value.Object {
	if len(tries) == 1 {
		return tries[0].next
	}
	before, add, remove := grantsIn(policy["bindings"].Items()...), grants{}, grants{}
	for _, t := range tries {
		after := grantsIn(t.next["bindings"].Items()...)
		maps.Copy(add, after.minus(before))
		maps.Copy(remove, before.minus(after))
		maps.Copy(remove, t.edit.revoked) // a deleted member is in neither
	}
	return policy.With(value.Keys("bindings"), edited(policy["bindings"], add, remove.minus(add)))
}

func (s *sharedPolicy) send(policy value.Object, tries []*policyTry) {
	// Whether a refusal passes with time is for each edit to judge.
	ctx := transport.WithJudge(logged(tries[0].ctx), nil)
	reply, err := s.kind.host.Client().Do(ctx, s.kind.policyWrite(s.target, policy, merged(policy, tries)))
	s.reading.Forget("")
	if err == nil {
		stored := s.kind.policyIn(reply.Fields())
		for _, t := range tries {
			t.finish(verify(policy, t.next, stored))
		}
		return
	}
	for _, t := range tries {
		t.edit.writeFailed(err)
	}
	switch {
	case len(tries) > 1 && ctx.Err() != nil: // the time of the first is up, which is nothing to the others
		s.writes.add(tries[1:]...)
		tries = tries[:1]
	case len(tries) > 1 && mayBlameOne(err, tries[0].edit.failures):
		// Halving finds a bad member in a few writes, and it alone gets the error.
		for half := range slices.Chunk(tries, (len(tries)+1)/2) {
			for _, t := range half {
				t.group = half[0]
			}
		}
		s.writes.add(tries...)
		return
	}
	for _, t := range tries {
		t.writeFailed, t.etag = true, policy["etag"].Text()
		t.finish(ownCopy(err))
	}
}

// mayBlameOne reports whether one edit may be why a merged write has failed.
func mayBlameOne(err error, failures int) bool {
	switch code := transport.Code(err); {
	case code == 0, code == http.StatusConflict, code == http.StatusTooManyRequests:
		return false
	case code >= http.StatusInternalServerError:
		return failures > sharedFailures
	}
	return true
}

// ownCopy returns a refusal that one edit can judge without changing it for the others.
func ownCopy(err error) error {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		return new(*refusal)
	}
	return err
}
