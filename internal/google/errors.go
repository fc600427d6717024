package google

import (
	"context"
	"errors"
	"net/http"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
)

// unsettled is an error after which the outcome is not known.
type unsettled struct{ error }

func (u *unsettled) Unwrap() error { return u.error }

func isUnsettled(err error) bool {
	_, ok := errors.AsType[*unsettled](err)
	return ok
}

// again reports whether a failed call is worth repeating as it is.
func again(err error) bool {
	return !isUnsettled(err) && !isOperationFailure(err) && (transport.Transient(err) || transport.Unsure(err) || errors.Is(err, errForgotten))
}

// busy reports whether an operation failed for a reason that passes.
func busy(err error) bool {
	return isOperationFailure(err) && transport.Transient(err) && !transport.Unsure(err)
}

// aborted reports whether a call that carries no lock lost to another writer. For
// such a call a failed precondition is a policy, which no repeat gets past.
func aborted(err error) bool {
	return transport.Stale(err) && transport.Code(err) != http.StatusPreconditionFailed
}

// gaveUp words the end of the retries. While a lost request may yet arrive, the outcome stays open.
func (w *write) gaveUp(ctx context.Context, err error) error {
	if w.unsure && !(Host{w.cloud}).IsFinal(ctx, w.mutation, err) {
		return &unsettled{err}
	}
	return err
}

// IsFinal reports whether no try of a write can still take effect after this failure of the last.
// A gateway's error leaves that open, until a second run has met it too and has waited.
func (h Host) IsFinal(ctx context.Context, m provider.Mutation, failure error) bool {
	switch {
	case ctx.Err() != nil:
		return false
	case transport.Answered(failure) || errors.Is(failure, transport.ErrNoRoute):
		return true
	case transport.Code(failure) == 0 || len(m.Progress) == 0:
		return false
	}
	m.Tracker.Status("waiting in case the last try still takes effect")
	return h.cloud.Sleep(ctx, nameLag) == nil
}

// onlyReadsTell reports whether a recovery cannot follow its operation either, so that it must go by the object.
func (w *write) onlyReadsTell(err error) bool {
	return w.recovering() && (errors.Is(err, errUnwatchable) || errors.Is(err, errForgotten))
}

// conclude turns an error into the engine's terms.
func (w *write) conclude(err error, left *provider.Object) error {
	if err == nil {
		return nil
	}
	if isUnsettled(err) {
		return Explain(w.mutation, err)
	}
	return provider.Failed(Explain(w.mutation, err), left)
}

// Advise adds a next step to a failure of the network or the service.
func Advise(err error) error {
	if _, advised := errors.AsType[*diag.Error](err); advised {
		return err
	}
	lost, isLost := errors.AsType[*transport.LostError](err)
	_, isAmbiguous := errors.AsType[*provider.AmbiguousError](err)
	switch code := transport.Code(err); {
	case isLost && lost.Unsent:
		return &diag.Error{Cause: err, Next: "check the network, and PURLIN_GOOGLE_ENDPOINT if it is set"}
	case isAmbiguous:
		return &diag.Error{Cause: err, Next: "run `purlin state resolve` to say which, if any, it made"}
	case isUnsettled(err):
		return &diag.Error{Cause: err, Next: "run the command again, which settles the step first"}
	case transport.Transient(err) || transport.Stale(err):
		return &diag.Error{Cause: err, Next: "try again later"}
	case code == http.StatusUnauthorized:
		return &diag.Error{Cause: err, Next: "sign in again, or renew the access token"}
	case code == http.StatusForbidden:
		return &diag.Error{Cause: err, Next: "check the project, that its API is enabled, its quota, and the identity's permissions"}
	case code != 0 || isOperationFailure(err):
		return &diag.Error{Cause: err, Next: "correct what the message names, and run the command again"}
	}
	return err
}
