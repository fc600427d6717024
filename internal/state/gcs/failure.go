package gcs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// callError is a call that was refused, or got no answer.
type callError struct {
	call      string
	status    int // zero without an answer
	cause     error
	transient bool // the same call may succeed later
	unsent    bool // no connection was made
}

func (e *callError) Error() string {
	if e.status == 0 {
		return fmt.Sprintf("%s got no answer: %v", e.call, e.cause)
	}
	return fmt.Sprintf("%s: %v (%d)", e.call, e.cause, e.status)
}

func (e *callError) Unwrap() error { return e.cause }

// unsure reports whether the call may have taken effect all the same.
func (e *callError) unsure() bool {
	if e.status == 0 {
		return !e.unsent
	}
	return e.status == http.StatusRequestTimeout || e.status >= http.StatusInternalServerError
}

// unsureError is the failure of a call of which some try may have taken effect, or may yet.
type unsureError struct{ error }

func (e unsureError) Unwrap() error { return e.error }

// statusOf returns the status of a refusal, or zero.
func statusOf(err error) int {
	if failed, ok := errors.AsType[*callError](err); ok {
		return failed.status
	}
	return 0
}

func lost(call string, err error) *callError {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	network, ok := errors.AsType[*net.OpError](err)
	return &callError{call: call, cause: err, transient: true, unsent: ok && (network.Op == "dial" || network.Op == "proxyconnect")}
}

func refusal(call string, status int, body []byte) *callError {
	var parsed struct {
		Error struct {
			Message string
			Errors  []struct{ Reason string }
		}
	}
	_ = json.Unmarshal(body, &parsed) // a proxy's page leaves the status to speak
	e := &callError{call: call, status: status, cause: errors.New(cmp.Or(parsed.Error.Message, http.StatusText(status)))}
	e.transient = status == http.StatusTooManyRequests
	if e.unsure() && status != http.StatusNotImplemented {
		e.transient = true
	}
	for _, detail := range parsed.Error.Errors {
		if strings.HasSuffix(strings.ToLower(detail.Reason), "ratelimitexceeded") {
			e.transient = true
		}
	}
	return e
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
