// Package google is the one provider for all of Google's REST APIs. It routes each request to the
// lifecycle of its type: package rest has the plain one, and package lifecycle the others. What
// they decide without a call is in package model.
package google

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

type (
	// Options are what all the providers of one factory share.
	Options = rest.Options
	// Host lends a provider's connection and settings to a caller that needs a call which no resource type makes.
	Host = rest.Host
)

// ErrContradicted is the cause when a read misses an object that other answers show to exist.
var ErrContradicted = rest.ErrContradicted

// New returns the factory of Google providers. Connections and limits are the factory's, and so outlive a run.
func New(options Options) provider.Factory {
	connect := rest.NewHosts(options)
	return func(_ context.Context, config provider.Config) (provider.Provider, error) {
		host, err := connect(config)
		if err != nil {
			return nil, err
		}
		labeler, err := rest.NewLabeler(host, config)
		if err != nil {
			return nil, err
		}
		return &router{host: host, labeler: labeler, run: config.Run, memory: provider.Shared(config.Run, lifecycle.NewMemory)}, nil
	}
}

// NewHosts is New for a caller that makes calls of its own.
func NewHosts(options Options) func(provider.Config) (Host, error) { return rest.NewHosts(options) }

// NewOffline is NewHosts for a caller that wants what the settings, schemas and rules say. Its hosts refuse every call.
func NewOffline(options Options) func(settings value.Object) (Host, error) {
	return rest.NewOffline(options)
}

// Advise adds a next step to a failure of the network or the service.
func Advise(err error) error { return rest.Advise(err) }

// Ambient returns the default project, region and zone that the environment sets.
func Ambient(getenv func(string) string) provider.Defaults { return rest.Ambient(getenv) }

// SettingNames returns the names of the provider's settings.
func SettingNames() []string { return rest.SettingNames() }
