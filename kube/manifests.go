package kube

import (
	"cmp"
	"reflect"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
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
	objects *group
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
// namespace, their CRD and its operator; webhook configurations and APIServices wait for what they could block.
// Options apply to each object, but for Parent and Aliases, which are the component's.
func NewManifests(ctx *purlin.Context, name string, args *ManifestsArgs, opts ...purlin.Option) (*Manifests, error) {
	args = cmp.Or(args, &ManifestsArgs{})
	return declareManifests(ctx, "purlin:kube:Manifests", name, args, opts, func(component *sdk.Resource) ([]sdk.Document, error) {
		documents, err := component.Parse(args.Files, args.Text, args.Transform == nil)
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
	g, err := newGroup(ctx, token, name, opts, 2)
	if err != nil {
		return nil, err
	}
	documents, err := read(g.component)
	if err != nil {
		return nil, err
	}
	var entries []*entry
	for _, document := range withoutCopies(documents) {
		e, err := newEntry(g.component, document, args)
		if err != nil {
			return nil, err
		} else if e == nil {
			continue
		}
		if err := g.admit(e); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	if _, err := g.declare(entries, g.shared.DependsOn...); err != nil {
		return nil, err
	}
	return &Manifests{Component: &purlin.Component{ResourceBase: baseOf(g.component)}, objects: g}, nil
}

// withoutCopies drops each document that repeats an earlier one exactly, as joined manifests often do with a Namespace.
func withoutCopies(documents []sdk.Document) (distinct []sdk.Document) {
	first := map[[3]string]map[string]any{}
	for _, document := range documents {
		o := Object{Content: document.Content}
		identity := [3]string{o.Kind(), o.Namespace(), o.Name()}
		if !reflect.DeepEqual(first[identity], o.Content) {
			first[identity], distinct = o.Content, append(distinct, document)
		}
	}
	return distinct
}

// Resource returns the object of a kind and name. Where those fit several, write
// KIND.GROUP or NAMESPACE/NAME, and /NAME for the one that names no namespace. To find
// none or several fails the run.
func (m *Manifests) Resource(kind, name string) (*Resource, error) {
	r, cause := m.objects.find(kind, name)
	if r == nil {
		return nil, m.objects.component.FailAtCaller(cause, nameOneObject)
	}
	return r, nil
}
