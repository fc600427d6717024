package kubeapi

import (
	"net"
	"sync"
	"time"

	"k8s.io/client-go/util/connrotation"
)

const dialTimeout = 5 * time.Second

// Connections are those that a group of clients has open. Client-go makes a pool for
// each client and gives no way to close it, so a process that outlives its clients
// closes them here. The zero value is ready, and it is safe for concurrent use.
type Connections struct {
	once    sync.Once
	tracker *connrotation.ConnectionTracker
}

// Close ends every connection, idle or not.
func (c *Connections) Close() { c.tracked().CloseAll() }

func (c *Connections) tracked() *connrotation.ConnectionTracker {
	c.once.Do(func() { c.tracker = connrotation.NewConnectionTracker() })
	return c.tracker
}

// dialer returns the way to open a connection, which a nil c does not keep track of.
func (c *Connections) dialer() connrotation.DialFunc {
	dial := (&net.Dialer{Timeout: dialTimeout, KeepAlive: 30 * time.Second}).DialContext
	if c == nil {
		return dial
	}
	return connrotation.NewDialerWithTracker(dial, c.tracked()).DialContext
}
