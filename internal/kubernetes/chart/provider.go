// Package chart adds Helm charts to the Kubernetes provider. A chart's objects are ordinary resources, and two types
// stand beside them. A Release renders the chart, and remembers its revision and the random values that it drew; it
// writes nothing to the cluster. Two Hooks run the hooks, one before the objects and one after.
package chart

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const hooksType = "kubernetes:helm:Hooks"

func isOurs(u urn.URN) bool { return u.Type() == goal.ChartRelease || u.Type() == hooksType }

// Serve returns a factory whose providers are those of package kubernetes, with charts.
func Serve(objects provider.Factory, locate helm.LocateOptions) provider.Factory {
	tool := &tool{locate: locate}
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		opened, err := objects(ctx, config)
		inner, ok := opened.(*kubernetes.Provider)
		if !ok {
			return opened, err
		}
		return &Provider{Provider: inner, tool: tool}, err
	}
}

// Provider serves the two types, and passes every other call on.
type Provider struct {
	*kubernetes.Provider
	tool *tool
}

var _ provider.Expander = (*Provider)(nil)

// Check implements provider.Provider.
func (p *Provider) Check(ctx context.Context, request provider.CheckRequest) (provider.Checked, error) {
	if !isOurs(request.URN) {
		return p.Provider.Check(ctx, request)
	}
	client, err := p.Access().Cluster().Client(ctx)
	if err != nil {
		return provider.Checked{}, err
	}
	var place record.Record
	if request.Old != nil {
		place = record.Read(request.Old.Private)
	}
	place.BindTo(client)
	inputs := request.Inputs
	addr := address.Address{
		Cluster: place.Cluster, APIVersion: "helm/v3", Kind: "Release", Namespaced: true,
		Namespace: inputs["namespace"].Text(), Name: inputs["release"].Text(),
	}
	object := provider.Object{ID: addr.ID(), Identity: addr.Identity(), Inputs: inputs, Private: place.Private()}
	if request.URN.Type() == hooksType {
		object.Identity += "#" + inputs["phase"].Text()
		object.Needs = []provider.Need{{Identity: addr.NamespaceAddress().Identity()}}
		object.Inputs, err = checkHooks(inputs)
	}
	return provider.Checked{Object: object}, err
}

// Plan implements provider.Provider.
func (p *Provider) Plan(ctx context.Context, request provider.PlanRequest) (plan provider.Plan, err error) {
	if !isOurs(request.URN) {
		return p.Provider.Plan(ctx, request)
	}
	if request.Old != nil && request.New != nil {
		plan.Changes = changes(request.Old.Inputs, request.New.Inputs)
		if !request.InPlace(plan.Changes) {
			return plan, nil
		}
	}
	if request.URN.Type() == hooksType && !request.Vanished {
		err = p.planHooks(ctx, request, &plan)
	}
	return plan, err
}

// changes lists none within one revision. What else differs then, such as a delete hook, is stored with no step.
func changes(old, next value.Object) (changes []provider.Change) {
	if old["revision"].IsNull() && next["event"].Text() == takeover { // an adopted release has had only its name
		return nil
	}
	for _, key := range []string{"release", "namespace", "chart", "version", "revision"} {
		if !value.Equal(old[key], next[key]) {
			change := value.Change{Path: value.Keys(key), Old: old[key], New: next[key]}
			changes = append(changes, provider.Change{Change: change, Replace: key == "release" || key == "namespace"})
		}
	}
	if len(changes) == 0 && !value.Equal(old["digest"], next["digest"]) { // an install that failed is tried with other values
		changes = append(changes, provider.Change{Change: value.Change{Path: value.Keys("digest"), Old: old["digest"], New: next["digest"]}})
	}
	return changes
}

// Read implements provider.Provider.
func (p *Provider) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	if !isOurs(stored.URN) {
		return p.Provider.Read(ctx, stored)
	}
	if p.Access().Cluster().Unknown() {
		return &stored.Object, nil
	}
	client, err := p.Access().Cluster().Client(ctx)
	if err != nil {
		return nil, err
	}
	place := record.Read(stored.Object.Private)
	if err := cluster.Confirm(place, client); err != nil {
		return nil, err
	}
	// What the hooks made has gone with their namespace, and no delete hook could run there.
	if place.UID != "" {
		if uid, known := namespaceUID(ctx, client, stored.Object.Inputs); known && uid != place.UID {
			return nil, nil
		}
	}
	return &stored.Object, nil
}

// ReadAll implements provider.BulkReader.
func (p *Provider) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	objects, positions := make([]provider.Stored, 0, len(stored)), make([]int, 0, len(stored))
	for i, one := range stored {
		if isOurs(one.URN) {
			results[i].Object, results[i].Err = p.Read(ctx, one)
		} else {
			objects, positions = append(objects, one), append(positions, i)
		}
	}
	for i, result := range p.Provider.ReadAll(ctx, objects) {
		results[positions[i]] = result
	}
	return results
}

// Lookup implements provider.Provider.
func (p *Provider) Lookup(ctx context.Context, request provider.LookupRequest) (*provider.Object, error) {
	if isOurs(request.URN) {
		return nil, errors.New("it is no object of the cluster; kube.NewChart takes over a release that Helm installed")
	}
	return p.Provider.Lookup(ctx, request)
}

// Create implements provider.Provider.
func (p *Provider) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	if !isOurs(m.URN) {
		return p.Provider.Create(ctx, m)
	}
	return p.carryOut(ctx, m)
}

// Update implements provider.Provider.
func (p *Provider) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	if !isOurs(m.URN) {
		return p.Provider.Update(ctx, m)
	}
	return p.carryOut(ctx, m)
}

// Delete implements provider.Provider.
func (p *Provider) Delete(ctx context.Context, m provider.Mutation) error {
	if !isOurs(m.URN) {
		return p.Provider.Delete(ctx, m)
	}
	_, err := p.carryOut(ctx, m)
	return err
}

// Recover implements provider.Provider.
func (p *Provider) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if !isOurs(m.URN) {
		return p.Provider.Recover(ctx, m)
	}
	object, err := p.carryOut(ctx, m)
	if err != nil || m.New == nil {
		return nil, err
	}
	return &object, nil
}

// carryOut makes any mutation of the two types, or goes on with one that was cut short.
func (p *Provider) carryOut(ctx context.Context, m provider.Mutation) (object provider.Object, err error) {
	if m.New != nil {
		object = *m.New
	}
	if m.URN.Type() != hooksType {
		return object, nil
	}
	run, err := p.newRun(ctx, m)
	if err != nil {
		return object, err
	}
	if err := run.all(ctx); err != nil || m.New == nil {
		return object, err
	}
	place := record.Read(object.Private)
	place.UID, _ = namespaceUID(ctx, run.conn.Client, object.Inputs)
	object.Private = place.Private()
	return object, nil
}

// ObserveStored implements provider.StateObserver.
func (p *Provider) ObserveStored(stored provider.Stored) {
	if !isOurs(stored.URN) {
		p.Provider.ObserveStored(stored)
	}
}

// Containers implements provider.Nester.
func (p *Provider) Containers(stored provider.Stored) []string {
	if isOurs(stored.URN) {
		return nil
	}
	return p.Provider.Containers(stored)
}
