package rest

import (
	"errors"
	"net/http"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
)

// unsettled is an error after which the outcome is not known.
type unsettled struct{ error }

func (u *unsettled) Unwrap() error { return u.error }

// IsUnsettled reports whether a write may have taken effect in spite of an error.
func IsUnsettled(err error) bool {
	_, ok := errors.AsType[*unsettled](err)
	return ok
}

// busy reports whether an operation failed for a reason that passes.
func busy(err error) bool {
	if !model.IsOperationFailure(err) {
		return false
	}
	if e, ok := errors.AsType[*transport.Error](err); ok && e.Passing { // a rule says so, whatever the status
		return true
	}
	return transport.Transient(err) && !transport.Unsure(err)
}

// aborted reports whether a call that carries no lock lost to another writer. For
// such a call a failed precondition is a policy, which no repeat gets past.
func aborted(err error) bool {
	return transport.Stale(err) && transport.Code(err) != http.StatusPreconditionFailed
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
	case IsUnsettled(err):
		return &diag.Error{Cause: err, Next: "run the command again, which settles the step first"}
	case transport.Transient(err) || transport.Stale(err):
		return &diag.Error{Cause: err, Next: "try again later"}
	case code == http.StatusUnauthorized:
		return &diag.Error{Cause: err, Next: "sign in again, or renew the access token"}
	case code == http.StatusForbidden:
		return &diag.Error{Cause: err, Next: "check the project, that its API is enabled, its quota, and the identity's permissions"}
	case code != 0 || model.IsOperationFailure(err):
		return &diag.Error{Cause: err, Next: "correct what the message names, and run the command again"}
	}
	return err
}

// repeatable reports whether a failed call is worth repeating as it is.
func repeatable(err error) bool {
	if IsUnsettled(err) || model.IsOperationFailure(err) {
		return false
	}
	return transport.Transient(err) || transport.Unsure(err) || errors.Is(err, errForgotten)
}

// CannotFollow reports whether the service has forgotten an operation, or refuses to show it.
func CannotFollow(err error) bool {
	return errors.Is(err, errUnwatchable) || errors.Is(err, errForgotten)
}
