package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/kinds"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/patch"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Inputs that ask for another tool's behavior. Check moves them to Private, so the
// stored inputs are the same with or without them.
const (
	// CreatesTargetInput makes a patch create a target that is missing.
	CreatesTargetInput = "$createsTarget"
	// DeadlineWinsInput lets a mutation's deadline outrank the timeout annotation.
	DeadlineWinsInput = "$deadlineWins"
)

// checker makes resources of what a program or a user gives: it validates, names and places them.
type checker struct {
	cluster   *cluster.Cluster
	kinds     *kinds.Resolver
	peers     *peers.Registry
	namespace value.Value // the setting
	labels    labels.Defaults
	used      cluster.Used
	kept      keptNamespaces
}

// Check implements provider.Provider. It connects, to learn the cluster's id.
func (p *Provider) Check(ctx context.Context, request provider.CheckRequest) (provider.Checked, error) {
	return p.checker.check(ctx, request)
}

func (c *checker) check(ctx context.Context, request provider.CheckRequest) (provider.Checked, error) {
	r, err := c.blank(ctx, request.URN, request.Old, request.Suffix)
	if err != nil {
		return provider.Checked{}, err
	}
	warnings, problems := setInputs(r, withLabels(r, request, c.labels))
	if err := errors.Join(append(problems, checkDirectives(r), setName(r, request))...); err != nil {
		return provider.Checked{}, err
	}
	client, defaults, err := c.place(ctx, r, request.Old)
	if err != nil {
		return provider.Checked{}, err
	}
	r.Manager = cmp.Or(meta.Annotation(r.Inputs, meta.ManagerDirective).Text(), r.Manager)
	r.Introduce()
	if r.Quirks.Defines && !r.Patch {
		c.kinds.Define(client, r.Inputs)
	}
	return provider.Checked{Object: r.Declared(), Warnings: warnings, Defaults: defaults}, nil
}

// blank returns a resource of a type, with what carries over from old and no inputs yet.
func (c *checker) blank(ctx context.Context, name urn.URN, old *provider.Object, suffix string) (*resource.Resource, error) {
	var stored record.Record
	if old != nil {
		stored = record.Read(old.Private)
	}
	found, err := c.kinds.Find(ctx, name.Type(), stored)
	if err != nil {
		return nil, err
	}
	r := &resource.Resource{URN: name, Shape: found.Shape, Addr: found.Address(), Registry: c.peers}
	if stored.Patch == found.Kube.Patch {
		r.Record = stored
	}
	r.Plural, r.Namespaced, r.Patch = found.Kube.Plural, found.Kube.Namespaced, found.Kube.Patch
	r.Aggregated = r.Aggregated || found.Aggregated
	if r.Patch {
		r.Manager = cmp.Or(r.Manager, record.PatchManagerPrefix+suffix)
	} else {
		r.Manager = cmp.Or(r.Manager, record.ObjectManager)
	}
	r.Quirks = quirks.Of(r.Addr.Group(), r.Addr.Kind)
	return r, nil
}

// setInputs gives a resource the program's inputs, in wire form and with their secrets marked.
func setInputs(r *resource.Resource, given value.Object) (warnings []string, problems []error) {
	inputs := given.Clone()
	r.MakesTarget, r.DeadlineWins = inputs[CreatesTargetInput].Bool(), inputs[DeadlineWinsInput].Bool()
	delete(inputs, CreatesTargetInput)
	delete(inputs, DeadlineWinsInput)
	for _, constant := range []struct{ key, text string }{{"apiVersion", r.Addr.APIVersion}, {"kind", r.Addr.Kind}} {
		if stated := inputs[constant.key]; stated.Kind() == value.KindString && stated.Text() != constant.text {
			cause := fmt.Errorf("it is always %q for this type, not %s", constant.text, stated)
			problems = append(problems, &diag.Error{Field: constant.key, Cause: cause, Next: "leave it out"})
		}
		inputs[constant.key] = value.String(constant.text)
	}
	dropPlaceholders(inputs, r.Quirks)
	coerced, warnings, invalid := r.Shape.Coerce(inputs, func(field string) bool { return r.Patch || quirks.Omittable(field) })
	coerced, unfoldable := r.Shape.FoldRepeats(coerced, r.Quirks.Repeatable)
	r.Inputs = meta.WithoutAnnotations(r.Shape.MarkSecrets(coerced.Value()), meta.CreationAnnotation).Fields()
	return warnings, slices.Concat(problems, invalid, unfoldable)
}

