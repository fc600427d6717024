package lifecycle

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// attempt is the calls of one mutation.
type attempt struct {
	*kind
	mutation provider.Mutation
	backoff  *transport.Backoff
	// unsure is set while a call may have taken effect unseen.
	unsure bool
}

func (k *kind) begin(m provider.Mutation) *attempt {
	status := func(text string) { m.Tracker.Status(google.Scrub(m, text)) }
	return &attempt{kind: k, mutation: m, backoff: k.host.Retrying(status), unsure: len(m.Progress) > 0}
}

// save puts progress on disk. After its failure the outcome stays open.
func (a *attempt) save(ctx context.Context, progress value.Object) error {
	err := a.mutation.Tracker.Save(ctx, progress)
	a.unsure = a.unsure || err != nil
	return err
}

// send makes a write once.
func (a *attempt) send(ctx context.Context, req transport.Request) (value.Value, error) {
	reply, err := a.host.Client().Do(ctx, req)
	a.unsure = a.unsure || transport.Unsure(err)
	return reply, err
}

// repeat makes a write that is safe to repeat, until it is answered.
func (a *attempt) repeat(ctx context.Context, req transport.Request) (value.Value, error) {
	for {
		reply, err := a.send(ctx, req)
		if !transport.Transient(err) && !transport.Stale(err) || transport.Code(err) == http.StatusPreconditionFailed {
			return reply, err
		}
		if err := a.backoff.After(ctx, err); err != nil {
			return reply, err
		}
	}
}

// conclude turns an error into the engine's terms. The outcome stays open while
// a call is in doubt, unless the error is a refusal.
func (a *attempt) conclude(err error) error {
	if err == nil {
		return nil
	}
	_, taken := errors.AsType[*provider.ExistsError](err)
	_, refused := errors.AsType[refusal](err)
	if err = google.Explain(a.mutation, err); !a.unsure || taken || refused {
		return provider.Failed(err, nil)
	}
	return err
}

// isFinal reports whether no try of a write can still take effect after this failure of the last,
// so that a read tells the outcome. It may wait for that.
func (a *attempt) isFinal(ctx context.Context, failure error) bool {
	return !a.unsure || a.host.IsFinal(ctx, a.mutation, failure)
}

// refusal is an error that settles a mutation, whatever went before it.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// redo is Recover for a lifecycle whose mutations go on from their saved progress.
func redo(ctx context.Context, p provider.Legacy, m provider.Mutation) (*provider.Object, error) {
	var object provider.Object
	var err error
	switch {
	case len(m.Progress) == 0: // each call is saved before it is sent
		return m.Old, nil
	case m.Old == nil:
		object, err = p.Create(ctx, m)
	case m.New == nil:
		err = p.Delete(ctx, m)
	default:
		object, err = p.Update(ctx, m)
	}
	if failure, known := errors.AsType[*provider.Failure](err); known && failure.Left == nil {
		return m.Old, nil // things are as they were, and the next plan shows what is left to do
	}
	if err != nil || m.New == nil {
		return nil, err
	}
	return &object, nil
}

// leftBy returns the object that a failed mutation left, or nil.
func leftBy(err error) *provider.Object {
	if failure, known := errors.AsType[*provider.Failure](err); known {
		return failure.Left
	}
	return nil
}

// fetchTwice is fetch, with a second call before it believes that there is no such thing.
func (k *kind) fetchTwice(ctx context.Context, req transport.Request) (value.Object, error) {
	if reply, err := k.fetch(ctx, req); reply != nil || err != nil {
		return reply, err
	}
	return k.fetch(ctx, req)
}

// lookupTwice is Lookup for a mutation, where no engine stands by to confirm an absence.
func lookupTwice(ctx context.Context, p provider.Legacy, req provider.LookupRequest) (*provider.Object, error) {
	if object, err := p.Lookup(ctx, req); object != nil || err != nil {
		return object, err
	}
	return p.Lookup(ctx, req)
}

// sending is the progress of a call that needs no more than to be repeated.
func sending() value.Object { return value.Object{"sending": value.Bool(true)} }

// operate makes a call that is safe to repeat, and waits for its long-running operation.
// After a failure that leaves the outcome in doubt it asks done whether the change is made.
func (a *attempt) operate(ctx context.Context, method string, name resname.Name, body value.Object, done func() (bool, error)) error {
	if err := a.save(ctx, sending()); err != nil {
		return err
	}
	req := a.request(method, name)
	req.Body = body.Value()
	operation, failure := a.repeat(ctx, req)
	if failure == nil {
		return a.await(ctx, operation, done)
	}
	if !a.unsure || !a.isFinal(ctx, failure) {
		return failure
	}
	made, err := done()
	if made || err != nil {
		return err
	}
	return refusal{failure}
}

// await follows an operation to its end. If the service does not show it, done must tell.
func (a *attempt) await(ctx context.Context, operation value.Value, done func() (bool, error)) error {
	name := operation.Get("name").Text()
	poll := transport.Request{Verb: http.MethodGet, URL: a.url(resname.Join(strings.Split(name, "/")))}
	for pace, unseen := a.host.Polling(0), a.host.Polling(accountLag); !operation.Get("done").Bool(); {
		a.unsure = true
		a.mutation.Tracker.Status("waiting for " + name)
		if err := pace.Pause(ctx); err != nil {
			return err
		}
		var failure error
		if operation, failure = a.host.Client().Retry(ctx, poll, a.backoff); failure == nil {
			continue
		}
		if !transport.Refused(failure) {
			return failure
		}
		if made, _ := done(); made {
			return nil
		}
		if unseen.Spent() || unseen.Pause(ctx) != nil {
			return failure
		}
	}
	if failure := operation.Get("error"); !failure.IsZero() {
		return refusal{transport.NewError("the operation failed", 0, failure)}
	}
	return nil
}
