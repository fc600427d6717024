// Package kubernetes manages objects of any kind, and patches of them, by
// server-side apply. An object is created only if its name is free, and is never
// confused with another of the same name or on another cluster. A patch owns just
// the fields it declares, creates its target only if asked, never deletes it, and
// gives back what it took. What differs between kinds is in the schema and in
// quirks.go.
package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options hold for every provider that one factory makes.
type Options struct {
	Schemas schema.Source
	Getenv  func(string) string // os.Getenv if nil
	// Sandbox, if set, is called at first need for the kubeconfig to use, whatever
	// the settings and KUBECONFIG say. No Pod runs there, so none is waited for.
	Sandbox func(context.Context) ([]byte, error)
	// Force takes conflicting fields for every resource.
	Force bool
	// SkipAwait waits for no object's readiness, apart from a CRD's.
	SkipAwait bool
	// Log, if set, is told of every call.
	Log *httplog.Log
	// Connections, if set, holds those that the providers open, for the caller to close.
	Connections *kubeapi.Connections
}

// New returns a factory. Use one for a whole command, its plan and its apply, so
// that resources which share an object know of each other.
func New(opts Options) provider.LegacyFactory {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	known, defined := &neighbours{}, &definitions{byKind: map[definedKind]*definition{}}
	return func(config provider.Config) (provider.Legacy, error) {
		if err := checkSettings(config.Settings); err != nil {
			return nil, err
		}
		return &Provider{opts: opts, config: config, neighbours: known, definitions: defined}, nil
	}
}

// Provider manages the objects of one cluster.
type Provider struct {
	opts        Options
	config      provider.Config
	neighbours  *neighbours
	definitions *definitions
	discovery   discovery
	stack       stackObjects
	homes       homes
	inventory   sharedInventory

	connecting sync.Mutex
	client     *kubeapi.Client
	clientErr  error
}

var _ provider.BulkReader = (*Provider)(nil)

// checkSettings refuses a misspelt key, which would mean the wrong cluster.
func checkSettings(settings value.Object) error {
	texts := []string{"kubeconfig", "context", "cluster", "namespace"}
	switches := []string{"enablePatchForce", "skipAwait"}
	// The rest are Pulumi's, and have no meaning here.
	others := []string{"version", "enableServerSideApply", "enableConfigMapMutable", "enableSecretMutable",
		"kubeClientSettings", "helmReleaseSettings", "suppressDeprecationWarnings", "suppressHelmHookWarnings", "clusterIdentifier", "strictMode"}
	var problems []error
	for _, key := range settings.Keys() {
		switch setting := settings[key]; {
		case setting.IsNull() || setting.IsUnknown() || slices.Contains(others, key):
		case slices.Contains(switches, key):
			if !enabled(setting) && !strings.EqualFold(setting.Text(), "false") {
				problems = append(problems, &diag.Error{Field: key, Cause: fmt.Errorf("%s is not a boolean", setting), Next: "use true or false"})
			}
		case !slices.Contains(texts, key):
			problems = append(problems, &diag.Error{
				Field: key, Cause: errors.New("the Kubernetes provider has no such setting"),
				Next: "use " + cmp.Or(diag.Nearest(key, slices.Concat(texts, switches)), "kubeconfig, context, cluster, namespace, enablePatchForce or skipAwait"),
			})
		case setting.Kind() != value.KindString:
			problems = append(problems, &diag.Error{Field: key, Cause: fmt.Errorf("want a string, got a value of kind %s", setting.Kind())})
		}
	}
	return errors.Join(problems...)
}

// offline reports whether the cluster will be known only in the apply.
func (p *Provider) offline() bool {
	return p.opts.Sandbox == nil && clusterUnknown(p.config.Settings)
}

// Client connects at first need. A failure is remembered, so that every resource
// gets the same error at once.
func (p *Provider) Client(ctx context.Context) (*kubeapi.Client, error) {
	p.connecting.Lock()
	defer p.connecting.Unlock()
	if p.client != nil || p.clientErr != nil {
		return p.client, p.clientErr
	}
	client, err := p.connect(ctx)
	if err == nil || ctx.Err() == nil { // one caller's deadline says nothing of the cluster
		p.client, p.clientErr = client, err
	}
	return client, err
}

func (p *Provider) connect(ctx context.Context) (*kubeapi.Client, error) {
	config := kubeapi.Config{Getenv: p.opts.Getenv, ReadOnly: p.config.ReadOnly, Log: p.opts.Log, Connections: p.opts.Connections}
	switch s := p.config.Settings; {
	case p.opts.Sandbox != nil:
		kubeconfig, err := p.opts.Sandbox(ctx)
		if err != nil {
			return nil, err
		}
		config.Kubeconfig, config.Getenv = string(kubeconfig), func(string) string { return "" }
	case p.offline():
		return nil, &diag.Error{
			Cause: errors.New("the Kubernetes cluster is not known until the apply"),
			Next:  "create the cluster first, with --target",
		}
	default:
		config.Kubeconfig, config.Context, config.Cluster = s["kubeconfig"].Text(), s["context"].Text(), s["cluster"].Text()
	}
	return kubeapi.Connect(ctx, config)
}
