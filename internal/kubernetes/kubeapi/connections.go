package kubeapi

import (
	"crypto/sha256"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
)

const dialTimeout = 5 * time.Second

// Connections are those that a group of clients has open. Client-go makes a pool for
// each transport and gives no way to close it, so a process that outlives its clients closes
// them here. Clients of one unchanged kubeconfig share a transport, so a run uses the connections of the last.
// The zero value is ready, and it is safe for concurrent use.
type Connections struct {
	once    sync.Once
	tracker *connrotation.ConnectionTracker

	mu         sync.Mutex
	transports map[transportKey]http.RoundTripper
}

// transportKey is a digest of all that a transport is made from.
type transportKey [sha256.Size]byte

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

// transport returns the one for a connection's server and credentials, and makes it at first need.
func (c *Connections) transport(connection *rest.Config) (http.RoundTripper, error) {
	connection.Dial = c.dialer()
	key, shareable := keyOf(connection)
	if c == nil || !shareable {
		return newTransport(connection)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.transports[key]; known != nil {
		return known, nil
	}
	made, err := newTransport(connection)
	if err != nil {
		return nil, err
	}
	if c.transports == nil {
		c.transports = map[transportKey]http.RoundTripper{}
	}
	c.transports[key] = made
	return made, nil
}

// keyOf covers the contents of the files that a kubeconfig names, since a new login or a new cluster may rewrite them.
func keyOf(c *rest.Config) (key transportKey, shareable bool) {
	if c.Proxy != nil { // a function cannot be compared
		return key, false
	}
	parts := []any{
		c.Host, c.Username, c.Password, c.BearerToken, c.Impersonate, c.AuthProvider, c.ExecProvider, c.TLSClientConfig, c.DisableCompression,
	}
	for _, path := range []string{c.CAFile, c.CertFile, c.KeyFile, c.BearerTokenFile} {
		contents, _ := os.ReadFile(path) // making the transport reports a file that is missing
		parts = append(parts, path, contents)
	}
	text, err := json.Marshal(parts)
	return sha256.Sum256(text), err == nil
}
