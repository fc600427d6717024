package google_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/auth"
	detect "cloud.google.com/go/auth/credentials"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// inProcess hands each request to a handler, whatever its host, and opens no socket.
type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	routed := httptest.NewRequest(r.Method, "/"+r.URL.Host+r.URL.RequestURI(), r.Body)
	routed.Header = r.Header
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, routed)
	return recorder.Result(), nil
}

func noDefaultCredentials(*detect.DetectOptions) (*auth.Credentials, error) {
	return nil, errors.New("none were found")
}

func (r *resource) lookup(id string) (*provider.Object, error) {
	return r.Lookup(r.t.Context(), provider.LookupRequest{URN: r.urn, ID: id})
}

func TestWhichCredentialIsSent(t *testing.T) {
	const key = `{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":"r","quota_project_id":"payer"}`
	for name, tc := range map[string]struct {
		endpoint, sandbox bool
		env               []string
		settings          string
		want, wantQuota   string
	}{
		"endpoint alone":        {endpoint: true, env: []string{"GOOGLE_CREDENTIALS", key}},
		"endpoint with a token": {endpoint: true, env: []string{"GOOGLE_OAUTH_ACCESS_TOKEN", "given"}, want: "Bearer given"},
		"sandbox": {endpoint: true, sandbox: true, env: []string{"GOOGLE_OAUTH_ACCESS_TOKEN", "given"},
			settings: `"accessToken":"set"`},
		"token before key": {env: []string{"GOOGLE_CREDENTIALS", key}, settings: `"accessToken":"set"`, want: "Bearer set"},
		"own key before the environment's token": {
			env: []string{"GOOGLE_OAUTH_ACCESS_TOKEN", "given"}, settings: fmt.Sprintf(`"credentials":%q`, key), want: "Bearer refreshed",
			wantQuota: "payer",
		},
		"impersonation": {settings: `"accessToken":"set","impersonateServiceAccount":"sa@x","quotaProject":"q"`,
			want: "Bearer acting for Bearer set", wantQuota: "q"},
	} {
		t.Run(name, func(t *testing.T) {
			var sent http.Header
			w := scripted(t, func(c call) reply {
				switch {
				case strings.HasSuffix(c.path, "/token"):
					return ok(`{"access_token":"refreshed","expires_in":3600}`)
				case strings.HasSuffix(c.path, "sa@x:generateAccessToken"):
					return ok(`{"accessToken":"acting","expireTime":"2999-01-01T00:00:00Z"}`)
				}
				sent = c.header
				return ok(`{"name":"n"}`)
			})
			w.options.Getenv, w.options.Sandbox, w.options.FindCredentials = environment(tc.env...), tc.sandbox, noDefaultCredentials
			if !tc.endpoint {
				w.options.Endpoint, w.options.Transport = "", inProcess{w}
			}
			w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{Settings: tree("{" + tc.settings + "}"), ReadOnly: true}))(t)
			must(w.declare("compute/v1:Network", "n").lookup("projects/p/global/networks/n"))(t)
			got := sent.Get("Authorization")
			if first := w.calls[0]; strings.HasSuffix(first.path, "generateAccessToken") {
				got += " for " + first.header.Get("Authorization")
			}
			if quota := sent.Get("X-Goog-User-Project"); got != tc.want || quota != tc.wantQuota {
				t.Errorf("sent %q for the project %q, want %q for %q", got, quota, tc.want, tc.wantQuota)
			}
		})
	}
}

func TestBadConfiguration(t *testing.T) {
	w := offline(t)
	w.options.Endpoint, w.options.Transport, w.options.FindCredentials = "", inProcess{w}, noDefaultCredentials
	w.restart()
	r := w.declare("compute/v1:Network", "n")
	err := r.try(`{}`)
	if wantError(t, err, "there are no Google credentials", "next: run `gcloud auth"); !isFailure(err) {
		t.Errorf("nothing was sent, so the outcome is known: %v", err)
	}

	w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{Settings: tree(`{"credentials":"mangled-private-key"}`)}))(t)
	if _, err = r.lookup("n"); err == nil || strings.Contains(err.Error(), "mangled") {
		t.Errorf("got %v, want an error that does not quote the key", err)
	}
	w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{ReadOnly: true}))(t)
	wantError(t, r.try(`{}`), "read-only")

	_, err = google.New(w.options)(w.t.Context(), provider.Config{Settings: tree(`{"projet":"p"}`)})
	wantError(t, err, "projet: the Google provider has no such setting")
	w.options.Sandbox = true
	_, err = google.New(w.options)(w.t.Context(), provider.Config{})
	wantError(t, err, "no emulator")
}

