package lifecycle

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// redo is Recover for a lifecycle whose mutations go on from their saved progress.
func redo(ctx context.Context, p Lifecycle, m provider.Mutation) (*provider.Object, error) {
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
func (k *apiType) fetchTwice(ctx context.Context, req transport.Request) (value.Object, error) {
	if reply, err := k.fetch(ctx, req); reply != nil || err != nil {
		return reply, err
	}
	return k.fetch(ctx, req)
}

// lookupTwice is Lookup for a mutation, where no engine stands by to confirm an absence.
func lookupTwice(ctx context.Context, p Lifecycle, req provider.LookupRequest) (*provider.Object, error) {
	if object, err := p.Lookup(ctx, req); object != nil || err != nil {
		return object, err
	}
	return p.Lookup(ctx, req)
}

// sending is the progress of a call that needs no more than to be repeated.
func sending() value.Object { return value.Object{"sending": value.Bool(true)} }

// repeat makes a write that is safe to repeat, until it is answered.
func repeat(ctx context.Context, a *rest.Attempt, req transport.Request) (reply value.Value, err error) {
	err = a.Run(ctx, rest.Call{Try: func() (failure error) {
		reply, failure = a.Send(ctx, req)
		return failure
	}})
	return reply, err
}
