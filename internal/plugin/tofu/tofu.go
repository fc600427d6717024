// Package tofu hosts an OpenTofu provider as a provider.Provider. It makes the calls; package model holds the
// rules, package protocol the messages, and package plugin the process.
package tofu

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options say which provider to host.
type Options struct {
	// Source is its address, such as hashicorp/tls, and Version its release.
	Source, Version string
	// Plugin says how to start it. Name, Handshake and ReadOnly are filled in.
	Plugin plugin.Options
	// HoldsData reports whether deleting an object of a type, such as tls_private_key, destroys data. If nil, it always does.
	HoldsData func(typeName string) bool
	// ImportID, if set, returns the form of a type's id, such as {database}.{name}, or nothing.
	ImportID func(typeName string) string
	// SchemaFile, if set, is where the schemas are kept between runs, for a plugin that allows that.
	// Its name must change with the binary. The file may be deleted at any time.
	SchemaFile string
}

// New returns the factory of a hosted provider. Each provider that it opens has a process of its own, until Close.
func New(opts Options) provider.Factory {
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		started, err := Start(ctx, opts, config.ReadOnly)
		if err != nil {
			return nil, err
		}
		return started.Open(config.Settings)
	}
}

// Started is a running plugin that has no settings yet. Call either Open or Close, once.
type Started struct{ h *hosted }

// Start does the part of opening a provider that takes time, so that it can be done ahead.
func Start(ctx context.Context, opts Options, readOnly bool) (*Started, error) {
	start := opts.Plugin
	start.Name, start.ReadOnly = opts.Source+" "+opts.Version, readOnly
	start.Handshake = plugin.OpenTofu(path.Base(opts.Source))
	process, err := plugin.Start(ctx, start)
	if err != nil {
		return nil, err
	}
	h := &hosted{opts: opts, plugin: process}
	if err := h.loadSchemas(ctx); err != nil {
		return nil, errors.Join(err, process.Close())
	}
	return &Started{h}, nil
}

// Open returns the provider, which then owns the process.
func (s *Started) Open(settings value.Object) (provider.Provider, error) {
	s.h.settings = settings
	if err := s.h.takeSettings(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s.h, nil
}

// Close stops the plugin.
func (s *Started) Close() error { return s.h.Close() }

// hosted is one plugin under one configuration, for one run.
type hosted struct {
	opts    Options
	plugin  *plugin.Plugin
	client  *protocol.Client
	catalog *protocol.Catalog
	names   tofuschema.Names
	kinds   memo[string, *kind]

	settings value.Object
	// configure calls the plugin once, at first need. It is nil while a setting is unknown.
	configure func(context.Context) error

	memory memory
}

// kind is a resource type or a data source.
type kind struct {
	schema *protocol.Schema
	body   *model.Body
}

func (h *hosted) loadSchemas(ctx context.Context) (err error) {
	if h.client, err = protocol.New(h.plugin, h.plugin.Protocol()); err != nil {
		return err
	}
	if h.catalog, err = loadCatalog(ctx, h.client, h.opts.SchemaFile); err != nil {
		return h.report(nil).error(err)
	}
	h.names = tofuschema.NewNames(path.Base(h.opts.Source), h.catalog.Resources(), h.catalog.DataSources())
	return nil
}

func (h *hosted) takeSettings() error {
	schema, err := h.catalog.Settings()
	if err != nil {
		return h.report(nil).error(err)
	}
	k := &kind{schema, model.NewBody(schema.Block)}
	config, err := k.body.Settings(h.settings)
	if err != nil {
		return aboutSettings(h.opts.Source, err)
	}
	_, marked := k.body.Inputs(config)
	h.settings = marked.Value().SecretLike(h.settings.Value()).Fields()
	if !config.IsWhollyKnown() {
		return nil
	}
	var once sync.Once
	var outcome error
	h.configure = func(ctx context.Context) error {
		once.Do(func() { outcome = h.sendSettings(ctx, k, config) })
		return outcome
	}
	return nil
}

func (h *hosted) sendSettings(ctx context.Context, k *kind, config cty.Value) error {
	report := h.report(k)
	for _, call := range []func(context.Context, *protocol.Schema, cty.Value) ([]protocol.Diagnostic, error){
		h.client.ValidateSettings, h.client.Configure,
	} {
		warnings, err := call(ctx, k.schema, config)
		if errors.As(err, new(protocol.Errors)) {
			return aboutSettings(h.opts.Source, report.error(err))
		}
		if err != nil {
			return report.error(err)
		}
		h.warn("the provider "+h.opts.Source, report.warnings(warnings))
	}
	return nil
}

// ready returns once the plugin has its settings.
func (h *hosted) ready(ctx context.Context) error {
	if h.configure == nil {
		return &diag.Error{
			Cause: fmt.Errorf("the settings of the provider %s are not known yet", h.opts.Source),
			Next:  "first apply what they come from, with --target",
		}
	}
	return h.configure(ctx)
}

// resource returns the resource type that a token names.
func (h *hosted) resource(token string) (*kind, error) {
	return h.kindOf(token, "resource type", h.names.Resource, h.catalog.Resource)
}

func (h *hosted) kindOf(
	token, what string, ownName func(string) (string, bool), load func(string) (*protocol.Schema, error),
) (*kind, error) {
	return h.kinds.get(what+token, func() (*kind, error) {
		name := token[strings.LastIndex(token, ":")+1:]
		own, ok := ownName(name)
		if !ok {
			return nil, &diag.Error{
				Cause: fmt.Errorf("version %s of the provider %s has no %s %s", h.opts.Version, h.opts.Source, what, name),
				Next:  fmt.Sprintf("see what it has with `purlin types tofu:%s`, or add a version that has it", h.opts.Source),
			}
		}
		schema, err := load(own)
		if err != nil {
			return nil, h.report(nil).error(err)
		}
		return &kind{schema, model.NewBody(schema.Block)}, nil
	})
}

// Version implements provider.Provider. The schema's version is the plugin's own for the type.
func (h *hosted) Version(token string) provider.Version {
	version := provider.Version{Provider: h.opts.Version}
	if k, err := h.resource(token); err == nil {
		version.Schema = int(k.schema.Version)
	}
	return version
}

const (
	// usualTimeout is for a type that has limits of its own. The schema does not give them, and some are hours.
	usualTimeout = 4 * time.Hour
	// timeoutMargin lets a plugin report its own timeout, with the state that it has reached.
	timeoutMargin = 10 * time.Minute
)

// Timeout implements provider.Timer. It outlasts the limits that the plugin keeps itself.
func (h *hosted) Timeout(token string) time.Duration {
	k, err := h.resource(token)
	if err != nil || k.body.Field("timeouts") == nil {
		return 0
	}
	return max(usualTimeout, h.memory.longestTimeout(token)+timeoutMargin)
}

// Close implements provider.Provider.
func (h *hosted) Close() error { return h.plugin.Close() }
