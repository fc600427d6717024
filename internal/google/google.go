// Package google is the one provider for all of Google's REST APIs. What a type
// looks like comes from internal/schema, and how it behaves from package quirks;
// no code here is special to a type. Before each write it saves what recovery
// needs, and after each it reads the object back.
package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options are what all of a run's Google providers share. Only Schemas is required.
type Options struct {
	Schemas schema.Source
	Getenv  func(string) string // os.Getenv if nil
	// Endpoint, or else PURLIN_GOOGLE_ENDPOINT, gets every call in Google's place.
	// No credential is then sent but a token that was given explicitly.
	Endpoint string
	// Sandbox reads and sends no credential at all. It needs an endpoint.
	Sandbox bool
	// QuirksDir holds a project's own quirk files.
	QuirksDir string
	// QuirksFS, if set, holds QuirksDir in the disk's place.
	QuirksFS fs.FS
	// Log, if set, is told of every call.
	Log *httplog.Log

	// The rest stand in for the network, the machine's credentials and the clock.
	Transport       http.RoundTripper
	FindCredentials credentials.Finder
	Sleep           transport.SleepFunc
	Now             func() time.Time
}

// shared is the state behind one factory, so that limits hold across providers.
type shared struct {
	Options
	http   *http.Client
	quirks *quirks.Library
	limits transport.Limits
	kinds  sync.Map // by token: *kind
}

// cloud is Google under one configuration.
type cloud struct {
	*shared
	client   *transport.Client
	settings value.Object
	// given holds the settings that come from the stack or the program, not the environment.
	given value.Object
	// offline is set in a preview that does not know the credentials yet.
	offline  bool
	projects sync.Map // by project id: *projectNumber
	stayers  stayers
}

// New returns the factory of Google providers.
func New(options Options) provider.LegacyFactory { return newShared(options).configure }

func newShared(options Options) *shared {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Sleep == nil {
		options.Sleep = transport.Sleep
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Endpoint = cmp.Or(options.Endpoint, options.Getenv("PURLIN_GOOGLE_ENDPOINT"))
	s := &shared{Options: options, http: transport.NewHTTP(options.Transport), quirks: &quirks.Library{Dir: options.QuirksDir, FS: options.QuirksFS}}
	s.http.Transport = options.Log.Wrap(s.http.Transport)
	return s
}

func (s *shared) configure(config provider.Config) (provider.Legacy, error) {
	settings, err := s.resolve(config.Settings)
	if err := errors.Join(err, s.checkEndpoint()); err != nil {
		return nil, err
	}
	c := &cloud{shared: s, settings: settings, given: config.Settings}
	c.client = &transport.Client{HTTP: s.http, Endpoint: s.Endpoint, ReadOnly: config.ReadOnly, Limits: &s.limits}
	identity := credentials.Config{
		Token:        settings["accessToken"].Text(),
		QuotaProject: settings["quotaProject"].Text(),
		FindDefault:  s.FindCredentials,
		HTTP:         s.http,
	}
	if s.Endpoint == "" {
		identity.Key, identity.Impersonate = settings["credentials"].Text(), settings["impersonateServiceAccount"].Text()
	}
	for _, known := range knownSettings() {
		c.offline = c.offline || known.credential && settings[known.key].IsUnknown()
	}
	switch {
	case c.offline:
		c.client.Authorize = func(context.Context, http.Header) error {
			return errors.New("the provider's credentials are not known until the apply")
		}
	case s.Endpoint == "" || identity.Token != "":
		c.client.Authorize = credentials.Authorizer(identity)
	}
	return c, nil
}

func (s *shared) checkEndpoint() error {
	if s.Endpoint == "" {
		if s.Sandbox {
			return errors.New("the sandbox has no emulator to call")
		}
		return nil
	}
	parsed, err := url.Parse(s.Endpoint)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.RawQuery+parsed.Fragment != "" {
		return &diag.Error{
			Field: "PURLIN_GOOGLE_ENDPOINT",
			Cause: fmt.Errorf("%q is not the URL of a server", s.Endpoint),
			Next:  "write it like http://127.0.0.1:8080",
		}
	}
	return nil
}

// retrying paces the tries of one call.
func (s *shared) retrying(status func(string)) *transport.Backoff {
	return &transport.Backoff{First: 200 * time.Millisecond, Longest: 20 * time.Second, Budget: 5 * time.Minute, Sleep: s.Sleep, Status: status}
}

// polling paces a wait for something that is under way. A budget of 0 leaves the
// end to the context.
func (s *shared) polling(budget time.Duration) *transport.Backoff {
	return &transport.Backoff{First: 20 * time.Millisecond, Longest: 5 * time.Second, Budget: budget, Sleep: s.Sleep}
}
