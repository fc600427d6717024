package kubeapi_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
)

func TestCloseEndsTheConnectionOfEachClient(t *testing.T) {
	const clients = 2
	closed := make(chan struct{}, clients)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	server.EnableHTTP2 = true
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			closed <- struct{}{}
		}
	}
	server.StartTLS()
	defer server.Close()
	const template = `{"apiVersion": "v1", "kind": "Config", "current-context": "c",
		"contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}], "users": [{"name": "u", "user": {"token": "user-%d"}}],
		"clusters": [{"name": "c", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}]}`

	var open kubeapi.Connections
	for i := range clients { // clients with other credentials share no connection
		kubeconfig := fmt.Sprintf(template, i, server.URL)
		if _, err := kubeapi.Connect(t.Context(), kubeapi.Config{Kubeconfig: kubeconfig, Connections: &open}); err != nil {
			t.Fatal(err)
		}
	}
	open.Close()
	for range clients {
		select {
		case <-closed:
		case <-time.After(time.Minute): // an idle one would close by itself after 90 seconds
			t.Fatal("a connection is still open")
		}
	}
}
