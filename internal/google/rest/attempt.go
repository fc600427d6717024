package rest

import (
	"cmp"
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// Attempt is the calls of one mutation, and what is known of their outcome. Every write of
// every lifecycle goes through its Run.
//
// An error is "unsettled" if a call may have taken effect and no read has told. The engine
// then keeps the intent open. After any other error the outcome is known.
type Attempt struct {
	Mutation provider.Mutation
	// Unsure is set while an earlier call may have taken effect unseen.
	Unsure bool

	cloud    *Plain
	scrubber *secrets.Scrubber
}

// Begin starts the calls of a mutation. One that has saved progress is an earlier run's, so it starts unsure.
func (h Host) Begin(m provider.Mutation) *Attempt {
	var inputs []value.Object
	for _, object := range []*provider.Object{m.Old, m.New} {
		if object != nil {
			inputs = append(inputs, object.Inputs)
		}
	}
	return &Attempt{Mutation: m, Unsure: len(m.Progress) > 0, cloud: h.cloud, scrubber: secrets.NewScrubber(inputs...)}
}

// Call is one write, as Run drives it. Only Try is required.
type Call struct {
	// Try makes the write once.
	Try func() error
	// Judge says what follows a failure of Try. Without it, that is Usual.
	Judge func(failure error) Verdict
	// Renew gets a new request id, for a Verdict that asks for one.
	Renew func() error
	// Settle is called when the write has failed for good while an earlier try is in doubt. It
	// reads the object, and returns nil if that try did the work.
	Settle func(failure error) error
}

// Verdict is what follows a failed try. The zero Verdict accepts the failure.
type Verdict struct {
	Retry   bool
	Renew   bool               // the service would replay its answer to the same request id
	Backoff *transport.Backoff // paces the retry, in place of the usual one
	// Known says that reads have told the outcome already, and that it is Err.
	Known bool
	Err   error
}

// Usual retries what may pass: an overload, a lost reply, a forgotten operation, a race with another writer.
func Usual(failure error) Verdict {
	if busy(failure) || aborted(failure) {
		return Verdict{Retry: true, Renew: true}
	}
	return Verdict{Retry: repeatable(failure)}
}

// Run is the write loop. It tries a call until that succeeds, fails for good or runs out of time.
func (a *Attempt) Run(ctx context.Context, call Call) error {
	if call.Judge == nil {
		call.Judge = Usual
	}
	backoff := a.cloud.retrying(a.Status)
	for {
		failure := transport.Classify(ctx, call.Try())
		if failure == nil || IsUnsettled(failure) {
			return a.settle(call, failure)
		}
		verdict := call.Judge(failure)
		if verdict.Known {
			return verdict.Err
		}
		if !verdict.Retry {
			return a.settle(call, failure)
		}
		if stop := cmp.Or(verdict.Backoff, backoff).After(ctx, failure); stop != nil {
			return a.settle(call, a.gaveUp(ctx, stop))
		}
		if verdict.Renew && call.Renew != nil {
			if err := call.Renew(); err != nil {
				return err
			}
		}
	}
}

// settle lets a read decide a failure that follows a lost try, unless that try may still be on its way.
func (a *Attempt) settle(call Call, failure error) error {
	if failure == nil || !a.Unsure || call.Settle == nil {
		return failure
	}
	if IsUnsettled(failure) && !a.onlyReadsTell(failure) {
		return failure
	}
	return call.Settle(failure)
}

// gaveUp is the error at the end of the retries. While a lost request may yet arrive, the outcome stays open.
func (a *Attempt) gaveUp(ctx context.Context, failure error) error {
	if a.Unsure && !a.isFinal(ctx, failure) {
		return &unsettled{failure}
	}
	return failure
}

// isFinal reports whether no try of a write can still take effect after this failure of the last.
// A gateway's error leaves that open, until a second run has met it too and has waited.
func (a *Attempt) isFinal(ctx context.Context, failure error) bool {
	switch {
	case ctx.Err() != nil:
		return false
	case transport.Answered(failure) || errors.Is(failure, transport.ErrNoRoute):
		return true
	case transport.Code(failure) == 0 || !a.recovering():
		return false
	}
	a.Status("waiting in case the last try still takes effect")
	return a.cloud.Sleep(ctx, nameLag) == nil
}

// onlyReadsTell reports whether a recovery cannot follow its operation either, so that it must go by the object.
func (a *Attempt) onlyReadsTell(err error) bool { return a.recovering() && CannotFollow(err) }

// recovering reports whether an earlier run began the mutation.
func (a *Attempt) recovering() bool { return len(a.Mutation.Progress) > 0 }

// Send makes one call that writes.
func (a *Attempt) Send(ctx context.Context, req transport.Request) (value.Value, error) {
	reply, err := a.cloud.client.Do(ctx, req)
	a.Unsure = a.Unsure || transport.Unsure(err)
	return reply, err
}

// Save puts progress on disk. No write may follow its failure.
func (a *Attempt) Save(ctx context.Context, progress value.Object) error {
	if err := a.Mutation.Tracker.Save(ctx, progress); err != nil {
		return &unsettled{err}
	}
	return nil
}

// InDoubt returns the error of a step that could not tell what became of the write, such as a failed read.
func (a *Attempt) InDoubt(err error) error {
	if err != nil && a.Unsure {
		return &unsettled{err}
	}
	return err
}

// Status tells the user what the mutation waits for.
func (a *Attempt) Status(text string) { a.Mutation.Tracker.Status(a.scrubber.Scrub(text)) }

// Conclude turns an error into the engine's terms, with a next step and no secret. Left is as in provider.Failure.
func (a *Attempt) Conclude(err error, left *provider.Object) error {
	if err == nil {
		return nil
	}
	shown := a.scrubber.ScrubError(Advise(err))
	if IsUnsettled(err) {
		return shown
	}
	return provider.Failed(shown, left)
}
