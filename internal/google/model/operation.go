package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// operationFailure is an operation that ended with an error. Its outcome is known,
// whatever status it stands for.
type operationFailure struct{ error }

func (f operationFailure) Unwrap() error { return f.error }

// IsOperationFailure reports whether an error is that of an operation that has ended.
func IsOperationFailure(err error) bool {
	_, ok := errors.AsType[operationFailure](err)
	return ok
}

// Finished reports whether an operation has ended. A reply that is no operation has.
func Finished(conventions quirks.Conventions, style schema.OperationStyle, operation value.Value) bool {
	if style == schema.LongRunning {
		return operation.Get("done").Bool()
	}
	isStatus := func(word string) bool { return strings.EqualFold(operation.Get("status").Text(), word) }
	return style == "" || slices.ContainsFunc(conventions.OperationDone, isStatus)
}

// operationError returns the error of a finished operation, in any style.
func operationError(conventions quirks.Conventions, operation value.Value) error {
	body := operation.Get("error")
	if body.IsZero() {
		return nil
	}
	status, _ := operation.Get("httpErrorStatusCode").Int()
	failure := transport.NewError("the operation failed", int(status), body)
	if failure.Message == "" {
		for _, field := range conventions.OperationMessages {
			failure.Message += operation.Get(field).Text()
		}
	}
	return operationFailure{failure}
}

// Outcome returns the error of the last reply to a write, if that is a failed operation.
func Outcome(conventions quirks.Conventions, style schema.OperationStyle, operation value.Value) error {
	if style == "" {
		return nil
	}
	err := operationError(conventions, operation)
	if message := operation.Get("statusMessage").Text(); err == nil && style == schema.Container && message != "" {
		return operationFailure{errors.New("the operation failed: " + message)}
	}
	return err
}

// Classify marks a failure that the quirks know to pass.
func (k *Kind) Classify(err error) error {
	if e, ok := errors.AsType[*transport.Error](err); ok && IsAmong(k.Rules.Retry, e) {
		e.Passing = true
	}
	return err
}
