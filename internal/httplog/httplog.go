// Package httplog describes HTTP exchanges for --debug. It never logs a header, and
// logs a body only where the caller has vouched that it holds no secret; of any other
// it gives the size. Deciding what is secret is the providers' job, and printing the CLI's.
package httplog

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

// longestBody is the size past which a body is only counted.
const longestBody = 64 << 10

// Log takes one entry for each exchange. A nil Log logs nothing.
type Log struct {
	// Print may be called concurrently.
	Print func(entry string)
	// Scrub masks the secrets that the run knows of.
	Scrub func(text string) string
}

// Parts says which bodies of an exchange hold no secret. The query goes with Request.
type Parts uint8

// The parts of an exchange.
const (
	Request Parts = 1 << iota
	Reply
	Nothing Parts = 0
)

type partsKey struct{}

// Show vouches for these parts, and no others, of the calls made under the result.
func Show(ctx context.Context, parts Parts) context.Context {
	return context.WithValue(ctx, partsKey{}, parts)
}

// Wrap returns a transport that logs each exchange once its reply is closed.
func (l *Log) Wrap(next http.RoundTripper) http.RoundTripper {
	if l == nil {
		return next
	}
	return &transport{l, next}
}

type transport struct {
	*Log
	next http.RoundTripper
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	shown, _ := request.Context().Value(partsKey{}).(Parts)
	began := time.Now()
	finish := func(outcome string, reply *sample) {
		showRequest, showReply := shown&Request != 0, shown&Reply != 0
		took := time.Since(began).Round(time.Millisecond)
		summary := fmt.Sprintf("%s %s: %s in %v", request.Method, address(request.URL, showRequest), outcome, took)
		t.Print(t.Scrub(summary) + t.body("sent", sent(request), showRequest) + t.body("received", reply, showReply))
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		finish(err.Error(), &sample{})
		return nil, err
	}
	reply := &replyBody{ReadCloser: response.Body}
	reply.closed = sync.OnceFunc(func() { finish(fmt.Sprint(response.StatusCode), &reply.sample) })
	response.Body = reply
	return response, nil
}

// address leaves out the user and password, and the values of a query that nobody
// vouched for, apart from those that Purlin itself chooses.
func address(u *url.URL, shown bool) string {
	ours := []string{"dryRun", "fieldManager", "fieldValidation", "force", "limit", "resourceVersion", "view", "watch"}
	query := u.Query()
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, text := range query[name] {
			text = url.QueryEscape(text)
			if !shown && !slices.Contains(ours, name) {
				text = "[withheld]"
			}
			pairs = append(pairs, url.QueryEscape(name)+"="+text)
		}
	}
	return strings.TrimSuffix(u.Scheme+"://"+u.Host+u.EscapedPath()+"?"+strings.Join(pairs, "&"), "?")
}

// body withholds one that repeats a known secret too, since it may hold others.
func (l *Log) body(label string, s *sample, shown bool) string {
	if s.size == 0 {
		return ""
	}
	if shown && s.size == int64(len(s.start)) {
		// Written anew, it is one line, and escaped in the way that Scrub knows.
		if tree, err := value.ParseJSON(s.start); err == nil {
			if text := string(tree.JSON()); l.Scrub(text) == text {
				return fmt.Sprintf("\n  %s %s", label, text)
			}
		}
	}
	return fmt.Sprintf("\n  %s %d bytes", label, s.size)
}

// sample is the start of a body, and its size.
type sample struct {
	start []byte
	size  int64
}

func (s *sample) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	s.start = append(s.start, data[:min(len(data), longestBody-len(s.start))]...)
	return len(data), nil
}

func sent(request *http.Request) *sample {
	if request.GetBody != nil {
		if body, err := request.GetBody(); err == nil {
			defer body.Close()
			s := &sample{}
			if _, err := io.Copy(s, body); err == nil {
				return s
			}
		}
	}
	return &sample{size: max(request.ContentLength, 0)}
}

// replyBody samples what its reader takes, so that a stream is not held up.
type replyBody struct {
	io.ReadCloser
	sample sample
	closed func()
}

func (b *replyBody) Read(data []byte) (int, error) {
	return io.TeeReader(b.ReadCloser, &b.sample).Read(data)
}

func (b *replyBody) Close() error {
	defer b.closed()
	return b.ReadCloser.Close()
}