func TestRepliesThatAreNotUsed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	for want, answer := range map[string]reply{
		"redirect":        {status: http.StatusFound, header: http.Header{"Location": {other.URL}}},
		"limit of 64 MiB": ok(strings.Repeat(" ", value.MaxBytes+1)),
		"cannot be read":  ok("<html>"),
	} {
		_, err := scripted(t, func(call) reply { return answer }).declare("compute/v1:Network", "n").lookup("n")
		wantError(t, err, want)
	}
}

func TestIDsAreEscaped(t *testing.T) {
	w := scripted(t, func(call) reply { return refuse(http.StatusNotFound, "notFound") })
	if found := must(w.declare("pubsub/v1:Topic", "t").lookup("a b?c#d%"))(t); found != nil {
		t.Fatal(found)
	}
	if got, want := w.calls[0].String(), "GET /pubsub.googleapis.com/v1/projects/fleet-project/topics/a%20b%3Fc%23d%25"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRetries(t *testing.T) {
	for name, tc := range map[string]struct {
		first reply
		tries int
	}{
		"unavailable":    {refuse(503, "backendError"), 2},
		"rate limited":   {refuse(403, "rateLimitExceeded"), 2},
		"busy":           {refuse(409, "operationInProgress"), 2},
		"not ready":      {refuse(400, "resourceNotReady"), 2},
		"dropped":        {reply{}, 2},
		"told to wait":   {reply{status: 429, header: http.Header{"Retry-After": {"42"}}}, 2},
		"against policy": {refuse(412, "conditionNotMet"), 1},
		"forbidden":      {refuse(403, "forbidden"), 1},
		"invalid":        {refuse(400, "invalid"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			var ids []string
			w := scripted(t, func(c call) reply {
				switch {
				case c.verb == http.MethodGet && len(ids) < 2:
					return refuse(404, "notFound")
				case c.verb == http.MethodGet:
					return ok(`{"name":"n"}`)
				}
				if ids = append(ids, c.query.Get("requestId")); len(ids) == 1 {
					return tc.first
				}
				return ok(`{"status":"DONE"}`)
			})
			err := w.declare("compute/v1:Network", "n").try(`{"name":"n"}`)
			if len(ids) != tc.tries || len(w.statuses) != tc.tries-1 || (err == nil) != (tc.tries == 2) || ids[0] != ids[tc.tries-1] {
				t.Fatalf("sent %q, reported %q, ended with %v", ids, w.statuses, err)
			}
			if tc.first.header != nil && !slices.Equal(w.pauses, []time.Duration{42 * time.Second}) {
				t.Errorf("paused %v", w.pauses)
			}
		})
	}
}

func TestEndlessServerErrors(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	posts, cancelAt := 0, -1
	w := scripted(t, func(c call) reply {
		if c.verb == http.MethodGet {
			return refuse(404, "notFound")
		}
		if posts++; posts == cancelAt {
			cancel()
		}
		return refuse(500, "internalError")
	})
	r := w.declare("compute/v1:Network", "n")
	err := r.try(`{}`)
	wantError(t, err, "gave up", "internalError")
	if !isFailure(err) || len(w.statuses) != posts-1 || !strings.Contains(w.statuses[1], "retry 2 in") {
		t.Fatalf("%d calls, statuses %q, error %v", posts, w.statuses, err)
	}
	cancelAt = posts + 2
	if err = r.perform(ctx, r.mutation(`{}`)); !errors.Is(err, context.Canceled) || isFailure(err) {
		t.Errorf("a cancelled create stays open: %v", err)
	}
}
