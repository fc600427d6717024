package googleclient

import (
	"errors"
	"strings"
	"testing"
	"time"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const (
	project = "acme-prod"
	region  = "us-central1"
	zone    = "us-central1-a"
)

type cloud struct{ *cloudtest.Cloud }

func start(t *testing.T, opts emulator.Options) cloud {
	t.Helper()
	if opts.OpTime == 0 {
		opts.OpTime = 5 * time.Millisecond
	}
	return cloud{cloudtest.Start(t, opts)}
}

// at points a client at the emulator, with no credentials to look up.
func (c cloud) at(base string) []option.ClientOption {
	return []option.ClientOption{option.WithEndpoint(c.URL + "/" + base), option.WithoutAuthentication()}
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
