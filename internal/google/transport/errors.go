package transport

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

// Error is a failure that the service reported, in a reply or in an operation.
type Error struct {
	Call       string
	Code       int      // the HTTP status, or the one that an operation's error stands for
	Reasons    []string // such as ABORTED and resourceNotReady
	Message    string
	RetryAfter time.Duration
	Passing    bool // the caller knows that this refusal does not last
	// fromRPC is set if Code stands for the gRPC code of an operation. Such a status alone is no
	// reason to try again: a quota that has failed a cluster after half an hour would fail the next one.
	fromRPC bool
	judged  bool          // by Classify
	lasts   time.Duration // how long a passing refusal may last, if that is known
}

func (e *Error) Error() string {
	text := e.Call + ": " + e.Message
	var tags []string
	if e.Code != 0 {
		tags = append(tags, strconv.Itoa(e.Code))
	}
	if len(e.Reasons) > 0 {
		tags = append(tags, e.Reasons[0])
	}
	if len(tags) > 0 {
		text += " (" + strings.Join(tags, " ") + ")"
	}
	return text
}

// has ignores case and underscores: operations spell reasons in capitals.
func (e *Error) has(reasons ...string) bool {
	return slices.ContainsFunc(e.Reasons, func(reason string) bool {
		return slices.Contains(reasons, strings.ToLower(strings.ReplaceAll(reason, "_", "")))
	})
}

// LostError is a call that got no answer.
type LostError struct {
	Call    string
	Err     error
	Unsent  bool // no connection was made
	reached bool // the client has had answers before, so its address is right
}

func (e *LostError) Error() string { return fmt.Sprintf("%s got no answer: %v", e.Call, e.Err) }
func (e *LostError) Unwrap() error { return e.Err }

// ReplyError is an answer that cannot be used.
type ReplyError struct {
	Call string
	Err  error
}

func (e *ReplyError) Error() string {
	return fmt.Sprintf("the reply to %s cannot be read: %v", e.Call, e.Err)
}

// ErrNoRoute is the cause when a server does not know a call's URL, which says nothing of the object behind it.
var ErrNoRoute = errors.New("the server has no such method")

// namesMissingObject reports whether the body of a 404 is a Google service's word that something
// does not exist. Google's front end and proxies answer an unknown URL with a page instead.
func namesMissingObject(data []byte) bool {
	body, _ := value.ParseJSON(data)
	if code, _ := body.Get("error", "code").Int(); code != http.StatusNotFound {
		return false
	}
	message := strings.ToLower(body.Get("error", "message").Text())
	aboutRoute := []string{"requested url", "method not found", "unknown method", "api version", "api not found"}
	return !slices.ContainsFunc(aboutRoute, func(words string) bool { return strings.Contains(message, words) })
}

func refusal(call string, response *http.Response, data []byte) *Error {
	body, _ := value.ParseJSON(data) // a proxy's page leaves the status to speak
	e := NewError(call, response.StatusCode, body.Get("error"))
	if e.Message == "" {
		e.Message = http.StatusText(e.Code)
	}
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		e.RetryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		e.RetryAfter = time.Until(date)
	}
	return e
}

// NewError reads the error object of a reply or an operation, in any of Google's forms.
func NewError(call string, code int, body value.Value) *Error {
	e := &Error{Call: call, Code: code, Message: body.Get("message").Text()}
	var messages []string
	for _, item := range slices.Concat(body.Get("errors").Items(), body.Get("details").Items()) {
		e.addReason(item.Get("reason"))
		e.addReason(item.Get("code"))
		if message := item.Get("message").Text(); message != "" {
			messages = append(messages, message)
		}
	}
	e.addReason(body.Get("status"))
	if e.Message == "" {
		e.Message = strings.Join(messages, "; ")
	}
	if rpc, ok := body.Get("code").Int(); ok && code == 0 {
		var reason string
		e.Code, reason = rpcStatus(rpc)
		e.fromRPC = true
		e.addReason(value.String(reason))
	}
	return e
}

