package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// ManifestsArgs say where the objects of a [Manifests] come from. Set Files, Text or both.
type ManifestsArgs struct {
	// Files are paths, globs and folders, relative to the project's folder. A folder
	// stands for the .yaml, .yml and .json files directly in it.
	Files []string
	// Text is YAML or JSON.
	Text string
	// Namespace is for objects that name none. Without it they get the provider's.
	Namespace purlin.Input[string]
	// Transform is called for each object, before NewManifests returns, to change or skip it.
	Transform func(*Object) error
}

// Manifests is a component that holds a resource for each object of some manifests.
type Manifests struct {
	*purlin.Component
	component *sdk.Resource
	byName    map[string][]*entry
}

// Resource is an object of a [Manifests]. [Field] gives its other outputs.
type Resource struct {
	purlin.ResourceBase
	// Name and Namespace are known in a preview if the arguments are. Namespace is
	// empty for a kind that has none.
	Name      purlin.Output[string] `purlin:"$name"`
	Namespace purlin.Output[string] `purlin:"$namespace"`
}

// NewManifests reads manifests, and declares each object under its ordinary type, as
// NAME/NAMESPACE/OBJECT, or NAME/OBJECT if it names no namespace. Objects wait for their
// namespace and their CRD; webhook configurations and APIServices wait for the rest.
// Options apply to each object, but for Parent and Aliases, which are the component's.
func NewManifests(ctx *purlin.Context, name string, args *ManifestsArgs, opts ...purlin.Option) (*Manifests, error) {
	args = cmp.Or(args, &ManifestsArgs{})
	return declareManifests(ctx, "purlin:kube:Manifests", name, args, opts, func(component *sdk.Resource) ([]sdk.Document, error) {
		documents, err := component.Parse(args.Files, args.Text)
		if err == nil && len(documents) == 0 { // or a tool that printed nothing would delete everything
			err = component.Fail("", "the manifests hold no object", "set Files or Text, or remove the resource")
		}
		return documents, err
	})
}

// declareManifests declares a component of a type, and in it the objects that read returns.
func declareManifests(
	ctx *purlin.Context, token, name string, args *ManifestsArgs, opts []purlin.Option, read func(*sdk.Resource) ([]sdk.Document, error),
) (*Manifests, error) {
	core, shared := (*sdk.Context)(ctx), sdk.Gather(opts)
	own := *shared
	own.Directives = nil
	own.Lifecycle = wire.Lifecycle{Protect: shared.Protect, RetainOnDelete: shared.RetainOnDelete, Disposable: shared.Disposable}
	component, err := core.Declare(sdk.Declaration{Kind: wire.Component, Token: token, Name: name, Skip: 2}, &own)
	if err != nil {
		return nil, err
	}
	documents, err := read(component)
	if err != nil {
		return nil, err
	}
	entries, err := newEntries(component, documents, args)
	if err != nil {
		return nil, err
	}
	m := &Manifests{Component: &purlin.Component{ResourceBase: baseOf(component)}, component: component, byName: map[string][]*entry{}}
	order := newOrder()
	for _, e := range entries {
		inherit := func(o *sdk.Options) {
			o.Parent, o.DependsOn, o.Directives = component, slices.Concat(shared.DependsOn, order.before(e)), slices.Clone(shared.Directives)
			o.Lifecycle = shared.Lifecycle
			o.IgnoreChanges, o.ReplaceOnChanges = slices.Clone(o.IgnoreChanges), slices.Clone(o.ReplaceOnChanges)
		}
		declaration := sdk.Declaration{Kind: wire.Managed, Token: e.token(), Name: name + "/" + e.id(), Args: e.Content, Source: e.Source}
		if e.declared, err = core.Declare(declaration, sdk.Gather(append([]purlin.Option{inherit}, e.Options...))); err != nil {
			return nil, err
		}
		order.add(e)
		e.Object, m.byName[e.name] = nil, append(m.byName[e.name], e)
	}
	return m, nil
}

// newEntries returns the objects to declare, in the order of their stages.
func newEntries(component *sdk.Resource, documents []sdk.Document, args *ManifestsArgs) (entries []*entry, err error) {
	sources := map[[3]string]string{}
	for _, document := range documents {
		e, err := newEntry(component, document, args)
		if err != nil {
			return nil, err
		} else if e == nil {
			continue
		}
		identity := [3]string{e.groupKind(), cmp.Or(e.home, e.namespace), e.name}
		if other, repeated := sources[identity]; repeated {
			return nil, component.Fail(e.Source, fmt.Sprintf("the %s %q is at %s too", e.kind, e.id(), other),
				"remove one of them, or skip it in a Transform")
		}
		sources[identity], entries = e.Source, append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.stage(), b.stage()) })
	return entries, nil
}

func baseOf(r *sdk.Resource) purlin.ResourceBase {
	return purlin.ResourceBase{ID: purlin.Output[string](r.ID()), URN: purlin.Output[string](r.URN())}
}

// Resource returns the object of a kind and name. Where those fit several, write
// KIND.GROUP or NAMESPACE/NAME, and /NAME for the one that names no namespace. To find
// none or several fails the run.
func (m *Manifests) Resource(kind, name string) (*Resource, error) {
	namespace, bare, qualified := strings.Cut(name, "/")
	if !qualified {
		bare = name
	}
	matches := slices.DeleteFunc(slices.Clone(m.byName[bare]), func(e *entry) bool {
		inNamespace := !qualified || namespace == e.namespace || namespace != "" && namespace == e.home
		return !inNamespace || kind != e.kind && kind != e.groupKind()
	})
	if len(matches) != 1 {
		return nil, m.component.FailAtCaller(fmt.Sprintf("%d objects are the %s %q", len(matches), kind, name),
			"name exactly one, as KIND or KIND.GROUP and as NAME or NAMESPACE/NAME")
	}
	r := &Resource{ResourceBase: baseOf(matches[0].declared)}
	matches[0].declared.Bind(r)
	return r, nil
}
