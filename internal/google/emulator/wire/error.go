// Package wire is Google's JSON as the emulator speaks it: it checks what a client
// sent against the schema, shapes what is stored into one version's reply, and
// words errors. It holds no state.
package wire

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// Error is a refusal, fit for an HTTP reply or a failed operation.
type Error struct {
	HTTP    int           `json:"http"`
	Status  string        `json:"status"` // the gRPC name: NOT_FOUND
	Reason  string        `json:"reason"` // the older APIs' word: notFound
	Message string        `json:"message"`
	Details []tree.Object `json:"details,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// AsError returns err as an *Error. Any other error is an internal one.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(http.StatusInternalServerError, "The emulator failed: %v", err)
}

// Errorf returns an error with the status and reason that are usual for an HTTP code.
func Errorf(code int, format string, args ...any) *Error {
	words, ok := map[int][2]string{
		400: {"INVALID_ARGUMENT", "invalid"},
		401: {"UNAUTHENTICATED", "authError"},
		403: {"PERMISSION_DENIED", "forbidden"},
		404: {"NOT_FOUND", "notFound"},
		408: {"DEADLINE_EXCEEDED", "requestTimeout"},
		409: {"ALREADY_EXISTS", "alreadyExists"},
		412: {"FAILED_PRECONDITION", "conditionNotMet"},
		413: {"INVALID_ARGUMENT", "uploadTooLarge"},
		429: {"RESOURCE_EXHAUSTED", "rateLimitExceeded"},
		500: {"INTERNAL", "internalError"},
		501: {"UNIMPLEMENTED", "notImplemented"},
		502: {"UNAVAILABLE", "backendError"},
		503: {"UNAVAILABLE", "backendError"},
		504: {"DEADLINE_EXCEEDED", "backendError"},
	}[code]
	if !ok {
		words = [2]string{"UNKNOWN", "unknown"}
	}
	return &Error{HTTP: code, Status: words[0], Reason: words[1], Message: fmt.Sprintf(format, args...)}
}

// With changes the status and the reason.
func (e *Error) With(status, reason string) *Error {
	e.Status, e.Reason = status, reason
	return e
}

// Invalid refuses the value of a field.
func Invalid(field string, v any, why string) *Error {
	return Errorf(http.StatusBadRequest, "Invalid value for field '%s': '%s'. %s", field, tree.Text(v), why)
}

// Missing refuses a request that lacks a field.
func Missing(field string) *Error {
	return Errorf(http.StatusBadRequest, "Required field '%s' not specified", field).With("INVALID_ARGUMENT", "required")
}

// NotFound says that a resource does not exist.
func NotFound(name string) *Error {
	return Errorf(http.StatusNotFound, "The resource '%s' was not found", name)
}

// Unimplemented says that the real service can do something that the emulator cannot.
func Unimplemented(what string) *Error {
	return Errorf(http.StatusNotImplemented, "The Purlin emulator does not implement %s. Nothing was changed.", what)
}

// ErrorStyle is which details an API's error bodies carry.
type ErrorStyle string

// The styles. The zero value carries a status only.
const (
	Reasons ErrorStyle = "reasons"
	Both    ErrorStyle = "both"
)

// Body returns the HTTP reply for the error.
func (e *Error) Body(style ErrorStyle) tree.Object {
	body := tree.Object{"code": e.HTTP, "message": e.Message}
	if style != Reasons {
		body["status"] = e.Status
	}
	if style == Reasons || style == Both {
		body["errors"] = []any{tree.Object{"domain": "global", "reason": e.Reason, "message": e.Message}}
	}
	if e.Details != nil {
		body["details"] = e.Details
	}
	return tree.Object{"error": body}
}

// GRPCCode returns the number of the error's status.
func (e *Error) GRPCCode() int {
	const unknown = 2
	code := slices.Index([]string{
		"OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND", "ALREADY_EXISTS",
		"PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED", "OUT_OF_RANGE",
		"UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED",
	}, e.Status)
	if code <= 0 {
		return unknown
	}
	return code
}

// OperationCode returns the reason as Compute's operations spell it.
func (e *Error) OperationCode() string {
	if e.Reason == "notFound" || e.Reason == "alreadyExists" {
		return "RESOURCE_" + UpperSnake(e.Reason)
	}
	return UpperSnake(e.Reason)
}

// UpperSnake turns resourceNotReady into RESOURCE_NOT_READY.
func UpperSnake(s string) string {
	var b strings.Builder
	afterLower := false
	for _, r := range s {
		if afterLower && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		afterLower = unicode.IsLower(r)
		b.WriteRune(unicode.ToUpper(r))
	}
	return b.String()
}
