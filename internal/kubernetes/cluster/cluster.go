// Package cluster connects to the cluster that a provider's settings select, and
// guards against taking one cluster for another.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/value"
)

// Cluster is the one that a provider's settings select, for the length of one run. It is safe for concurrent use.
type Cluster struct {
	config  kubeapi.Config
	sandbox func(context.Context) ([]byte, error)
	unknown bool

	connecting sync.Mutex
	client     *kubeapi.Client
	err        error
}

// New makes no request. It fills in config's choice of a cluster from the settings.
// If sandbox is set, the kubeconfig that it returns is used instead.
func New(config kubeapi.Config, settings value.Object, sandbox func(context.Context) ([]byte, error)) *Cluster {
	if sandbox != nil {
		config.Getenv = func(string) string { return "" }
		return &Cluster{config: config, sandbox: sandbox}
	}
	config.Kubeconfig, config.Context, config.Cluster = settings["kubeconfig"].Text(), settings["context"].Text(), settings["cluster"].Text()
	unknown := settings["kubeconfig"].IsUnknown() || settings["context"].IsUnknown() || settings["cluster"].IsUnknown()
	return &Cluster{config: config, unknown: unknown}
}

// Unknown reports whether the cluster will be known only in the apply.
func (c *Cluster) Unknown() bool { return c.unknown }

// Sandboxed reports whether it is the sandbox's cluster, where no Pod runs.
func (c *Cluster) Sandboxed() bool { return c.sandbox != nil }

// ContextNamespace returns the namespace of the kubeconfig's context, without a request.
func (c *Cluster) ContextNamespace() (string, error) {
	if c.unknown {
		return "", errUnknown()
	}
	return kubeapi.Namespace(c.config)
}

// Client connects at first need. A failure is remembered, so that every resource gets the same error at once.
func (c *Cluster) Client(ctx context.Context) (*kubeapi.Client, error) {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	if c.client != nil || c.err != nil {
		return c.client, c.err
	}
	client, err := c.connect(ctx)
	if err == nil || ctx.Err() == nil { // one caller's deadline says nothing of the cluster
		c.client, c.err = client, err
	}
	return client, err
}

func (c *Cluster) connect(ctx context.Context) (*kubeapi.Client, error) {
	if c.unknown {
		return nil, errUnknown()
	}
	config := c.config
	if c.sandbox != nil {
		kubeconfig, err := c.sandbox(ctx)
		if err != nil {
			return nil, err
		}
		config.Kubeconfig = string(kubeconfig)
	}
	return kubeapi.Connect(ctx, config)
}

func errUnknown() error {
	return &diag.Error{
		Cause: errors.New("the Kubernetes cluster is not known until the apply"),
		Next:  "create the cluster first, with --target",
	}
}

// Confirm fails unless the record was made on the client's cluster.
func Confirm(stored record.Record, client *kubeapi.Client) error {
	if stored.On(client) {
		return nil
	}
	return wrongCluster(fmt.Sprintf("it belongs to another cluster (id %s) than the one at %s", stored.Cluster, client.Server))
}

// Used holds the clusters on which a stack has objects through one provider. The zero value is ready.
type Used struct {
	mu       sync.Mutex
	clusters []record.Record // one for each, with only what identifies the cluster
}

// Add notes the cluster of a record.
func (u *Used) Add(stored record.Record) {
	u.mu.Lock()
	defer u.mu.Unlock()
	same := func(r record.Record) bool { return r.Cluster == stored.Cluster && r.Authority == stored.Authority }
	if !slices.ContainsFunc(u.clusters, same) {
		u.clusters = append(u.clusters, record.Record{Cluster: stored.Cluster, Authority: stored.Authority})
	}
}

// Admit refuses a cluster on which the stack has nothing, while it has objects on another.
func (u *Used) Admit(client *kubeapi.Client) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.clusters) == 0 || slices.ContainsFunc(u.clusters, func(r record.Record) bool { return r.On(client) }) {
		return nil
	}
	id := u.clusters[0].Cluster
	return wrongCluster(fmt.Sprintf("the stack's objects are on another cluster (id %s) than the one at %s", id, client.Server))
}

func wrongCluster(cause string) error {
	return &diag.Error{
		Cause: errors.New(cause),
		Next:  "select that cluster's kubeconfig and context; if it is gone for good, forget its resources with `purlin state rm`",
	}
}
