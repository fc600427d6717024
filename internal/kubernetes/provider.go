// Package kubernetes is the provider for objects of any kind, and for patches of them, by server-side apply.
// It holds the steps that both take: check, plan, read, mutate and recover. Packages object and patch
// make the writes of each, and what differs between kinds is in the schema and in quirks/quirks.yaml.
package kubernetes

import (
	"context"
	"os"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/kinds"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/loss"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/patch"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/kubernetes/wait"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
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
	// They outlive a run: the next one uses them again.
	Connections *kubeapi.Connections
}

// runMemory is what the providers of one run know together, and the next run must not.
type runMemory struct {
	peers       peers.Registry
	definitions kinds.Definitions
}

// New returns a factory, which may serve any number of runs. Its providers connect at first need.
func New(opts Options) provider.Factory {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Connections == nil {
		opts.Connections = &kubeapi.Connections{}
	}
	return func(_ context.Context, config provider.Config) (provider.Provider, error) {
		if err := checkSettings(config.Settings); err != nil {
			return nil, err
		}
		defaults, err := labels.Parse(config.Settings[labels.Setting], checkLabel)
		if err != nil {
			return nil, err
		}
		p := newProvider(opts, config)
		p.checker.labels = defaults.Adopting(config.Adopting)
		return p, nil
	}
}

// Provider manages the objects of one cluster, for one run. It hands each call to the part that does the work.
type Provider struct {
	provider.InProcess
	run         *provider.Run
	loader      loader
	checker     *checker
	appraiser   *loss.Appraiser
	autoscalers inventory.Autoscalers
	skipWaits   bool // no object's readiness is waited for, unless others depend on it
}

var (
	_ provider.BulkReader    = (*Provider)(nil)
	_ provider.Lister        = (*Provider)(nil)
	_ provider.Nester        = (*Provider)(nil)
	_ provider.StateObserver = (*Provider)(nil)
)

func newProvider(opts Options, config provider.Config) *Provider {
	settings := config.Settings
	memory := provider.Shared(config.Run, func() *runMemory { return &runMemory{} })
	access := kubeapi.Config{Getenv: opts.Getenv, ReadOnly: config.ReadOnly, Log: opts.Log, Connections: opts.Connections, Run: config.Run}
	target := cluster.New(access, settings, opts.Sandbox)
	resolver := kinds.NewResolver(opts.Schemas, target, &memory.definitions)
	return &Provider{
		run: config.Run,
		loader: loader{
			cluster: target, kinds: resolver, peers: &memory.peers,
			choices: applier.Connection{Force: opts.Force || meta.Enabled(settings[forceSetting]), Logged: opts.Log != nil},
		},
		checker:   &checker{cluster: target, kinds: resolver, peers: &memory.peers, namespace: settings[namespaceSetting].Reveal()},
		appraiser: loss.New(target),
		skipWaits: opts.SkipAwait || meta.Enabled(settings[skipAwaitSetting]),
	}
}

// ObserveStored implements provider.StateObserver.
func (p *Provider) ObserveStored(stored provider.Stored) {
	r := record.Read(stored.Object.Private)
	if r.Cluster == "" {
		return
	}
	p.checker.used.Add(r)
	if !r.Patch {
		p.appraiser.Observe(r.UID, stored.Object)
	}
}

// Containers implements provider.Nester.
func (p *Provider) Containers(stored provider.Stored) []string {
	return p.appraiser.Containers(stored.Object)
}

// readiness returns the rule by which a resource is healthy.
func (p *Provider) readiness(r *resource.Resource) readiness.Rule {
	neverReady := p.loader.cluster.Sandboxed() && !r.Quirks.ReadyWithoutPods
	return wait.RuleFor(r.Quirks, r.Inputs, r.Patch, p.skipWaits || neverReady)
}

// writer is what an object and a patch do each in its own way.
type writer interface {
	// Try makes the dry run of a create or an update.
	Try(context.Context, provider.PlanRequest) (applier.Proposal, error)
	// Write makes the writes of a create or an update. It can be repeated, as can Delete.
	Write(context.Context, provider.Mutation) (live value.Value, err error)
	Delete(context.Context) error
	// Wrote reports whether a create whose outcome is unknown has left its mark on live.
	Wrote(live value.Value) bool
}

func writerFor(r *resource.Resource, conn applier.Connection) writer {
	if r.Patch {
		return patch.New(r, conn)
	}
	return object.New(r, conn)
}
