package google

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// errForgotten is the cause when the service no longer knows an operation.
var errForgotten = errors.New("the service no longer knows the operation")

// errUnwatchable is the cause when the service refuses to show an operation.
var errUnwatchable = errors.New("the operation cannot be read")

// operationFailure is an operation that ended with an error. Its outcome is known,
// whatever status it stands for.
type operationFailure struct{ error }

func (f operationFailure) Unwrap() error { return f.error }

func isOperationFailure(err error) bool {
	_, ok := errors.AsType[operationFailure](err)
	return ok
}

func finished(style schema.OperationStyle, operation value.Value) bool {
	if style == schema.LongRunning {
		return operation.Get("done").Bool()
	}
	return style == "" || strings.EqualFold(operation.Get("status").Text(), "done")
}

// operationError returns the error of a finished operation, in any style.
func operationError(operation value.Value) error {
	body := operation.Get("error")
	if body.IsZero() {
		return nil
	}
	status, _ := operation.Get("httpErrorStatusCode").Int()
	failure := transport.NewError("the operation failed", int(status), body)
	if failure.Message == "" {
		failure.Message = operation.Get("statusMessage").Text() + operation.Get("httpErrorMessage").Text()
	}
	return operationFailure{failure}
}

func outcome(style schema.OperationStyle, operation value.Value) error {
	if style == "" {
		return nil
	}
	err := operationError(operation)
	if message := operation.Get("statusMessage").Text(); err == nil && style == schema.Container && message != "" {
		return operationFailure{errors.New("the operation failed: " + message)}
	}
	return err
}

// operationName returns the name to poll an operation by, relative to the API's
// root. It never holds a host, so no link can lead a call elsewhere.
func (k *kind) operationName(m *schema.Method, req transport.Request, operation value.Value) (string, error) {
	name, called := operation.Get("name").Text(), strings.TrimPrefix(req.URL, k.root)
	segments := strings.Split(name, "/")
	switch {
	case m.Operation == schema.DNS && !operation.Get("id").IsZero():
		if m.Response != k.object {
			called += "/operations"
		}
		return called + "/" + resname.Join([]string{operation.Get("id").Text()}), nil
	case name == "":
		return "", &transport.ReplyError{Call: req.Verb + " " + req.URL, Err: errors.New("it is an unfinished operation with no name")}
	case m.Operation == schema.LongRunning && slices.Contains(segments, "operations"):
		return resname.Join(segments), nil
	case m.Operation == schema.LongRunning:
		return "operations/" + resname.Join(segments), nil
	}
	link := strings.Split(operation.Get("selfLink").Text(), "/")
	if m.Operation == schema.Container && strings.Contains(called, "/locations/") {
		link = nil // it has the old form, with zones
	}
	if start := slices.IndexFunc(link, func(s string) bool { return resname.IsRoot(s) || s == "locations" }); start >= 0 && slices.Contains(link[start:], "operations") {
		return resname.Join(link[start:]), nil
	}
	return scopeOf(called) + "/operations/" + resname.Join([]string{name}), nil
}

// scopeOf returns the project and the place that a relative path starts with.
func scopeOf(path string) string {
	segments := strings.Split(path, "/")
	length := min(2, len(segments))
	if len(segments) > 2 && segments[2] == "global" {
		length = 3
	} else if len(segments) > 3 && resname.IsScope(segments[2]) {
		length = 4
	}
	return strings.Join(segments[:length], "/")
}

// pollRoot returns the URL that the names of operations follow. A few APIs keep
// theirs under an older version.
func (k *kind) pollRoot() string {
	if m := k.api.Methods["operations.get"]; m != nil {
		if version, ok := strings.CutSuffix(m.Path, "{+name}"); ok && strings.Count(version, "/") == 1 {
			return k.api.RootURL + k.api.ServicePath + version
		}
	}
	return k.root
}

// await polls an operation to its end, and returns its last state and its error.
func (w *write) await(ctx context.Context, m *schema.Method, name string) (value.Value, error) {
	w.status("waiting for operation " + name[strings.LastIndexByte(name, '/')+1:])
	req := transport.Request{Verb: http.MethodGet, URL: w.pollRoot() + name, APIVersion: m.APIVersion, Host: w.regionalHost(strings.Split(name, "/"))}
	// A new operation may take a moment to become visible.
	pace, unseen := w.cloud.polling(0), w.cloud.polling(readLag)
	known, _ := w.paces.LoadOrStore(m, new(transport.Pace))
	usual := known.(*transport.Pace)
	var operation value.Value
	err := usual.Lead(ctx, pace)
	for err == nil {
		operation, err = w.cloud.client.Retry(ctx, req, w.cloud.retrying(w.status))
		switch {
		case transport.Code(err) == http.StatusNotFound && unseen.Spent():
			return operation, fmt.Errorf("%w %s", errForgotten, name)
		case transport.Code(err) == http.StatusNotFound:
			err = unseen.Pause(ctx)
		case transport.Refused(err):
			err = fmt.Errorf("%w: %w", errUnwatchable, err)
		case err == nil && finished(m.Operation, operation):
			usual.Learn(pace)
			return operation, outcome(m.Operation, operation)
		case err == nil:
			err = pace.Pause(ctx)
		}
	}
	return operation, &unsettled{fmt.Errorf("the end of operation %s was not seen: %w", name, err)}
}
