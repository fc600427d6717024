package kubeapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/purlin-iac/purlin/internal/value"
)

// The content types of request bodies.
const (
	JSON      = "application/json"
	Apply     = "application/apply-patch+yaml"
	JSONPatch = "application/json-patch+json"
)

// Request is one call. Its Path is already escaped.
type Request struct {
	Method, Path string
	Query        url.Values
	ContentType  string
	Accept       string // JSON if empty
	Body         value.Value
	// Status, if set, is told of each wait for another try.
	Status func(string)
}

// Reply is a successful answer.
type Reply struct {
	Object   value.Value
	Warnings []string
}

// Get reads an object or a list.
func (c *Client) Get(ctx context.Context, path string, query url.Values) (value.Value, error) {
	reply, err := c.Do(ctx, Request{Method: http.MethodGet, Path: path, Query: query})
	return reply.Object, err
}

// Do sends a request. It is repeated when the server asks for that. A read, or a write that was never
// sent, also outlasts an outage of a server that has answered before. A write that may have happened is never repeated.
func (c *Client) Do(ctx context.Context, request Request) (Reply, error) {
	const longestPause = 2 * time.Second
	retries := retrier{client: c, readOnly: request.Method == http.MethodGet || request.Query.Has("dryRun")}
	for attempt := 1; ; attempt++ {
		reply, err := c.once(ctx, request)
		retry := retries.again(ctx, request.Method, err)
		wait := max(Status(err).retryAfter, min(time.Duration(attempt)*50*time.Millisecond, longestPause))
		if retry && request.Status != nil {
			request.Status(fmt.Sprintf("retry %d in %s: %v", attempt, wait, err))
		}
		if !retry || Pause(ctx, wait) != nil {
			return reply, err
		}
	}
}

// Pause sleeps, unless the context ends first.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func (c *Client) once(ctx context.Context, request Request) (Reply, error) {
	response, err := c.send(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, value.MaxBytes+1))
	if err != nil {
		return Reply{}, fmt.Errorf("reading the API server's reply: %w", err)
	}
	if len(data) > value.MaxBytes {
		return Reply{}, fmt.Errorf("the API server's reply is larger than the limit of %d MiB", value.MaxBytes>>20)
	}
	if response.StatusCode < http.StatusInternalServerError {
		c.presence.noteAnswer()
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return Reply{}, newStatusError(response.StatusCode, data, time.Duration(min(seconds, 60))*time.Second)
	}
	var reply Reply
	if reply.Object, err = value.ParseJSON(data); err != nil {
		return Reply{}, fmt.Errorf("the API server's reply is not JSON: %w", err)
	}
	warnings, _ := utilnet.ParseWarningHeaders(response.Header["Warning"]) // a malformed one is not worth failing for
	for _, warning := range warnings {
		reply.Warnings = append(reply.Warnings, warning.Text)
	}
	return reply, nil
}

func (c *Client) send(ctx context.Context, request Request) (*http.Response, error) {
	address := c.Server + request.Path
	if len(request.Query) > 0 {
		address += "?" + request.Query.Encode()
	}
	var body io.Reader
	if !request.Body.IsNull() {
		body = bytes.NewReader(request.Body.JSON())
	}
	call, err := http.NewRequestWithContext(ctx, request.Method, address, body)
	if err != nil {
		return nil, err
	}
	call.Header.Set("Accept", cmp.Or(request.Accept, JSON))
	if body != nil {
		call.Header.Set("Content-Type", request.ContentType)
	}
	response, err := c.HTTP.Do(call)
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the URL would only repeat what the caller says
	}
	return response, err
}

// AwaitChange watches an object, and returns when it has changed since the given
// version or after a few seconds. The caller reads the object to see.
func (c *Client) AwaitChange(ctx context.Context, collection, name, version string) {
	watchCtx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	response, err := c.watch(watchCtx, collection, name, version)
	if err == nil {
		defer response.Body.Close()
		start := make([]byte, len(`{"type":"ERROR"`))
		_, err = io.ReadFull(response.Body, start)
		if err == nil && response.StatusCode == http.StatusOK && !bytes.HasSuffix(start, []byte(`"ERROR"`)) {
			return
		}
	}
	_ = Pause(watchCtx, 500*time.Millisecond) // where watching fails, this makes it polling
}

func (c *Client) watch(ctx context.Context, collection, name, version string) (*http.Response, error) {
	return c.send(ctx, Request{Method: http.MethodGet, Path: collection, Query: url.Values{
		"watch": {"true"}, "resourceVersion": {version}, "fieldSelector": {"metadata.name=" + name},
	}})
}

// LastState returns an object as it was when it was deleted, from the events since it was seen. It is null if those cannot be had.
func (c *Client) LastState(ctx context.Context, collection string, seen value.Value) value.Value {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	response, err := c.watch(ctx, collection, seen.Get("metadata", "name").Text(), seen.Get("metadata", "resourceVersion").Text())
	if err != nil {
		return value.Value{}
	}
	defer response.Body.Close()
	for events := json.NewDecoder(io.LimitReader(response.Body, value.MaxBytes)); ; {
		var event struct {
			Type   string
			Object json.RawMessage
		}
		if events.Decode(&event) != nil {
			return value.Value{}
		}
		if event.Type == "DELETED" {
			last, _ := value.ParseJSON(event.Object) // null if it cannot be read
			return last
		}
	}
}
