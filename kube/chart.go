package kube

import (
	"cmp"
	"maps"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/order"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

const releaseToken = "kubernetes:helm:Release"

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
	objects  *group
	release  *sdk.Resource
	rendered bool
}

// NewChart renders a chart with helm, and declares each object as [NewManifests] does. Hooks run as Helm runs them.
// While an argument or the cluster is unknown, the chart and what depends on it are planned in a further round.
// Options apply to each object, but for Parent and Aliases, which are the component's.
func NewChart(ctx *purlin.Context, name string, args *ChartArgs, opts ...purlin.Option) (*Chart, error) {
	args = cmp.Or(args, &ChartArgs{})
	g, err := newGroup(ctx, "purlin:kube:Chart", name, opts, 1)
	if err != nil {
		return nil, err
	}
	inputs := map[string]any{
		"chart": args.Chart, "repo": args.Repo, "version": args.Version, "release": cmp.Or(args.Release, name),
		"namespace": args.Namespace, "values": args.Values, "valuesFiles": args.ValuesFiles, "dir": g.core.Dir(),
	}
	declaration := sdk.Declaration{Kind: wire.Managed, Token: releaseToken, Name: name, Args: inputs, Skip: 1}
	release, err := g.core.Declare(declaration, &sdk.Options{Parent: g.component, DependsOn: g.shared.DependsOn})
	if err != nil {
		return nil, err
	}
	rendered, err := release.Rendered()
	if err != nil {
		return nil, err
	}
	chart := &Chart{Component: &purlin.Component{ResourceBase: baseOf(g.component)}, objects: g, release: release, rendered: rendered != nil}
	if rendered == nil {
		return chart, nil
	}
	contents, err := readChart(g, rendered, args.Transform)
	if err != nil {
		return nil, err
	}
	gate := release
	for _, phase := range contents.objects.Phases() {
		if gate, err = contents.declarePhase(g, phase.Name, phase.Objects, gate); err != nil {
			return nil, err
		}
	}
	return chart, nil
}

// Resource returns one of the chart's objects, as [Manifests.Resource] does. A hook is none.
func (c *Chart) Resource(kind, name string) (*Resource, error) {
	if !c.rendered {
		return resourceOf(c.release), nil // whatever uses it waits until the chart is rendered
	}
	r, cause := c.objects.find(kind, name)
	if r == nil {
		return nil, c.objects.component.FailAtCaller(cause, nameOneObject)
	}
	return r, nil
}

// chartContents are a chart's objects, as the Transform left them.
type chartContents struct {
	objects order.Release[*entry]
	hooks   []any
	// revision is what the resources that run hooks are told of the release. It is nil if the chart needs none.
	revision map[string]any
}

func readChart(g *group, rendered *sdk.Rendered, transform func(*Object) error) (*chartContents, error) {
	c := &chartContents{revision: rendered.Hooks}
	for _, object := range rendered.Objects {
		args := &ManifestsArgs{Namespace: purlin.String(rendered.Namespace), Transform: withHelmOptions(object, transform)}
		e, err := newEntry(g.component, object.Document, args)
		switch {
		case err != nil:
			return nil, err
		case e == nil:
			continue
		case object.Role == order.Hook:
			c.hooks = append(c.hooks, e.Content)
			continue
		}
		c.objects.Add(e, object.Role, e.text("apiVersion"), e.text("kind"))
		if err := g.admit(e); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// withHelmOptions wraps a Transform, which sees the options that make an object behave as it does under Helm.
func withHelmOptions(object sdk.ChartObject, transform func(*Object) error) func(*Object) error {
	return func(o *Object) (err error) {
		if fields := order.NeverUpdated(object.Role); fields != nil {
			o.Options = append(o.Options, purlin.IgnoreChanges(fields...))
		}
		name, namespace := o.Name(), o.Namespace()
		if transform != nil {
			err = transform(o)
		}
		if order.Stays(object.Role, o.text(`metadata.annotations["`+order.PolicyAnnotation+`"]`)) {
			o.Options = append(o.Options, purlin.RetainOnDelete())
		}
		if object.Import != "" && o.Name() == name && o.Namespace() == namespace {
			o.Options = append(o.Options, purlin.Import(object.Import))
		}
		return err
	}
}

// declarePhase declares objects that wait for gate, and then the hooks that wait for them. It returns the next gate.
func (c *chartContents) declarePhase(g *group, phase string, entries []*entry, gate *sdk.Resource) (*sdk.Resource, error) {
	objects, err := g.declare(entries, gate)
	if err != nil || c.revision == nil {
		return gate, err
	}
	inputs := maps.Clone(c.revision)
	inputs["phase"], inputs["hooks"] = phase, c.hooks
	declaration := sdk.Declaration{Kind: wire.Managed, Token: order.HooksType, Name: g.name + "/" + phase, Args: inputs, Skip: 2}
	options := &sdk.Options{Parent: g.component, DependsOn: append(objects, gate), Lifecycle: wire.Lifecycle{Timeout: g.shared.Timeout}}
	return g.core.Declare(declaration, options)
}
