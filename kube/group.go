package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// group is a component with a resource for each of its objects: those of manifests, or of a chart.
type group struct {
	core      *sdk.Context
	name      string
	shared    *sdk.Options
	component *sdk.Resource

	sources map[[3]string]string // by kind, namespace and name
	order   *order.Order[*sdk.Resource]
	byName  map[string][]*entry
}

// newGroup declares the component. Skip counts the functions between the user's code and newGroup.
func newGroup(ctx *purlin.Context, token, name string, opts []purlin.Option, skip int) (g *group, err error) {
	g = &group{
		core: (*sdk.Context)(ctx), name: name, shared: sdk.Gather(opts),
		sources: map[[3]string]string{}, order: order.New[*sdk.Resource](), byName: map[string][]*entry{},
	}
	own := *g.shared
	own.Directives = nil
	own.Lifecycle = wire.Lifecycle{Protect: own.Protect, RetainOnDelete: own.RetainOnDelete, Disposable: own.Disposable}
	g.component, err = g.core.Declare(sdk.Declaration{Kind: wire.Component, Token: token, Name: name, Skip: skip + 1}, &own)
	return g, err
}

// admit refuses an object that has come before.
func (g *group) admit(e *entry) error {
	identity := [3]string{e.groupKind(), cmp.Or(e.home, e.namespace), e.name}
	if other, repeated := g.sources[identity]; repeated {
		return g.component.Fail(e.Source, fmt.Sprintf("the %s %q is at %s too", e.kind, e.id(), other),
			"remove one of them, or skip it in a Transform")
	}
	g.sources[identity] = e.Source
	return nil
}

// declare makes resources of objects, in the order of their stages. Each waits for after, and for those that it needs.
func (g *group) declare(entries []*entry, after ...*sdk.Resource) (declared []*sdk.Resource, err error) {
	slices.SortStableFunc(entries, func(a, b *entry) int { return order.Compare(a.ordered(), b.ordered()) })
	for _, e := range entries {
		inherit := func(o *sdk.Options) {
			o.Parent, o.DependsOn, o.Directives = g.component, slices.Concat(after, g.order.Before(e.ordered())), slices.Clone(g.shared.Directives)
			o.Lifecycle = g.shared.Lifecycle
			o.IgnoreChanges, o.ReplaceOnChanges = slices.Clone(o.IgnoreChanges), slices.Clone(o.ReplaceOnChanges)
		}
		declaration := sdk.Declaration{Kind: wire.Managed, Token: e.token(), Name: g.name + "/" + e.id(), Args: e.Content, Source: e.Source}
		if e.declared, err = g.core.Declare(declaration, sdk.Gather(append([]purlin.Option{inherit}, e.Options...))); err != nil {
			return nil, err
		}
		g.order.Add(e.ordered(), e.declared)
		e.Object, g.byName[e.name], declared = nil, append(g.byName[e.name], e), append(declared, e.declared)
	}
	return declared, nil
}

const nameOneObject = "name exactly one, as KIND or KIND.GROUP and as NAME or NAMESPACE/NAME"

// find returns the one object of a kind and name, or says why there is none.
func (g *group) find(kind, name string) (r *Resource, cause string) {
	namespace, bare, qualified := strings.Cut(name, "/")
	if !qualified {
		bare = name
	}
	matches := slices.DeleteFunc(slices.Clone(g.byName[bare]), func(e *entry) bool {
		inNamespace := !qualified || namespace == e.namespace || namespace != "" && namespace == e.home
		return !inNamespace || kind != e.kind && kind != e.groupKind()
	})
	if len(matches) != 1 {
		return nil, fmt.Sprintf("%d objects are the %s %q", len(matches), kind, name)
	}
	return resourceOf(matches[0].declared), ""
}

func resourceOf(declared *sdk.Resource) *Resource {
	r := &Resource{ResourceBase: baseOf(declared)}
	declared.Bind(r)
	return r
}

func baseOf(r *sdk.Resource) purlin.ResourceBase {
	return purlin.ResourceBase{ID: purlin.Output[string](r.ID()), URN: purlin.Output[string](r.URN())}
}
