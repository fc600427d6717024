package workspace

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"
)

// connections are what a workspace has open to clouds, so that Close leaves none to a
// process that lives on.
type connections struct {
	mu     sync.Mutex
	pool   *http.Transport
	secure map[*tls.Conn]bool
}

// transport returns the workspace's own pool, whatever has been done to http.DefaultTransport.
func (c *connections) transport() *http.Transport {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pool == nil {
		c.pool = &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext, ForceAttemptHTTP2: true,
			TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: 90 * time.Second, MaxIdleConnsPerHost: 64,
		}
	}
	return c.pool
}

// Track returns a context whose requests' TLS connections end with the workspace.
// Client-go makes a pool for each cluster and run, and gives no way to close it.
func (w *Workspace) Track(ctx context.Context) context.Context {
	c := &w.connections
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if conn, ok := got.Conn.(*tls.Conn); ok {
			c.mu.Lock()
			defer c.mu.Unlock()
			if c.secure == nil {
				c.secure = map[*tls.Conn]bool{}
			}
			c.secure[conn] = true
		}
	}})
}

func (c *connections) close() {
	c.transport().CloseIdleConnections()
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.secure {
		_ = conn.NetConn().Close() // it may be closed already
	}
}
