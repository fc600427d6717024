// Package rest makes the Google provider's calls: reads, lists, the one write loop, operations
// and recovery. Before each write it saves what recovery needs, and after each it reads the
// object back. What to send, and what a read means, is decided in package model.
package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func (s *shared) kind(token string) (*model.Kind, error) {
	if known, ok := s.kinds.Load(token); ok {
		return known.(*model.Kind), nil
	}
	api, resource, err := s.Schemas.Resource(token)
	if err != nil {
		return nil, err
	}
	k, err := model.NewKind(s.Schemas, s.quirks, api, resource)
	if err != nil {
		return nil, err
	}
	known, _ := s.kinds.LoadOrStore(token, k)
	return known.(*model.Kind), nil
}

// locate returns a stored object's type and address, from Private if the type has left the catalog.
func (c *Plain) locate(token string, object provider.Object) (*model.Kind, model.Address, error) {
	k, err := c.kind(token)
	if err != nil {
		if _, _, missing := c.Schemas.Resource(token); missing != nil {
			k = model.RetiredKind(object.Private)
		}
		if k == nil {
			return nil, nil, err
		}
	}
	at, err := k.Names.AddressOf(object)
	return k, at, err
}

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
	// SharedQuirks, if set, returns the like of QuirksDir for each of the project's libraries.
	SharedQuirks func() ([]string, error)
	// Dir is the project's folder, from which the paths of files start.
	Dir string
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
	paces  sync.Map // by *schema.Method: *transport.Pace
}

// Plain is the lifecycle of plain types, under one configuration.
type Plain struct {
	*shared
	client   *transport.Client
	run      *provider.Run
	settings value.Object
	// given holds the settings that come from the stack or the program, not the environment.
	given value.Object
	// offline is set in a preview that does not know the credentials yet.
	offline    bool
	projects   sync.Map // by project id: *projectNumber
	keptPlaces keptPlaces
}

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
	s := &shared{Options: options, http: transport.NewHTTP(options.Transport),
		quirks: &quirks.Library{Dir: options.QuirksDir, FS: options.QuirksFS, Shared: options.SharedQuirks}}
	if options.Schemas != nil {
		s.Schemas = s.quirks.Source(options.Schemas)
	}
	s.http.Transport = options.Log.Wrap(s.http.Transport)
	return s
}

func (s *shared) configure(config provider.Config) (Host, error) {
	settings, err := s.resolve(config.Settings)
	if err := errors.Join(err, s.checkEndpoint()); err != nil {
		return Host{}, err
	}
	c := &Plain{shared: s, settings: settings, given: config.Settings, run: config.Run}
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
	return Host{c}, nil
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
	return &transport.Backoff{First: 200 * time.Millisecond, Longest: 20 * time.Second, Budget: 5 * time.Minute, Sleep: s.Sleep,
		Status: status}
}

// polling paces a wait for something that is under way. A budget of 0 leaves the
// end to the context.
func (s *shared) polling(budget time.Duration) *transport.Backoff {
	return &transport.Backoff{First: 20 * time.Millisecond, Longest: 5 * time.Second, Budget: budget, Sleep: s.Sleep}
}

// logging lets the debug log show the calls about a resource if neither its type
// nor any of its versions has a secret, so that state keeps it in clear too.
func (s *shared) logging(ctx context.Context, resource urn.URN, versions ...*provider.Object) context.Context {
	if s.Log == nil {
		return ctx
	}
	k, err := s.kind(resource.Type())
	if err != nil || slices.ContainsFunc(versions, model.HoldsSecret) ||
		k.Shape.HasSecretField(slices.Concat(k.Shape.Args, k.Shape.Outputs), map[string]bool{}) {
		return ctx
	}
	return httplog.Show(ctx, httplog.Request|httplog.Reply)
}
