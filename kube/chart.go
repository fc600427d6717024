package kube

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

const (
	releaseToken = "kubernetes:helm:Release"
	hooksToken   = "kubernetes:helm:Hooks"
)

// ChartArgs say which Helm chart to install, and how.
type ChartArgs struct {
	// Chart is a folder or an archive, relative to the project's folder; an oci:// address; or a name in Repo.
	Chart string
	// Repo is the URL of a chart repository.
	Repo string
	// Version picks one in a repository or a registry.
	Version string
	// Release is the release's name. The default is the resource's.
	Release string
	// Namespace is the release's, which must exist. The default is the provider's.
	Namespace purlin.Input[string]
	// Values outrank ValuesFiles. They may hold Outputs at any depth, and nil removes a default.
	Values map[string]any
	// ValuesFiles are relative to the project's folder. A later one outranks an earlier.
	ValuesFiles []string
	// Transform is called for each object and hook, before NewChart returns, to change or skip it.
	Transform func(*Object) error
}

// Chart is a component that holds a resource for each object of a Helm chart.
type Chart struct {
	*purlin.Component
	release *sdk.Resource
	objects *Manifests // nil until the chart is rendered
}

// NewChart renders a chart with helm, and declares each object as [NewManifests] does. Hooks run as Helm runs them.
// While an argument or the cluster is unknown, the chart and what depends on it are planned in a further round.
// Options apply to each object, but for Parent and Aliases, which are the component's.
func NewChart(ctx *purlin.Context, name string, args *ChartArgs, opts ...purlin.Option) (*Chart, error) {
	args = cmp.Or(args, &ChartArgs{})
	d := &chartDeclarer{core: (*sdk.Context)(ctx), name: name, shared: sdk.Gather(opts)}
	own := *d.shared
	own.Directives = nil
	own.Lifecycle = wire.Lifecycle{Protect: own.Protect, RetainOnDelete: own.RetainOnDelete, Disposable: own.Disposable}
	var err error
	d.component, err = d.core.Declare(sdk.Declaration{Kind: wire.Component, Token: "purlin:kube:Chart", Name: name, Skip: 1}, &own)
	if err != nil {
		return nil, err
	}
	inputs := map[string]any{
		"chart": args.Chart, "repo": args.Repo, "version": args.Version, "release": cmp.Or(args.Release, name),
		"namespace": args.Namespace, "values": args.Values, "valuesFiles": args.ValuesFiles, "dir": d.core.Dir(),
	}
	declaration := sdk.Declaration{Kind: wire.Managed, Token: releaseToken, Name: name, Args: inputs, Skip: 1}
	d.release, err = d.core.Declare(declaration, &sdk.Options{Parent: d.component, DependsOn: d.shared.DependsOn})
	if err != nil {
		return nil, err
	}
	chart := &Chart{Component: &purlin.Component{ResourceBase: baseOf(d.component)}, release: d.release}
	rendered, err := d.release.Rendered()
	if err != nil {
		return nil, err
	}
	if rendered == nil {
		return chart, nil
	}
	chart.objects = &Manifests{component: d.component, byName: map[string][]*entry{}}
	if err := d.read(rendered, args.Transform); err != nil {
		return nil, err
	}
	if err := d.declareAll(rendered.Hooks, chart.objects.byName); err != nil {
		return nil, err
	}
	return chart, nil
}

// Resource returns one of the chart's objects, as [Manifests.Resource] does. A hook is none.
func (c *Chart) Resource(kind, name string) (*Resource, error) {
	if c.objects != nil {
		return c.objects.Resource(kind, name)
	}
	r := &Resource{ResourceBase: baseOf(c.release)} // whatever uses it waits until the chart is rendered
	c.release.Bind(r)
	return r, nil
}

// chartDeclarer declares the resources of one chart.
type chartDeclarer struct {
	core               *sdk.Context
	name               string
	shared             *sdk.Options
	component, release *sdk.Resource

	// ground holds what hooks may need: the chart's Namespaces, and the CRDs in crds/.
	ground, rest []*entry
	hooks        []any
}