// dropPlaceholders deletes the empty fields that generators of manifests leave for the cluster to fill in.
func dropPlaceholders(inputs value.Object, kind *quirks.Kind) {
	empty := func(field string) bool {
		v := inputs[field]
		return (v.Kind() == value.KindObject || v.Kind() == value.KindList) && v.IsZero()
	}
	if empty("status") {
		delete(inputs, "status")
	}
	if kind.Derived != "" && empty(kind.Derived) && !inputs[kind.DerivedBy].IsNull() {
		delete(inputs, kind.Derived)
	}
}

func checkDirectives(r *resource.Resource) error {
	if r.Patch {
		return errors.Join(meta.CheckDirectives(r.Inputs), patch.CheckRemovals(r))
	}
	for _, name := range []string{meta.CreateDirective, meta.RemoveDirective} {
		if !meta.Annotation(r.Inputs, name).IsNull() {
			return &diag.Error{
				Field: meta.AnnotationPath(name).String(),
				Cause: errors.New("only a patch has this option"),
				Next:  "remove it, or use the type " + r.Addr.Kind + "Patch",
			}
		}
	}
	return meta.CheckDirectives(r.Inputs)
}

// place settles the cluster and the namespace. It returns the client, which is nil while
// the cluster is unknown, and the default that an existing object keeps.
func (c *checker) place(ctx context.Context, r *resource.Resource, old *provider.Object) (*kubeapi.Client, provider.Defaults, error) {
	path := meta.Path("namespace")
	given := r.Inputs.At(path)
	namespace := given
	if given.IsZero() {
		namespace = c.namespace
	}
	if r.Namespaced && !namespace.IsZero() {
		if err := checkName(path, namespace, validation.IsDNS1123Label); err != nil {
			return nil, nil, err
		}
	}
	client, err := c.admittedClient(ctx)
	if err != nil {
		return nil, nil, err
	}
	if client != nil {
		r.BindTo(client)
	}
	var kept provider.Defaults
	switch {
	case !r.Namespaced: // it is dropped, as kubectl does, since charts often set one
		r.Inputs = r.Inputs.With(path, value.Value{})
	case given.IsZero():
		if namespace.IsZero() {
			namespace, kept = c.defaultNamespace(r.URN, old, client)
		}
		r.Inputs = r.Inputs.With(path, namespace)
	}
	r.Addr = r.Address(r.Inputs)
	return client, kept, nil
}

// admittedClient returns nil while the cluster is unknown, and refuses one that is not the stack's.
func (c *checker) admittedClient(ctx context.Context) (client *kubeapi.Client, err error) {
	if c.cluster.Unknown() {
		return nil, nil
	}
	if client, err = c.cluster.Client(ctx); err != nil {
		return nil, err
	}
	return client, c.used.Admit(client)
}

// defaultNamespace returns where an object goes if neither it nor the settings name a namespace.
// One that exists stays where it is, since anyone may have switched the kubeconfig's context.
func (c *checker) defaultNamespace(name urn.URN, old *provider.Object, client *kubeapi.Client) (value.Value, provider.Defaults) {
	if client == nil {
		if old == nil {
			return value.Unknown(), nil
		}
		return old.Inputs.Get("metadata", "namespace"), nil
	}
	if c.cluster.Sandboxed() { // its context never changes
		return value.String(client.Namespace), nil
	}
	if kept := c.kept.of(name, old); kept != "" {
		return value.String(kept), provider.Defaults{namespaceSetting: kept}
	}
	return value.String(client.Namespace), nil
}

// keptNamespaces remembers where existing objects are, so that their replacements go there too.
type keptNamespaces struct {
	mu    sync.Mutex
	byURN map[urn.URN]string
}

// of returns the namespace of a resource's existing object, if it has one.
func (k *keptNamespaces) of(name urn.URN, old *provider.Object) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if old == nil {
		return k.byURN[name]
	}
	if k.byURN == nil {
		k.byURN = map[urn.URN]string{}
	}
	k.byURN[name] = old.Inputs.Get("metadata", "namespace").Text()
	return k.byURN[name]
}
