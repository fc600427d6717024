package kubeentry

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func startCluster(ctx context.Context, site registry.Site) (registry.StandIn, error) {
	// No Pod runs to answer a webhook, so an ingress controller's would refuse every Ingress.
	cluster, err := controlplane.Start(ctx, controlplane.Options{Dir: site.Dir, Getenv: site.Getenv, Progress: site.Notice, NoWebhooks: true})
	if err != nil {
		return registry.StandIn{}, err
	}
	noEnvironment := func(string) string { return "" }
	config := kubeapi.Config{Kubeconfig: string(cluster.Kubeconfig()), Getenv: noEnvironment, Connections: new(kubeapi.Connections)}
	return registry.StandIn{
		Address: config.Kubeconfig,
		Stop: func() error {
			config.Connections.Close()
			return cluster.Stop()
		},
		Find: func(ctx context.Context, _ schema.Token, _ string, outputs value.Value) (registry.Live, error) {
			return find(ctx, config, outputs)
		},
	}, nil
}

func find(ctx context.Context, config kubeapi.Config, outputs value.Value) (registry.Live, error) {
	client, err := kubeapi.Connect(ctx, config)
	if err != nil {
		return registry.Live{}, err
	}
	at, err := pathInCluster(ctx, client, outputs)
	if err != nil {
		return registry.Live{}, err
	}
	send := func(request kubeapi.Request) error {
		_, err := client.Do(ctx, request)
		return err
	}
	body, err := client.Get(ctx, at, nil)
	return registry.Live{
		Body: body,
		Write: func(body value.Value, _ string) error {
			return send(kubeapi.Request{Method: http.MethodPut, Path: at, ContentType: kubeapi.JSON, Body: body})
		},
		Remove: func() error { return send(kubeapi.Request{Method: http.MethodDelete, Path: at}) },
	}, err
}

func pathInCluster(ctx context.Context, client *kubeapi.Client, fields value.Value) (string, error) {
	version, kind := fields.Get("apiVersion").Text(), fields.Get("kind").Text()
	base := "/api/" + version
	if strings.Contains(version, "/") {
		base = "/apis/" + version
	}
	served, err := client.Get(ctx, base, nil)
	if err != nil {
		return "", err
	}
	for _, collection := range served.Get("resources").Items() {
		if plural := collection.Get("name").Text(); collection.Get("kind").Text() == kind && !strings.Contains(plural, "/") {
			if collection.Get("namespaced").Bool() {
				base = path.Join(base, "namespaces", fields.Get("metadata", "namespace").Text())
			}
			return path.Join(base, plural, fields.Get("metadata", "name").Text()), nil
		}
	}
	return "", fmt.Errorf("the cluster serves no %s in %s", kind, version)
}
