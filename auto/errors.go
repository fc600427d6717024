package auto

import (
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Errors to test for with [errors.Is].
var (
	// ErrNoStack means that the state has no stack of that name.
	ErrNoStack = errors.New("the stack does not exist")
	// ErrLocked means that another run held the stack's lock for too long.
	ErrLocked = errors.New("the stack is locked")
	// ErrDataLoss means that the plan would lose stored data that [Options.AllowDataLoss] does
	// not name. [Errors] lists each resource.
	ErrDataLoss = errors.New("data would be lost without consent")
	// ErrPolicy means that a resource violates a policy, or that one could not be evaluated. [Errors] lists each.
	ErrPolicy = errors.New("a policy is violated")
)

// Error is a problem that can be acted on. Only Cause is always set. A run may meet
// several: [errors.As] finds the first, and [Errors] lists them all.
type Error struct {
	Resource URN
	// Source is the file and line of the declaration or of the bad input.
	Source string
	Field  string
	Cause  error
	// Next says what to do about it.
	Next string
}

func (e *Error) Error() string {
	return (&diag.Error{Resource: urn.URN(e.Resource), Source: e.Source, Field: e.Field, Cause: e.Cause, Next: e.Next}).Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// Errors returns the separate problems in an error from this package.
func Errors(err error) (problems []*Error) {
	for _, problem := range diag.Split(err) {
		tied, ok := problem.(*Error) //nolint:errorlint // one that is wrapped has more to say
		if !ok {
			tied = errorOf(diag.Parts(problem))
		}
		problems = append(problems, tied)
	}
	return problems
}

// publicError puts each problem in err into this package's terms.
func publicError(err error) error {
	problems := diag.Split(err)
	for i, problem := range problems {
		problems[i] = publicProblem(problem)
	}
	return errors.Join(problems...)
}

func publicProblem(problem error) error {
	parts := diag.Parts(problem)
	public := errorOf(parts)
	_, isTyped := errors.AsType[*diag.Error](problem)
	held, isLocked := errors.AsType[*state.LockedError](problem)
	switch {
	case errors.Is(problem, plan.NoConsent):
		public.Cause = marked{parts.Cause, ErrDataLoss}
		public.Next = "undo the change; or to accept the loss, name the resource in Options.AllowDataLoss"
	case errors.Is(problem, plan.Violated):
		public.Cause = marked{parts.Cause, ErrPolicy}
	case isLocked:
		public.Cause = marked{held, ErrLocked}
		public.Next = "wait for that run; a lock ends with its holder and never needs removing"
	case errors.Is(problem, state.ErrNoStack):
		public.Cause = marked{parts.Cause, ErrNoStack}
	case !isTyped:
		return problem
	}
	return public
}

func errorOf(parts diag.Error) *Error {
	return &Error{Resource: URN(parts.Resource), Source: parts.Source, Field: parts.Field, Cause: parts.Cause, Next: parts.Next}
}

// marked is an error that keeps its words and matches a public one.
type marked struct {
	error
	sentinel error
}

func (m marked) Unwrap() error { return m.sentinel }
