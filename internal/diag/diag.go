// Package diag words problems for users: which resource, which field, why, and
// what to do next. It holds no state and prints nothing.
package diag

import (
	"errors"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
)

// Error is a problem that a user can act on. Only Cause is required. The engine
// fills in Resource and Source for errors that come from a provider.
type Error struct {
	Resource urn.URN
	Source   string // file:line of the declaration or of the bad input
	Field    string
	Cause    error
	Next     string

	// alike are the other resources that Group has let this error stand for.
	alike []urn.URN
}

func (e *Error) Error() string {
	var b strings.Builder
	switch {
	case e.Resource != "" && e.Source != "":
		b.WriteString(e.Resource.Label() + " (" + e.Source + "): ")
	case e.Resource != "":
		b.WriteString(e.Resource.Label() + ": ")
	case e.Source != "":
		b.WriteString(e.Source + ": ")
	}
	if e.Field != "" {
		b.WriteString(e.Field + ": ")
	}
	b.WriteString(e.Cause.Error())
	if e.Next != "" {
		b.WriteString("\n" + NextLine(e.Next))
	}
	return b.String()
}

func (e *Error) Unwrap() error { return e.Cause }

// Split returns the separate problems in err, which errors.Join may have built. An
// error that adds words of its own, as fmt.Errorf does with two %w, stays whole.
func Split(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	if bare := errors.Join(joined.Unwrap()...); bare == nil || bare.Error() != err.Error() {
		return []error{err}
	}
	var all []error
	for _, inner := range joined.Unwrap() {
		all = append(all, Split(inner)...)
	}
	return all
}

// About ties each problem in err to a resource, unless it names one already.
func About(resource urn.URN, source string, err error) error {
	problems := Split(err)
	for i, problem := range problems {
		tied := Error{Cause: problem}
		if direct, ok := problem.(*Error); ok { //nolint:errorlint // a wrapped one must keep its wrapper's words
			tied = *direct
		}
		if tied.Resource == "" {
			tied.Resource = resource
			if tied.Source == "" {
				tied.Source = source
			}
		}
		problems[i] = &tied
	}
	return errors.Join(problems...)
}
