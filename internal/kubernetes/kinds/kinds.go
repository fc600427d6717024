// Package kinds finds the schema of a type: among those that the project has, in the CRDs
// that the run declares, or by asking the cluster.
package kinds

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Type is what is known of a type. The zero value says nothing.
type Type struct {
	APIVersion string
	Shape      shape.Shape
	Kube       *schema.Kube
	Aggregated bool // the cluster serves the kind, and has no CRD for it
}

// Address returns that of an object of the type, without its cluster, namespace and name.
func (t Type) Address() address.Address {
	return address.Address{APIVersion: t.APIVersion, Kind: t.Kube.Kind, Plural: t.Kube.Plural, Namespaced: t.Kube.Namespaced}
}

func schemaIn(api *schema.API, r *schema.Resource) Type {
	return Type{Shape: shape.Of(api, r), Kube: r.Kube}
}

// typeKey names a type. Its name may be that of a kind's Patch twin.
type typeKey struct{ group, version, name string }

func keyOf(token string) (typeKey, bool) {
	parsed, _ := schema.ParseToken(token)
	group, version := parsed.API()
	if group == "core" {
		group = ""
	}
	return typeKey{group, version, parsed.Name}, parsed.Package == schema.Kubernetes
}

// canonical names the core group in a token that was made from an apiVersion.
func canonical(token string) string {
	if name, ok := strings.CutPrefix(token, schema.Kubernetes+":v1:"); ok {
		return schema.Kubernetes + ":core/v1:" + name
	}
	return token
}

func (k typeKey) apiVersion() string { return strings.TrimPrefix(k.group+"/"+k.version, "/") }

// kinds lists the kinds that the type may stand for, the likelier first.
func (k typeKey) kinds() []string {
	return slices.Compact([]string{k.name, strings.TrimSuffix(k.name, "Patch")})
}

// Resolver finds the types of one cluster. It is safe for concurrent use.
type Resolver struct {
	schemas     schema.Source
	cluster     *cluster.Cluster
	definitions *Definitions
	discovery   discovery
}

// NewResolver returns a resolver. The providers of one run share their definitions.
func NewResolver(schemas schema.Source, c *cluster.Cluster, definitions *Definitions) *Resolver {
	return &Resolver{schemas: schemas, cluster: c, definitions: definitions}
}

// LocalShape returns a type's shape if the schemas have it, and otherwise the zero shape. It makes no request.
func (r *Resolver) LocalShape(token string) shape.Shape {
	api, described, err := r.local(canonical(token))
	if err != nil || described == nil {
		return shape.Shape{}
	}
	return shape.Of(api, described)
}

// local returns nil and no error for a type that the schemas lack, as they do most custom kinds.
func (r *Resolver) local(token string) (*schema.API, *schema.Resource, error) {
	if finder, ok := r.schemas.(schema.Finder); ok {
		return finder.Find(token)
	}
	api, described, err := r.schemas.Resource(token)
	if errors.Is(err, catalog.ErrUnknownType) {
		return nil, nil, nil
	}
	return api, described, err
}

// Find looks for a type in the schemas, among the CRDs checked so far, and in the
// cluster. While the cluster is unknown, a resource in state goes by its record.
func (r *Resolver) Find(ctx context.Context, token string, old record.Record) (Type, error) {
	token = canonical(token)
	key, ok := keyOf(token)
	if !ok {
		return Type{}, fmt.Errorf("%s is not a Kubernetes type", token)
	}
	var found Type
	api, described, err := r.local(token)
	switch {
	case err != nil:
		return Type{}, err
	case described != nil:
		found = schemaIn(api, described)
	case r.cluster.Unknown():
		found = r.withoutCluster(key, old)
	default:
		if found, err = r.inCluster(ctx, key); err != nil {
			return Type{}, err
		}
	}
	if found.Kube == nil {
		return Type{}, unknownKind(key, r.cluster.Unknown())
	}
	found.APIVersion = key.apiVersion()
	return found, nil
}

func (r *Resolver) withoutCluster(key typeKey, old record.Record) Type {
	if found := r.planned(nil, key); found.Kube != nil {
		return found
	}
	kind := key.name
	if old.Patch {
		kind = strings.TrimSuffix(kind, "Patch")
	}
	return r.freeForm(key, schema.Kube{Kind: kind, Plural: old.Plural, Namespaced: old.Namespaced}, true)
}

func (r *Resolver) inCluster(ctx context.Context, key typeKey) (Type, error) {
	client, err := r.cluster.Client(ctx)
	if err != nil {
		return Type{}, err
	}
	if found := r.planned(client, key); found.Kube != nil {
		return found, nil
	}
	found, err := r.discover(ctx, client, key)
	if err != nil {
		return Type{}, fmt.Errorf("asking the cluster about %s in %s: %w", key.name, key.apiVersion(), err)
	}
	return found, nil
}

func (r *Resolver) builtin() (*schema.API, error) {
	api, _, err := r.schemas.Resource(schema.Kubernetes + ":core/v1:ConfigMap")
	return api, err
}

// freeForm describes a kind of which only the metadata is known.
func (r *Resolver) freeForm(key typeKey, kube schema.Kube, hasStatus bool) Type {
	builtin, err := r.builtin()
	if err != nil || kube.Plural == "" {
		return Type{}
	}
	root := &schema.Object{Name: kube.Kind, Open: true, Fields: schema.Fields{*builtin.Objects["ConfigMap"].Fields.Find("metadata")}}
	if hasStatus {
		root.Fields = append(root.Fields, schema.Field{Name: "status", Type: schema.Type{Kind: schema.Any}, Flags: schema.OutputOnly})
	}
	const rootKey = "" // no other object's
	api := &schema.API{Objects: maps.Clone(builtin.Objects)}
	api.Objects[rootKey] = root
	kube.Group, kube.Patch = key.group, kube.Kind != key.name
	return schemaIn(api, &schema.Resource{Object: rootKey, Kube: &kube})
}

func unknownKind(key typeKey, offline bool) error {
	cause := "the cluster does not serve it"
	if offline {
		cause = "the cluster is not known yet"
	}
	return &diag.Error{
		Field: "kind",
		Cause: fmt.Errorf("%s in %s is an unknown kind: %s, and no CustomResourceDefinition that it depends on defines it",
			key.name, key.apiVersion(), cause),
		Next: "correct apiVersion and kind, install the CustomResourceDefinition, or declare it and add it to DependsOn",
	}
}
