// Package transport carries JSON calls to Google's APIs, or to an endpoint that
// stands in for them. It follows no redirect, bounds each reply, refuses writes
// in a read-only run, and says which failures are worth another try. It knows
// nothing of resources.
package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/value"
)

// requestsPerHost bounds the calls in flight to one API.
const requestsPerHost = 64

// ErrReadOnly is the cause when a run that must not write tries to.
var ErrReadOnly = errors.New("this run is read-only")

// Client sends calls. It is safe for concurrent use.
type Client struct {
	HTTP *http.Client // from NewHTTP
	// Endpoint, if set, gets the call to https://HOST/PATH as Endpoint/HOST/PATH.
	Endpoint string
	ReadOnly bool
	// Authorize adds credentials to a call.
	Authorize func(context.Context, http.Header) error
	Limits    *Limits
	// Lists lets callers that want the same list at the same time share one.
	Lists singleflight.Group

	reached atomic.Bool // a call has been answered
}

// Request is one call.
type Request struct {
	Verb  string
	URL   string // https://HOST/PATH, escaped
	Query url.Values
	Body  value.Value // null for none
	// Host, if set, takes the call in place of the URL's. An Endpoint stands for both.
	Host string
	// Stream, if not nil, is sent in place of Body, as ContentType.
	Stream      Stream
	ContentType string
	APIVersion  string
	// IfMatch, if set, is the etag that the object must still have.
	IfMatch string
	// Reads is set on a call that changes nothing, whatever its verb.
	Reads bool
}

// Stream is a body that need not fit in memory. Each try opens it anew.
type Stream interface {
	Size() int64
	Open() (io.ReadCloser, error)
}

// slowestUpload is the rate in bytes a second below which a stream runs out of time.
const slowestUpload = 128 << 10

// timeout is how long one try may take.
func (r Request) timeout() time.Duration {
	if r.Stream == nil {
		return attemptTimeout
	}
	return attemptTimeout + time.Duration(r.Stream.Size()/slowestUpload)*time.Second
}

// NewHTTP returns an HTTP client that follows no redirect. Base may be nil.
func NewHTTP(base http.RoundTripper) *http.Client {
	if standard, ok := http.DefaultTransport.(*http.Transport); ok && base == nil {
		pooled := standard.Clone()
		pooled.MaxIdleConnsPerHost = requestsPerHost
		base = pooled
	}
	return &http.Client{
		Transport:     base,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Retry sends a call that is safe to repeat until it is answered or backoff gives up.
func (c *Client) Retry(ctx context.Context, req Request, backoff *Backoff) (value.Value, error) {
	for {
		reply, err := c.Do(ctx, req)
		if !Transient(err) {
			return reply, err
		}
		if err := backoff.After(ctx, err); err != nil {
			return value.Value{}, err
		}
	}
}

// Do sends a call once. An empty reply is an empty object.
func (c *Client) Do(ctx context.Context, req Request) (value.Value, error) {
	reply, err := c.send(ctx, req)
	return reply, c.assess(ctx, err)
}

func (c *Client) send(ctx context.Context, req Request) (value.Value, error) {
	call := req.Verb + " " + req.URL
	if c.ReadOnly && !req.Reads && req.Verb != http.MethodGet {
		return value.Value{}, fmt.Errorf("%s was not sent: %w", call, ErrReadOnly)
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(req.URL, "https://"), "/")
	release, err := c.Limits.Acquire(ctx, "requests "+host, requestsPerHost, nil)
	if err != nil {
		return value.Value{}, err
	}
	defer release()
	attempt, cancel := context.WithTimeout(ctx, req.timeout())
	defer cancel()
	prepared, err := c.prepare(attempt, req)
	if err != nil {
		return value.Value{}, err
	}
	if req.Stream != nil {
		if prepared.Body, err = req.Stream.Open(); err != nil {
			return value.Value{}, err
		}
		prepared.ContentLength = req.Stream.Size()
	}
	response, err := c.HTTP.Do(prepared)
	if err != nil {
		return value.Value{}, lost(call, err)
	}
	defer response.Body.Close()
	return decode(call, response)
}

func (c *Client) prepare(ctx context.Context, req Request) (*http.Request, error) {
	target := req.URL
	if c.Endpoint != "" {
		target = strings.TrimSuffix(c.Endpoint, "/") + "/" + strings.TrimPrefix(target, "https://")
	} else if _, path, _ := strings.Cut(strings.TrimPrefix(target, "https://"), "/"); req.Host != "" {
		target = "https://" + req.Host + "/" + path
	}
	if len(req.Query) > 0 {
		target += "?" + req.Query.Encode()
	}
	var body io.Reader
	contentType := "application/json"
	if req.Stream != nil {
		body, contentType = http.NoBody, req.ContentType // send opens it, once nothing else can fail
	} else if !req.Body.IsNull() {
		body = bytes.NewReader(req.Body.JSON())
	}
	prepared, err := http.NewRequestWithContext(ctx, req.Verb, target, body)
	if err != nil {
		return nil, fmt.Errorf("%s %s is not a valid request", req.Verb, req.URL)
	}
	prepared.Header.Set("User-Agent", "purlin")
	if body != nil {
		prepared.Header.Set("Content-Type", contentType)
	}
	if req.IfMatch != "" {
		prepared.Header.Set("If-Match", req.IfMatch)
	}
	if req.APIVersion != "" {
		prepared.Header.Set("X-Goog-Api-Version", req.APIVersion)
	}
	if c.Authorize != nil {
		err = c.Authorize(httplog.Show(ctx, httplog.Nothing), prepared.Header) // it may fetch a token
	}
	return prepared, err
}

func lost(call string, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its text holds the query, which may hold a secret
	}
	network, ok := errors.AsType[*net.OpError](err)
	return &LostError{Call: call, Err: err, Unsent: ok && (network.Op == "dial" || network.Op == "proxyconnect")}
}

func decode(call string, response *http.Response) (value.Value, error) {
	data, err := io.ReadAll(io.LimitReader(response.Body, value.MaxBytes+1))
	switch {
	case err != nil:
		return value.Value{}, lost(call, err)
	case len(data) > value.MaxBytes:
		return value.Value{}, &ReplyError{call, fmt.Errorf("it is larger than the limit of %d MiB", value.MaxBytes>>20)}
	case response.StatusCode/100 == 3:
		return value.Value{}, &diag.Error{
			Cause: fmt.Errorf("%s was answered with a redirect (%d), which Purlin does not follow", call, response.StatusCode),
			Next:  "check PURLIN_GOOGLE_ENDPOINT and any proxy between this machine and Google",
		}
	case response.StatusCode == http.StatusNotFound && !namesMissingObject(data):
		return value.Value{}, &diag.Error{
			Cause: fmt.Errorf("%s was answered with a 404 that is not about the resource: %w", call, ErrNoRoute),
			Next:  "check PURLIN_GOOGLE_ENDPOINT and any proxy, and that Google still serves this version of the API",
		}
	case response.StatusCode/100 != 2:
		return value.Value{}, refusal(call, response, data)
	case len(bytes.TrimSpace(data)) == 0:
		return value.Object{}.Value(), nil
	}
	reply, err := value.ParseJSON(data)
	if err == nil && reply.Kind() != value.KindObject {
		err = fmt.Errorf("it is a %s, not an object", reply.Kind())
	}
	if err != nil {
		return value.Value{}, &ReplyError{call, err}
	}
	return reply, nil
}
