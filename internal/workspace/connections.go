package workspace

import (
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
)

// connections are what a workspace has open to clouds, so that Close leaves none to a
// process that lives on.
type connections struct {
	mu       sync.Mutex
	pool     *http.Transport
	clusters kubeapi.Connections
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

func (c *connections) close() {
	c.transport().CloseIdleConnections()
	c.clusters.Close()
}
