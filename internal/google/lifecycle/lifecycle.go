// Package lifecycle is the Google provider as a whole: it hands plain types to
// package google, and manages those whose schema names another lifecycle, such as
// IAM grants and enabled services. It chooses by that name and never by type, and
// makes every call through the plain provider's client.
package lifecycle

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// New returns the factory of Google providers for one run. Its providers share
// what they learn of the stack's grants, services and records.
func New(options google.Options) provider.LegacyFactory {
	configure, grants, services := google.NewHosts(options), newLedger(), new(declaredServices)
	inventory := newInventory()
	return func(config provider.Config) (provider.Legacy, error) {
		host, err := configure(config)
		if err != nil {
			return nil, err
		}
		return &router{host: host, schemas: options.Schemas, grants: grants, services: services, inventory: inventory}, nil
	}
}

// router passes each request to the lifecycle of its type.
type router struct {
	host      google.Host
	schemas   schema.Source
	grants    *ledger
	services  *declaredServices
	inventory *inventory
}

// route returns the provider of a resource. Its kind is nil if the schema is
// missing, which the plain provider either copes with or reports.
func (r *router) route(u urn.URN) (provider.Legacy, *kind) {
	plain := r.host.Plain()
	api, resource, err := r.schemas.Resource(u.Type())
	if err != nil || resource.REST == nil {
		return plain, nil
	}
	k := newKind(r.host, api, resource)
	switch resource.Lifecycle {
	case schema.IAMMember, schema.IAMBinding, schema.IAMPolicy:
		return iam{k, r.grants}, k
	case schema.Service:
		return service{k, r.services}, k
	case schema.Version:
		return version{k}, k
	case schema.ReadOnly:
		return readOnly{k}, k
	case schema.Media:
		return media{plain, k}, k
	case schema.Issued:
		return issued{plain, k}, k
	case schema.Cluster:
		return cluster{plain}, k
	}
	return plain, k
}

// Brief implements provider.Briefed.
func (r *router) Brief(stored provider.Stored) {
	r.inventory.add(stored)
	if stored.Object.Private[privateOwns].IsNull() { // spares the others the loading of their schemas
		return
	}
	p, _ := r.route(stored.URN)
	if briefed, ok := p.(provider.Briefed); ok {
		briefed.Brief(stored)
	}
}

func (r *router) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	p, k := r.route(req.URN)
	checked, err := p.Check(ctx, req)
	k.needService(&checked.Object)
	if checked.Inputs["project"].IsUnknown() { // a parent will give it, and most often gives the default
		likely := provider.Object{Inputs: value.Object{"project": r.host.Default("project")}, Needs: checked.Needs}
		k.needService(&likely)
		checked.Needs = likely.Needs
	}
	return checked, err
}

func (r *router) Diff(ctx context.Context, req provider.DiffRequest) (provider.Diff, error) {
	p, _ := r.route(req.URN)
	return p.Diff(ctx, req)
}

func (r *router) Preview(ctx context.Context, req provider.PreviewRequest) (provider.Preview, error) {
	p, _ := r.route(req.URN)
	return p.Preview(ctx, req)
}

func (r *router) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	p, k := r.route(stored.URN)
	object, err := p.Read(ctx, stored)
	k.needService(object)
	return object, err
}

func (r *router) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	p, k := r.route(req.URN)
	object, err := p.Lookup(ctx, req)
	k.needService(object)
	return object, err
}

// Create tries again while a service that the stack enables still answers that it is off.
func (r *router) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	p, k := r.route(m.URN)
	for backoff := r.host.Retrying(m.Tracker.Status); ; {
		object, err := p.Create(ctx, m)
		k.needService(&object)
		if !r.services.awaited(k, m.New, err) {
			return object, err
		}
		if err := backoff.After(ctx, err); err != nil {
			return object, err
		}
	}
}

func (r *router) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	p, k := r.route(m.URN)
	object, err := p.Update(ctx, m)
	k.needService(&object)
	return object, err
}

func (r *router) Delete(ctx context.Context, m provider.Mutation) error {
	p, _ := r.route(m.URN)
	return p.Delete(ctx, m)
}

func (r *router) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	p, k := r.route(m.URN)
	object, err := p.Recover(ctx, m)
	k.needService(object)
	return object, err
}

// Host lends the connection to a caller that needs a call which no resource type makes.
func (r *router) Host() google.Host { return r.host }
