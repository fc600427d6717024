package kubernetes

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/kinds"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
)

// loader turns what state holds, or what Check returned, into a resource.
type loader struct {
	cluster *cluster.Cluster
	kinds   *kinds.Resolver
	peers   *peers.Registry
	choices applier.Connection // without its client
}

// describe does no I/O, and does without the schema if that is not at hand.
func (l loader) describe(name urn.URN, stored provider.Object) *resource.Resource {
	r := resource.From(name, stored, l.peers)
	r.Shape = l.kinds.LocalShape(name.Type())
	return r
}

// learnShape finds the shape of a kind that has no schema. An object in state can do
// without one, so a failure is left to the request for the object itself.
func (l loader) learnShape(ctx context.Context, r *resource.Resource) {
	if r.Shape.API == nil {
		found, _ := l.kinds.Find(ctx, r.URN.Type(), r.Record)
		r.Shape = found.Shape
	}
}

func (l loader) connect(ctx context.Context) (conn applier.Connection, err error) {
	conn = l.choices
	conn.Client, err = l.cluster.Client(ctx)
	return conn, err
}

// open connects, and refuses any cluster but the object's own.
func (l loader) open(ctx context.Context, name urn.URN, stored provider.Object) (*resource.Resource, applier.Connection, error) {
	conn, err := l.connect(ctx)
	if err != nil {
		return nil, conn, err
	}
	r := l.describe(name, stored)
	if r.Plural == "" {
		return nil, conn, errors.New("state does not say where the object is; remove it from state and import it")
	}
	if r.Cluster == "" { // it was checked before the cluster was known
		r.BindTo(conn.Client)
		r.Addr.Cluster = r.Cluster
	}
	if err := cluster.Confirm(r.Record, conn.Client); err != nil {
		return nil, conn, err
	}
	l.learnShape(ctx, r)
	r.Introduce()
	return r, conn, nil
}
