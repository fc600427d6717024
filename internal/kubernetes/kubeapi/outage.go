package kubeapi

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// longestOutage bounds the wait of a request that has no deadline. An upgrade takes a zonal GKE control plane away for minutes.
const longestOutage = 5 * time.Minute

// presence is what a client knows of whether its server is there.
type presence struct {
	mu        sync.Mutex
	reached   bool      // a server that has never answered is not waited for
	awaySince time.Time // zero while it answers
}

func (p *presence) noteAnswer() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reached, p.awaySince = true, time.Time{}
}

// worthWaiting notes that the server is away. All requests count the outage from its start.
func (p *presence) worthWaiting(ctx context.Context) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.awaySince.IsZero() {
		p.awaySince = time.Now()
	}
	_, hasDeadline := ctx.Deadline()
	return p.reached && (hasDeadline || time.Since(p.awaySince) < longestOutage)
}

// unsent reports whether a request failed before it left this machine.
func unsent(err error) bool {
	op, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && (op.Op == "dial" || op.Op == "proxyconnect")
}

// disconnected reports whether a connection could not be made, or broke.
func disconnected(err error) bool {
	if op, isNetwork := errors.AsType[*net.OpError](err); isNetwork {
		return op.Op != "remote error" // that is the server refusing a certificate
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || utilnet.IsTimeout(err) {
		return true
	}
	return utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err)
}

// away reports whether the server as a whole is away. A failure may be of one
// route only, such as an aggregated API that is down, so a read of something else decides.
func (c *Client) away(ctx context.Context) bool {
	_, err := c.once(ctx, Request{Method: http.MethodGet, Path: probePath})
	return Status(err).Code >= http.StatusInternalServerError || disconnected(err)
}

// retrier decides whether one request is sent again.
type retrier struct {
	client   *Client
	readOnly bool // the request changes nothing
	// How often it has been throttled, and how often it has failed.
	throttled, failed int
	sawOutage         bool
}

func (r *retrier) again(ctx context.Context, method string, err error) bool {
	const mostThrottled, quickTries = 20, 3
	code := Status(err).Code
	switch {
	case err == nil || ctx.Err() != nil:
		return false
	case code == http.StatusTooManyRequests:
		r.throttled++
		return r.throttled <= mostThrottled
	case unsent(err):
		return r.client.presence.worthWaiting(ctx)
	case !r.readOnly, code < http.StatusInternalServerError && !disconnected(err):
		return false
	case method != http.MethodGet && code == http.StatusInternalServerError: // that is a dry run's answer
		return false
	}
	if r.failed++; r.failed <= quickTries {
		return true
	}
	if r.client.away(ctx) {
		r.sawOutage = true
		return r.client.presence.worthWaiting(ctx)
	}
	justBack := r.sawOutage // the server may have returned between the request and the probe
	r.sawOutage = false
	return justBack
}
