// Package googletest is the set-up that tests of the Google provider share. What it
// returns calls loopback only, reads no real environment and never sleeps.
package googletest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// Options returns options for a provider that calls a server, which ends with the test.
func Options(t testing.TB, handler http.Handler, environment map[string]string) google.Options {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return google.Options{
		Schemas: Schemas(), Endpoint: server.URL,
		Getenv: func(name string) string { return environment[name] },
		Sleep:  func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
	}
}

// Emulator returns an emulator that ends with the test.
func Emulator(t testing.TB, options emulator.Options) *emulator.Server {
	t.Helper()
	cloud, err := emulator.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cloud.Close(); err != nil {
			t.Error(err)
		}
	})
	return cloud
}
