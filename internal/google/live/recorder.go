package live

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
)

// exchange is a call and its answer. Of its headers only the token is kept, so that the scrubber can look for it.
type exchange struct {
	verb, url   string
	token       string
	body, reply []byte
	status      int
}

// recorder keeps the provider's calls to Google's APIs, and none of those that fetch a token.
type recorder struct {
	next     http.RoundTripper
	endpoint string

	mu        sync.Mutex
	exchanges []exchange
}

// RoundTrip implements http.RoundTripper.
func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.UserAgent() != "purlin" || req.URL.Host == "iamcredentials.googleapis.com" {
		return r.next.RoundTrip(req)
	}
	e := exchange{verb: req.Method, url: req.URL.String(), token: strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")}
	if r.endpoint != "" {
		e.url = "https://" + strings.TrimPrefix(e.url, strings.TrimSuffix(r.endpoint, "/")+"/")
	}
	if req.GetBody != nil {
		body, _ := req.GetBody() // it is in memory
		e.body, _ = io.ReadAll(body)
	}
	response, err := r.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	e.status = response.StatusCode
	if e.reply, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	}
	answer := *response
	answer.Body = io.NopCloser(bytes.NewReader(e.reply))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exchanges = append(r.exchanges, e)
	return &answer, nil
}

// take returns what has been recorded, and starts anew.
func (r *recorder) take() []exchange {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.exchanges
	r.exchanges = nil
	return taken
}