// read passes the objects through the Transform, and sorts them.
func (d *chartDeclarer) read(rendered *sdk.Rendered, transform func(*Object) error) error {
	sources := map[[3]string]string{}
	for _, object := range rendered.Objects {
		args := &ManifestsArgs{Namespace: purlin.String(rendered.Namespace), Transform: withHelmOptions(object, transform)}
		e, err := newEntry(d.component, object.Document, args)
		switch {
		case err != nil:
			return err
		case e == nil:
			continue
		case object.Role == "hook":
			d.hooks = append(d.hooks, e.Content)
			continue
		case object.Role == "crd", e.groupKind() == namespaceKind:
			d.ground = append(d.ground, e)
		default:
			d.rest = append(d.rest, e)
		}
		identity := [3]string{e.groupKind(), cmp.Or(e.home, e.namespace), e.name}
		if other, repeated := sources[identity]; repeated {
			return d.component.Fail(e.Source, fmt.Sprintf("the %s %q is at %s too", e.kind, e.id(), other), "skip one of them in a Transform")
		}
		sources[identity] = e.Source
	}
	slices.SortStableFunc(d.rest, func(a, b *entry) int { return cmp.Compare(a.stage(), b.stage()) })
	return nil
}

// withHelmOptions wraps a Transform, which sees the options that make an object behave as it does under Helm.
func withHelmOptions(object sdk.ChartObject, transform func(*Object) error) func(*Object) error {
	return func(o *Object) (err error) {
		if object.Role == "crd" {
			o.Options = append(o.Options, purlin.IgnoreChanges("spec", "metadata.labels", "metadata.annotations"))
		}
		name, namespace := o.Name(), o.Namespace()
		if transform != nil {
			err = transform(o)
		}
		policy := o.text(`metadata.annotations["helm.sh/resource-policy"]`)
		if object.Role == "crd" || strings.EqualFold(strings.TrimSpace(policy), "keep") {
			o.Options = append(o.Options, purlin.RetainOnDelete())
		}
		if object.Import != "" && o.Name() == name && o.Namespace() == namespace {
			o.Options = append(o.Options, purlin.Import(object.Import))
		}
		return err
	}
}

// declareAll puts the objects between the two resources that run hooks. Deletion goes the other way, so the
// later of the two runs the pre-delete hooks, and the earlier the post-delete ones.
func (d *chartDeclarer) declareAll(release map[string]any, byName map[string][]*entry) error {
	order, all := newOrder(), []*sdk.Resource{d.release}
	gate := d.release
	for _, stage := range []struct {
		entries []*entry
		hooks   string
	}{{d.ground, "pre"}, {d.rest, "post"}} {
		for _, e := range stage.entries {
			if err := d.declareObject(e, append([]*sdk.Resource{gate}, order.before(e)...)); err != nil {
				return err
			}
			order.add(e)
			all, byName[e.name] = append(all, e.declared), append(byName[e.name], e)
		}
		if release == nil {
			continue
		}
		inputs := maps.Clone(release)
		inputs["phase"], inputs["hooks"] = stage.hooks, d.hooks
		declaration := sdk.Declaration{Kind: wire.Managed, Token: hooksToken, Name: d.name + "/" + stage.hooks, Args: inputs, Skip: 2}
		options := &sdk.Options{Parent: d.component, DependsOn: all, Lifecycle: wire.Lifecycle{Timeout: d.shared.Timeout}}
		var err error
		if gate, err = d.core.Declare(declaration, options); err != nil {
			return err
		}
		all = []*sdk.Resource{gate}
	}
	return nil
}

func (d *chartDeclarer) declareObject(e *entry, after []*sdk.Resource) (err error) {
	inherit := func(o *sdk.Options) {
		o.Parent, o.DependsOn, o.Directives, o.Lifecycle = d.component, after, slices.Clone(d.shared.Directives), d.shared.Lifecycle
		o.IgnoreChanges, o.ReplaceOnChanges = slices.Clone(o.IgnoreChanges), slices.Clone(o.ReplaceOnChanges)
	}
	declaration := sdk.Declaration{Kind: wire.Managed, Token: e.token(), Name: d.name + "/" + e.id(), Args: e.Content, Source: e.Source}
	e.declared, err = d.core.Declare(declaration, sdk.Gather(append([]purlin.Option{inherit}, e.Options...)))
	return err
}
