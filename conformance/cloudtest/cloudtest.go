// Package cloudtest serves an emulator on loopback for as long as a test lasts.
package cloudtest

import (
	"net/http/httptest"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// Cloud is a running emulator.
type Cloud struct {
	*emulator.Server
	URL string

	t testing.TB
}

// Start returns a cloud that is empty.
func Start(t testing.TB, options emulator.Options) *Cloud {
	t.Helper()
	server, err := emulator.New(options)
	if err != nil {
		t.Fatal(err)
	}
	listener := httptest.NewServer(server)
	t.Cleanup(func() {
		listener.Close()
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return &Cloud{Server: server, URL: listener.URL, t: t}
}

// WantEmpty fails the test for each object that is left.
func (c *Cloud) WantEmpty() {
	c.t.Helper()
	objects, err := c.Objects()
	if err != nil {
		c.t.Fatal(err)
	}
	for _, o := range objects {
		c.t.Errorf("%s is left over", o.Name)
	}
}
