package googleentry

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// Itself is what a stack records as its endpoint when PURLIN_GOOGLE_ENDPOINT is not set.
const Itself = "google"

const endpointVariable = "PURLIN_GOOGLE_ENDPOINT"

// ParseEndpoint returns an endpoint, given as "google" or a URL, in the form that a stack records.
func ParseEndpoint(text string) (string, error) {
	if strings.EqualFold(text, Itself) {
		return Itself, nil
	}
	u, err := url.Parse(text)
	if err != nil || !transport.IsServer(u) {
		// The text is not quoted, since it may hold a password.
		return "", &diag.Error{
			Cause: errors.New("the endpoint is not the URL of a server"),
			Next:  "write google, or a URL like http://127.0.0.1:8080",
		}
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// endpoint ties a stack to the server that its Google calls go to.
func endpoint(env registry.Env) *registry.Endpoint {
	if env.InSandbox() {
		return &registry.Endpoint{Check: checkNotReal}
	}
	now, err := ParseEndpoint(cmp.Or(env.Getenv(endpointVariable), Itself))
	if err != nil {
		return nil // the provider refuses it, with its own words
	}
	return &registry.Endpoint{
		Name:  now,
		Check: func(recorded string) *diag.Error { return checkEndpoint(recorded, now) },
		Advice: "check " + endpointVariable + ", and the account; " +
			"if the stack does live there, say so with `purlin stack endpoint " + now + "`",
	}
}

func checkEndpoint(recorded, now string) *diag.Error {
	if recorded == now {
		return nil
	}
	back := "set " + endpointVariable + " to " + recorded
	if recorded == Itself {
		back = "unset " + endpointVariable + ", or use --sandbox to try things out"
	}
	return &diag.Error{
		Field: endpointVariable,
		Cause: fmt.Errorf("the stack lives on %s, and this run would call %s; nothing was changed", spoken(recorded), spoken(now)),
		Next:  back + "; if the stack has moved, say so with `purlin stack endpoint " + now + "`",
	}
}

// checkNotReal lets a sandbox use any state but that of a stack on Google itself, all of
// whose resources it would find gone.
func checkNotReal(recorded string) *diag.Error {
	if recorded != Itself {
		return nil
	}
	return &diag.Error{
		Cause: errors.New("the stack lives on Google Cloud, and this run is in a sandbox; nothing was changed"),
		Next:  "give the sandbox a state of its own",
	}
}

func spoken(endpoint string) string {
	if endpoint == Itself {
		return "Google Cloud"
	}
	return endpoint
}
