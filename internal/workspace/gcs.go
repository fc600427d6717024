package workspace

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs"
)

// openGCS opens a store in a bucket, as the identity that the environment gives the
// Google provider. A stack's own settings play no part: they may need its state.
func (s *Store) openGCS(ctx context.Context, location, project string) (state.Store, error) {
	getenv := s.getenv
	endpoint, err := storageEndpoint(getenv)
	if err != nil {
		return nil, err
	}
	identity := ambientIdentity(getenv, endpoint, s.network)
	plain := identity.HTTP
	client := plain
	if endpoint == "" || identity.Token != "" {
		client = transport.NewHTTP(authorized{credentials.Authorizer(identity), plain.Transport})
	}
	return gcs.Open(ctx, gcs.Options{URL: location, Project: project, Client: client, Endpoint: endpoint})
}

// storageEndpoint returns what stands in for Cloud Storage, or "".
func storageEndpoint(getenv func(string) string) (string, error) {
	variable, path := "STORAGE_EMULATOR_HOST", ""
	endpoint := getenv(variable)
	if endpoint == "" {
		variable, path = "PURLIN_GOOGLE_ENDPOINT", "/storage.googleapis.com"
		endpoint = getenv(variable)
		if endpoint == "" {
			return "", nil
		}
	} else if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	u, err := url.Parse(endpoint)
	if err != nil || !transport.IsServer(u) {
		return "", notAServer(variable)
	}
	return strings.TrimSuffix(endpoint, "/") + path, nil
}

// authorized adds an identity's headers to each request.
type authorized struct {
	authorize func(context.Context, http.Header) error
	next      http.RoundTripper
}

func (a authorized) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := a.authorize(request.Context(), request.Header); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return a.next.RoundTrip(request)
}
