// Package survey finds the objects in a namespace, and says which of them nobody should manage. It only
// reads, and reads only the metadata of anything but StatefulSets.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	namespaceKind = inventory.Kind{APIVersion: "v1", Name: "Namespace", Plural: "namespaces"}
	secretKind    = inventory.Kind{APIVersion: "v1", Name: "Secret", Plural: "secrets", Namespaced: true}
	// releaseKind is no kind of the cluster's. It gives a release the identity that a chart's has in state.
	releaseKind = inventory.Kind{APIVersion: "helm/v3", Name: "Release", Namespaced: true}
)

// ScopeOf returns the namespace that a stored object is, or lies in. To patch an object does not make its namespace the stack's.
func ScopeOf(stored provider.Stored) string {
	if record.Read(stored.Object.Private).Patch {
		return ""
	}
	namespace, _, namespaced := strings.Cut(stored.Object.ID, "/")
	if namespaced || stored.URN.Type() == tokenOf(namespaceKind) {
		return namespace
	}
	return ""
}

// Namespace returns a namespace and the objects in it. A release that Helm installed counts as one object.
func Namespace(ctx context.Context, client *kubeapi.Client, req registry.SurveyRequest) (registry.Surveyed, error) {
	if len(validation.IsDNS1123Label(req.Scope)) > 0 {
		return registry.Surveyed{}, &diag.Error{
			Cause: fmt.Errorf("%q is not the name of a namespace", req.Scope), Next: "see `kubectl get namespaces` for those that exist",
		}
	}
	if req.Known != nil {
		if err := cluster.Confirm(record.Read(req.Known.Object.Private), client); err != nil {
			return registry.Surveyed{}, diag.About(req.Known.URN, "", err)
		}
	}
	s := &search{client: client, req: req, types: []string{tokenOf(namespaceKind), tokenOf(releaseKind)}}
	if err := s.readNamespace(ctx); err != nil {
		return registry.Surveyed{}, err
	}
	if err := s.listKinds(ctx); err != nil {
		return registry.Surveyed{}, err
	}
	s.readClaimTemplates(ctx)
	return registry.Surveyed{Objects: s.objects(), Refusals: s.refusals, Types: s.types}, ctx.Err()
}

// search is one survey in the making.
type search struct {
	client   *kubeapi.Client
	req      registry.SurveyRequest
	types    []string
	lists    []list
	refusals []registry.Refusal
	context  surroundings
}

// list holds the metadata of the objects of one kind.
type list struct {
	kind  inventory.Kind
	items []value.Value
	err   error
}

func tokenOf(kind inventory.Kind) string {
	if kind == releaseKind {
		return goal.ChartRelease
	}
	return schema.Kubernetes + ":" + moduleOf(kind.APIVersion) + ":" + kind.Name
}

func moduleOf(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return apiVersion
	}
	return "core/" + apiVersion
}

func (s *search) address(kind inventory.Kind, name string) address.Address {
	return address.Address{
		APIVersion: kind.APIVersion, Kind: kind.Name, Plural: kind.Plural, Namespaced: kind.Namespaced, Namespace: s.req.Scope, Name: name,
	}
}

func (s *search) refuse(kind inventory.Kind, err error) {
	if token := tokenOf(kind); s.req.Wants(token) {
		s.refusals = append(s.refusals, registry.Refusal{API: moduleOf(kind.APIVersion), Tokens: []string{token}, Reason: err.Error()})
	}
}

// readNamespace fails for one that does not exist, whose lists would all be empty.
func (s *search) readNamespace(ctx context.Context) error {
	live, err := s.client.Get(ctx, s.address(namespaceKind, s.req.Scope).Path(), nil)
	switch status := kubeapi.Status(err); {
	case status.Missing(s.req.Scope):
		return &diag.Error{
			Cause: fmt.Errorf("the cluster at %s has no namespace %q", s.client.Server, s.req.Scope),
			Next:  "check the name with `kubectl get namespaces`, and the cluster with `purlin doctor`",
		}
	case status.Forbidden():
		s.refuse(namespaceKind, err)
	case err != nil:
		return fmt.Errorf("reading the namespace %q: %w", s.req.Scope, err)
	default:
		s.lists = append(s.lists, list{kind: namespaceKind, items: []value.Value{live.Get("metadata")}})
	}
	return nil
}