func (e *Error) addReason(reason value.Value) {
	if reason.Text() != "" {
		e.Reasons = append(e.Reasons, reason.Text())
	}
}

// rpcStatus returns the HTTP status and the name of a gRPC code, as google.rpc.Code pairs them.
func rpcStatus(code int64) (int, string) {
	statuses := [...]struct {
		http int
		name string
	}{
		1:  {499, "CANCELLED"},
		2:  {http.StatusInternalServerError, "UNKNOWN"},
		3:  {http.StatusBadRequest, "INVALID_ARGUMENT"},
		4:  {http.StatusGatewayTimeout, "DEADLINE_EXCEEDED"},
		5:  {http.StatusNotFound, "NOT_FOUND"},
		6:  {http.StatusConflict, "ALREADY_EXISTS"},
		7:  {http.StatusForbidden, "PERMISSION_DENIED"},
		8:  {http.StatusTooManyRequests, "RESOURCE_EXHAUSTED"},
		9:  {http.StatusBadRequest, "FAILED_PRECONDITION"},
		10: {http.StatusConflict, "ABORTED"},
		11: {http.StatusBadRequest, "OUT_OF_RANGE"},
		12: {http.StatusNotImplemented, "UNIMPLEMENTED"},
		13: {http.StatusInternalServerError, "INTERNAL"},
		14: {http.StatusServiceUnavailable, "UNAVAILABLE"},
		15: {http.StatusInternalServerError, "DATA_LOSS"},
		16: {http.StatusUnauthorized, "UNAUTHENTICATED"},
	}
	if code < 1 || code >= int64(len(statuses)) {
		return 0, fmt.Sprintf("code %d", code)
	}
	return statuses[code].http, statuses[code].name
}

// Code returns the status of a failure that the service reported, or 0.
func Code(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return 0
}

// Transient reports whether the same call may succeed later.
func Transient(err error) bool {
	if _, ok := errors.AsType[*LostError](err); ok {
		return true
	}
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	overloaded := !e.fromRPC && slices.Contains([]int{408, 429, 500, 502, 503, 504}, e.Code)
	return e.Passing || overloaded || e.has("ratelimitexceeded", "userratelimitexceeded", "operationinprogress", "resourcenotready")
}

// Unsure reports whether a call that failed may have taken effect all the same.
func Unsure(err error) bool {
	if e, ok := errors.AsType[*LostError](err); ok {
		return !e.Unsent
	}
	_, unreadable := errors.AsType[*ReplyError](err)
	code := Code(err)
	return unreadable || code == http.StatusRequestTimeout || code >= 500 && code != http.StatusNotImplemented
}

// Refused reports whether a call was turned down for a reason that a repeat would meet again.
func Refused(err error) bool {
	return errors.Is(err, ErrNoRoute) || Code(err) != 0 && !Transient(err) && !Unsure(err)
}

// Answered reports whether a failure is the service's own last word on a call. After a gateway's, the call may still be running.
func Answered(err error) bool {
	code := Code(err)
	return code != 0 && code != http.StatusBadGateway && code != http.StatusGatewayTimeout
}

// Barred reports whether a call failed for a reason that holds for the whole project or caller, whatever it asked about.
func Barred(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	if Transient(e) || strings.Contains(e.Message, "has not been used in project") {
		return true
	}
	return e.has("servicedisabled", "accessnotconfigured", "billingdisabled", "userprojectdenied",
		"accesstokenscopeinsufficient", "securitypolicyviolated", "quotaexceeded", "dailylimitexceeded")
}

// Stale reports whether another writer came between a read and the write built on it.
func Stale(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && !e.Passing && (e.Code == http.StatusPreconditionFailed || e.has("aborted", "conditionnotmet"))
}

// Exists reports whether a create found its name taken, as opposed to its parent busy.
func Exists(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.has("alreadyexists", "resourcealreadyexists") || e.Code == http.StatusConflict && !Transient(e) && !Stale(e))
}
