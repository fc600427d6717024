package kubeapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestRefusedConnectionsAreRetriedOnceTheServerHasAnswered(t *testing.T) {
	var refusals, writes atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			writes.Add(1)
		}
		if r.URL.Path == "/cut" {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(rw, "{}")
	}))
	defer server.Close()
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if refusals.Add(-1) >= 0 {
			return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
		}
		return (&net.Dialer{}).DialContext(ctx, network, address)
	}
	client := &Client{Server: server.URL, HTTP: &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
	send := func(method, path string, refused int64) error {
		refusals.Store(refused)
		_, err := client.Do(t.Context(), Request{Method: method, Path: path})
		return err
	}
	if send(http.MethodGet, "/", 1) == nil {
		t.Error("a server that has never answered was waited for")
	}
	if err := errors.Join(send(http.MethodGet, "/", 0), send(http.MethodGet, "/", 5), send(http.MethodPatch, "/", 5)); err != nil {
		t.Error(err)
	}
	if send(http.MethodGet, "/cut", 0) == nil {
		t.Error("a route that always breaks gave no error")
	}
	if err := send(http.MethodPatch, "/cut", 0); err == nil || writes.Load() != 2 {
		t.Errorf("got %v and %d writes, want each write to arrive once", err, writes.Load())
	}
}
