package workspace

import (
	"net"
	"net/http"
	"time"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/secrets"
)

// network is how a workspace reaches servers over HTTP.
type network struct {
	// pool is the workspace's own, whatever has been done to http.DefaultTransport, so that
	// Close leaves no connection to a process that lives on.
	pool *http.Transport
	log  *httplog.Log // nil without Options.Debug
}

func newNetwork(debug func(string), scrubber *secrets.Scrubber) network {
	n := network{pool: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext, ForceAttemptHTTP2: true,
		TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: 90 * time.Second, MaxIdleConnsPerHost: 64,
	}}
	if debug != nil {
		n.log = &httplog.Log{Print: debug, Scrub: scrubber.Scrub}
	}
	return n
}
