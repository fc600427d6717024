package workspace

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
)

// GoogleItself is what a stack records as its endpoint when PURLIN_GOOGLE_ENDPOINT is not set.
const GoogleItself = "google"

const endpointVariable = "PURLIN_GOOGLE_ENDPOINT"

// GoogleEndpoint returns an endpoint, given as "google" or a URL, in the form that a stack records.
func GoogleEndpoint(text string) (string, error) {
	if strings.EqualFold(text, GoogleItself) {
		return GoogleItself, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery+u.Fragment != "" {
		// The text is not quoted, since it may hold a password.
		return "", &diag.Error{Cause: errors.New("the endpoint is not the URL of a server"), Next: "write google, or a URL like http://127.0.0.1:8080"}
	}
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// googleEndpoint ties a stack to the server that its Google calls go to.
func (w *Workspace) googleEndpoint() *engine.Endpoint {
	if w.inSandbox() {
		return &engine.Endpoint{Check: checkNotReal}
	}
	now, err := GoogleEndpoint(cmp.Or(w.options.Getenv(endpointVariable), GoogleItself))
	if err != nil {
		return nil // the provider refuses it, with its own words
	}
	return &engine.Endpoint{
		Name:   now,
		Check:  func(recorded string) error { return checkEndpoint(recorded, now) },
		Advice: "check " + endpointVariable + ", and the account; if the stack does live there, say so with `purlin stack endpoint " + now + "`",
	}
}

func checkEndpoint(recorded, now string) error {
	if recorded == now {
		return nil
	}
	back := "set " + endpointVariable + " to " + recorded
	if recorded == GoogleItself {
		back = "unset " + endpointVariable + ", or use --sandbox to try things out"
	}
	return &diag.Error{
		Field: endpointVariable,
		Cause: plan.Refuse(plan.Elsewhere, "the stack lives on %s, and this run would call %s; nothing was changed", spoken(recorded), spoken(now)),
		Next:  back + "; if the stack has moved, say so with `purlin stack endpoint " + now + "`",
	}
}

// checkNotReal lets a sandbox use any state but that of a stack on Google itself, all of
// whose resources it would find gone.
func checkNotReal(recorded string) error {
	if recorded != GoogleItself {
		return nil
	}
	return &diag.Error{
		Cause: plan.Refuse(plan.Elsewhere, "the stack lives on Google Cloud, and this run is in a sandbox; nothing was changed"),
		Next:  "give the sandbox a state of its own",
	}
}

func spoken(endpoint string) string {
	if endpoint == GoogleItself {
		return "Google Cloud"
	}
	return endpoint
}
