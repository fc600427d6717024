package googleclient

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/purlin-iac/purlin/internal/emulator"
)

const (
	project = "acme-prod"
	region  = "us-central1"
	zone    = "us-central1-a"
)

// cloud is an emulator on loopback.
type cloud struct {
	*emulator.Server
	url string
}

func start(t *testing.T, opts emulator.Options) cloud {
	t.Helper()
	if opts.OpTime == 0 {
		opts.OpTime = 5 * time.Millisecond
	}
	server := must(emulator.New(opts))(t)
	listener := httptest.NewServer(server)
	t.Cleanup(func() {
		listener.Close()
		server.Close()
	})
	return cloud{server, listener.URL}
}

// at points a client at the emulator, with no credentials to look up.
func (c cloud) at(base string) []option.ClientOption {
	return []option.ClientOption{option.WithEndpoint(c.url + "/" + base), option.WithoutAuthentication()}
}

func (c cloud) wantEmpty(t *testing.T) {
	t.Helper()
	for _, o := range must(c.Objects())(t) {
		t.Errorf("%s is left over", o.Name)
	}
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// refusal checks an error as the client decoded it.
func refusal[T any](_ T, err error) func(t *testing.T, code int, reason string) {
	return func(t *testing.T, code int, reason string) {
		t.Helper()
		e, ok := errors.AsType[*googleapi.Error](err)
		if !ok || e.Code != code || len(e.Errors) != 1 || e.Errors[0].Reason != reason || e.Message == "" {
			t.Errorf("got %v, want %d %s", err, code, reason)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func link(version string, path ...string) string {
	return "https://www.googleapis.com/compute/" + version + "/projects/" + project + "/" + strings.Join(path, "/")
}
