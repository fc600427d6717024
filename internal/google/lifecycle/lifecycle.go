// Package lifecycle manages the types whose schema names a lifecycle other than the plain one,
// such as IAM grants and enabled services. It chooses by that name and never by type, and makes
// every call through package rest.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Lifecycle manages one sort of type. The methods that it shares with provider.Provider mean the same.
type Lifecycle interface {
	Check(context.Context, provider.CheckRequest) (provider.Checked, error)
	// Compare returns the part of an update's plan that says what changes.
	Compare(context.Context, provider.PlanRequest) (provider.Plan, error)
	// Predict returns the outputs and warnings of a create, or of an update with the given changes.
	Predict(context.Context, provider.PlanRequest, []provider.Change) (provider.Plan, error)
	Read(context.Context, provider.Stored) (*provider.Object, error)
	Lookup(context.Context, provider.LookupRequest) (*provider.Object, error)
	Create(context.Context, provider.Mutation) (provider.Object, error)
	Update(context.Context, provider.Mutation) (provider.Object, error)
	Delete(context.Context, provider.Mutation) error
	Recover(context.Context, provider.Mutation) (*provider.Object, error)
}

// Memory is what the providers of one run learn of the stack's grants, services and records.
type Memory struct {
	grants    *ledger
	policies  *policies
	recent    *recentWrites
	inventory *inventory
	contents  contents
}

// NewMemory returns the memory of a run that has just begun.
func NewMemory() *Memory {
	return &Memory{grants: newLedger(), policies: new(policies), recent: new(recentWrites), inventory: newInventory()}
}

// Route is the lifecycle of one type.
type Route struct {
	Lifecycle
	// kind is nil if the schema is missing, which the plain lifecycle either copes with or reports.
	kind     *apiType
	recent   *recentWrites
	policies *policies
}

// Route returns the lifecycle of the type with a token.
func (m *Memory) Route(host rest.Host, token string) Route {
	api, resource, err := host.Schemas().Resource(token)
	if err != nil || resource.REST == nil {
		return Route{Lifecycle: host.Plain(), recent: m.recent, policies: m.policies}
	}
	k := newAPIType(host, api, resource)
	return Route{Lifecycle: m.lifecycleOf(k), kind: k, recent: m.recent, policies: m.policies}
}

func (m *Memory) lifecycleOf(k *apiType) Lifecycle {
	plain := k.host.Plain()
	switch k.resource.Lifecycle {
	case schema.IAMMember, schema.IAMBinding, schema.IAMPolicy:
		return iam{k, m.grants, m.policies}
	case schema.Service:
		return service{k, m.recent}
	case schema.Version:
		return version{k}
	case schema.ReadOnly:
		return readOnly{k}
	case schema.Generated:
		return generated{k}
	case schema.Singleton:
		return singleton{plain, k}
	case schema.Media:
		return media{plain, k, &m.contents}
	case schema.Issued:
		return issued{plain, k}
	case schema.Cluster:
		return cluster{plain, k.host}
	}
	return plain
}

// Observe is told of each object in state before anything is planned.
func (m *Memory) Observe(host rest.Host, stored provider.Stored) {
	m.inventory.add(stored)
	if !stored.Object.Outputs[kubeconfigOutput].IsNull() {
		if gke, ok := m.Route(host, stored.URN.Type()).Lifecycle.(cluster); ok {
			gke.lendForStored(stored.Object)
		}
	}
	if stored.Object.Private[privateOwns].IsNull() { // spares the others the loading of their schemas
		return
	}
	if grants, ok := m.Route(host, stored.URN.Type()).Lifecycle.(iam); ok {
		grants.observeStored(stored)
	}
}

// Containers is as in provider.Nester.
func (m *Memory) Containers(host rest.Host, stored provider.Stored) []string {
	return m.inventory.containers(host, stored.Object)
}

// NeedService orders an object, which may be nil, after the enabling of its API if the program declares that.
func (r Route) NeedService(object *provider.Object) { r.kind.needService(object) }

// ReadsPlainly reports whether a read of the type is the plain lifecycle's, followed by AfterRead.
func (r Route) ReadsPlainly() bool {
	switch r.Lifecycle.(type) {
	case *rest.Plain, media:
		return true
	}
	return false
}

// AfterRead completes the result of a read that was made together with others.
func (r Route) AfterRead(result provider.ReadResult) provider.ReadResult {
	if _, hasContent := r.Lifecycle.(media); hasContent {
		result.Object, result.Err = observed(result.Object, result.Err)
	}
	r.NeedService(result.Object)
	return result
}

// Listable reports whether the plain lifecycle can list the type. A missing schema is its to report.
func (r Route) Listable() bool {
	return r.kind == nil || r.kind.rest.Create != "" && r.kind.rest.Part == nil && !r.kind.rest.IsSingleton()
}

// IDFrom returns the id of the object that a function's arguments name. The argument id is its own
// id or its whole name, and the others, such as zone, are the parts of the name above it.
func (r Route) IDFrom(arguments value.Object) (string, error) {
	k := r.kind
	if k == nil || k.resource.Lifecycle.IsIAM() {
		return "", fmt.Errorf("it has no such function: %w", errors.ErrUnsupported)
	}
	known := variables(k.self)
	known[len(known)-1] = "id"
	for _, name := range arguments.Keys() {
		if !slices.Contains(known, name) {
			return "", fieldError(name, "use only "+strings.Join(known, ", "), "the function has no such argument")
		}
	}
	name, _, err := k.locate(k.self, "id", arguments, nil)
	return resname.Join(name.Segments), err
}
