package main

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
)

func kubernetesAPIs(ctx context.Context) (sourced []catalog.Sourced, err error) {
	cluster, err := controlplane.Start(ctx, controlplane.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	documents, err := openapi.Fetch(ctx, cluster.Client(), cluster.URL())
	if err != nil {
		return nil, err
	}
	apis, err := openapi.Parse(documents...)
	for _, api := range apis {
		sourced = append(sourced, catalog.Sourced{API: api})
	}
	return sourced, err
}
