package rest

import (
	"context"
	"errors"
	"net/http"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Effects says what a plan does about each input of a plain type, by the same routes.
func Effects(schemas schema.Source, rules *quirks.Library, token string) (provider.Effects, error) {
	s := newShared(Options{Schemas: schemas, QuirksDir: rules.Dir, QuirksFS: rules.FS, SharedQuirks: rules.Shared})
	k, err := s.kind(token)
	if err != nil {
		return nil, err
	}
	return k.Routes.Effect, nil
}

// NewOffline is NewHosts for a caller that wants what the settings, schemas and
// quirks say. Its hosts refuse every call.
func NewOffline(options Options) func(settings value.Object) (Host, error) {
	s := newShared(options)
	refuse := func(context.Context, http.Header) error { return errors.New("no call to Google can be made here") }
	return func(given value.Object) (Host, error) {
		settings, err := s.resolve(given)
		client := &transport.Client{HTTP: s.http, ReadOnly: true, Limits: &s.limits, Authorize: refuse}
		return Host{&Plain{shared: s, settings: settings, client: client, offline: true}}, err
	}
}

// Qualifiers returns the arguments that tell a type's objects of one name apart.
func (h Host) Qualifiers(api, version, name string) ([]string, error) {
	rules, err := h.cloud.quirks.For(api, version, name)
	if err != nil {
		return nil, err
	}
	return rules.Qualifiers, nil
}
