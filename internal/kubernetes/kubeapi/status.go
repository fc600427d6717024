package kubeapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// StatusError is the API server's refusal.
type StatusError struct {
	Code                  int `json:"-"`
	Kind, Reason, Message string
	Details               struct {
		Kind, Name string
		Causes     []Cause
	}
	retryAfter time.Duration
}

// Cause is one of the reasons for a refusal.
type Cause struct{ Reason, Message, Field string }

func newStatusError(code int, body []byte, retryAfter time.Duration) *StatusError {
	e := &StatusError{Code: code, retryAfter: retryAfter}
	if json.Unmarshal(body, e) != nil || e.Message == "" {
		e.Message = fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	}
	return e
}

func (e *StatusError) Error() string { return e.Message }

// Status returns the refusal in err, or one with code 0 if there is none.
func Status(err error) *StatusError {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status
	}
	return &StatusError{}
}

// NotFound reports whether the object, its namespace or its kind does not exist.
func (e *StatusError) NotFound() bool { return e.Code == http.StatusNotFound }

// Missing reports whether the API server itself says that the object with a name does not exist.
func (e *StatusError) Missing(name string) bool {
	return e.NotFound() && e.Kind == "Status" && e.Details.Name == name
}

// Forbidden reports whether the user lacks the right.
func (e *StatusError) Forbidden() bool { return e.Code == http.StatusForbidden }

// Final reports whether the API server itself failed the request and is done with it, so that a read shows
// whether it wrote. After a gateway's error, a timeout or trouble with the store, the write may yet land.
func (e *StatusError) Final() bool {
	if e.Code != http.StatusInternalServerError || e.Kind != "Status" || strings.HasSuffix(e.Reason, "Timeout") {
		return false
	}
	// A webhook that times out holds no write.
	return e.says("conversion webhook") || !e.says("etcd", "rpc error", "timeout", "timed out", "deadline exceeded", "context canceled")
}

// AdmissionPending reports whether a write failed on a webhook that does not answer, or on a quota that is being counted.
func (e *StatusError) AdmissionPending() bool {
	switch e.Code {
	case http.StatusInternalServerError:
		return e.says("failed calling webhook", "conversion webhook")
	case http.StatusConflict: // writes to one namespace race to update its quota
		return e.Details.Kind == "resourcequotas"
	}
	return e.Forbidden() && e.says("status unknown for quota")
}

// Unconvertible reports whether the object has fields that the version of one of its managers lacks.
func (e *StatusError) Unconvertible() bool {
	return e.Code == http.StatusInternalServerError && e.says("field not declared in schema") && !e.Invalid()
}

func (e *StatusError) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(e.Message), phrase) })
}

// NotServed reports whether the server has no such kind in that version.
func (e *StatusError) NotServed() bool { return e.NotFound() && e.Details.Name == "" }

// FieldConflicts returns the fields of an apply that other managers own.
func (e *StatusError) FieldConflicts() []Cause {
	return slices.DeleteFunc(slices.Clone(e.Details.Causes), func(c Cause) bool { return c.Reason != "FieldManagerConflict" })
}

// Stale reports whether a precondition on the uid or the resourceVersion failed.
func (e *StatusError) Stale() bool {
	// To an apply, another object's uid is an attempt to change that field.
	return e.Code == http.StatusConflict && len(e.FieldConflicts()) == 0 || slices.Contains(e.Immutable(), "metadata.uid")
}

// Invalid reports whether the server found fault with the object itself.
func (e *StatusError) Invalid() bool {
	return e.Code == http.StatusBadRequest || e.Code == http.StatusUnprocessableEntity || e.Code == http.StatusRequestEntityTooLarge ||
		e.Code == http.StatusInternalServerError && strings.HasPrefix(e.Message, "failed to create typed patch object")
}

// Immutable returns the fields that the server says cannot change. It looks at
// the end of a message only, since the start may quote the user's value.
func (e *StatusError) Immutable() []string {
	var fields []string
	for _, cause := range e.Details.Causes {
		if strings.HasSuffix(strings.TrimSuffix(cause.Message, " when `immutable` is set"), "field is immutable") {
			fields = append(fields, cause.Field)
		}
	}
	return fields
}

// Unwritten reports whether a write that ended in err certainly changed nothing.
func Unwritten(err error) bool {
	if unsent(err) || errors.Is(err, ErrReadOnly) {
		return true
	}
	status := Status(err)
	if status.Code == http.StatusInternalServerError {
		admission := status.says("failed calling webhook", "denied the request") // it comes before storage
		tooLarge := status.says("request is too large", "message larger than max")
		return admission || tooLarge || status.Invalid() || status.Unconvertible()
	}
	return status.Code != 0 && status.Code < http.StatusInternalServerError && status.Code != http.StatusRequestTimeout
}