func (s *search) listKinds(ctx context.Context) error {
	kinds, unanswered, err := inventory.New(s.client).NamespacedKinds(ctx)
	if err != nil {
		return err
	}
	for _, group := range unanswered { // a filter cannot rule it out, since its kinds are unknown
		s.refusals = append(s.refusals, registry.Refusal{API: moduleOf(group.APIVersion), Reason: group.Err.Error()})
	}
	var lists []list
	for _, kind := range kinds {
		s.types = append(s.types, tokenOf(kind))
		holdsHelmRecords := kind == secretKind
		if holdsHelmRecords || s.req.Wants(tokenOf(kind)) && !quirks.Of(kind.Group(), kind.Name).Transient {
			lists = append(lists, list{kind: kind})
		}
	}
	s.req.Calls.Each(len(lists), func(i int) {
		l := &lists[i]
		l.err = s.client.EachMetadata(ctx, s.address(l.kind, "").Collection(), func(metadata value.Value) { l.items = append(l.items, metadata) })
	})
	for _, l := range lists {
		if l.kind == secretKind {
			s.context.noteReleases(l)
		}
		if l.err != nil {
			s.refuse(l.kind, l.err)
		}
	}
	s.lists = append(s.lists, lists...)
	return nil
}

// readClaimTemplates finds the claims that a StatefulSet uses though another made them, as after a restore.
func (s *search) readClaimTemplates(ctx context.Context) {
	if !slices.ContainsFunc(s.lists, func(l list) bool { return l.kind.Name == inventory.ClaimKind && len(l.items) > 0 }) {
		return
	}
	sets := s.address(inventory.Kind{APIVersion: "apps/v1", Plural: "statefulsets", Namespaced: true}, "")
	_ = s.client.EachObject(ctx, sets.Collection(), s.context.noteClaimTemplates) // without them, the field managers tell
}

func (s *search) objects() (objects []registry.Seen) {
	seenUIDs := map[string]bool{} // two groups may serve one object
	for _, l := range s.lists {
		for _, metadata := range l.items {
			uid := metadata.Get("uid").Text()
			if uid != "" && seenUIDs[uid] {
				continue
			}
			seenUIDs[uid] = true
			seen := s.describe(l.kind, metadata)
			seen.LeftOut = s.context.whyLeftOut(l.kind, metadata)
			objects = append(objects, seen)
		}
	}
	for _, name := range s.context.releaseNames(s.lists, s.req.Scope) {
		objects = append(objects, s.describe(releaseKind, value.Object{"name": value.String(name)}.Value()))
	}
	return objects
}

func (s *search) describe(kind inventory.Kind, metadata value.Value) registry.Seen {
	addr := s.address(kind, metadata.Get("name").Text())
	addr.Cluster = cmp.Or(s.client.UID, s.client.Authority)
	seen := registry.Seen{Token: tokenOf(kind), ID: addr.ID(), Identity: addr.Identity(), Name: addr.Name, Labels: map[string]string{}}
	for key, text := range metadata.Get("labels").Fields() {
		seen.Labels[key] = text.Text()
	}
	body := value.Object{"metadata": metadata.With(value.Keys("managedFields"), value.Value{})}.Value()
	seen.Body = meta.WithoutAnnotations(body, meta.LastAppliedAnnotation)
	// The stack may have been written by a user who can tell the cluster's uid while this one cannot, or the reverse.
	addr.Cluster = s.client.Authority
	if s.client.UID == "" {
		addr.Cluster = uidUnknown + s.client.Authority
	}
	seen.Aliases = []string{addr.Identity()}
	return seen
}

const uidUnknown = "any-uid-under-"

// Aliases returns the identity under which a user who may not read the cluster's uid finds a stored object.
func Aliases(stored provider.Stored) []string {
	place := record.Read(stored.Object.Private)
	if place.Cluster == "" || place.Authority == "" {
		return nil
	}
	return []string{strings.Replace(stored.Object.Identity, place.Cluster, uidUnknown+place.Authority, 1)}
}
