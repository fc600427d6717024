package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// List implements provider.Lister. It looks in one namespace: that of Within's
// metadata.namespace, or else the default. It reads the objects' metadata only.
func (p *Provider) List(ctx context.Context, request provider.ListRequest) ([]provider.Listed, error) {
	found, err := p.loader.kinds.Find(ctx, request.Token, record.Record{})
	if err != nil {
		return nil, err
	}
	if found.Kube.Patch {
		return nil, fmt.Errorf("a patch is no object, so none can be listed: %w", errors.ErrUnsupported)
	}
	conn, err := p.loader.connect(ctx)
	if err != nil {
		return nil, err
	}
	// The collection is where a resource with these inputs would go.
	r := &resource.Resource{Record: record.Record{Namespaced: found.Kube.Namespaced}, Inputs: request.Within}
	if _, _, err := p.checker.place(ctx, r, nil); err != nil {
		return nil, err
	}
	addr := found.Address()
	addr.Cluster, addr.Namespace = r.Addr.Cluster, r.Addr.Namespace

	var listed []provider.Listed
	err = conn.Client.EachMetadata(ctx, addr.Collection(), func(metadata value.Value) {
		addr.Name = metadata.Get("name").Text()
		listed = append(listed, provider.Listed{ID: addr.ID(), Identity: addr.Identity()})
	})
	switch {
	case kubeapi.Status(err).Code == http.StatusMethodNotAllowed:
		return nil, fmt.Errorf("the cluster cannot list %s: %w", addr.Plural, errors.ErrUnsupported)
	case err != nil:
		return nil, fmt.Errorf("listing %s: %w", addr.Plural, applier.Applier{Addr: addr}.Explain(err))
	}
	return listed, nil
}
