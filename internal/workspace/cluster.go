package workspace

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
)

// Cluster connects, for reading only, to the cluster of the stack's default provider.
func (w *Workspace) Cluster(ctx context.Context) (*kubeapi.Client, error) {
	config := kubeapi.Config{Getenv: w.options.Getenv, ReadOnly: true, Log: w.log, Connections: &w.connections.clusters}
	if w.sandbox != nil {
		kubeconfig, err := w.sandbox.kubeconfig(ctx)
		if err != nil {
			return nil, err
		}
		config.Kubeconfig = string(kubeconfig)
		return kubeapi.Connect(ctx, config)
	}
	const kubeconfig, kubeContext, cluster = "kubernetes:kubeconfig", "kubernetes:context", "kubernetes:cluster"
	settings, err := w.Config(func(key string) bool { return slices.Contains([]string{kubeconfig, kubeContext, cluster}, key) })
	if err != nil {
		return nil, err
	}
	config.Kubeconfig, config.Context, config.Cluster = settings[kubeconfig].Text(), settings[kubeContext].Text(), settings[cluster].Text()
	return kubeapi.Connect(ctx, config)
}
