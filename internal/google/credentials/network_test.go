package credentials

import (
	"errors"
	"net"
	"net/http"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/transport"
)

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, &net.OpError{Op: "dial", Err: errors.New("the network is down")}
}

func TestANetworkErrorInARefreshIsRetried(t *testing.T) {
	const user = `{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":"r"}`
	err := Authorizer(Config{Key: user, HTTP: &http.Client{Transport: noNetwork{}}})(t.Context(), http.Header{})
	if !transport.Transient(err) || transport.Unsure(err) {
		t.Errorf("got %v, want a call that was not sent and may be repeated", err)
	}
}
