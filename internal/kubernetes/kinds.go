package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// kindKey names a type. Its name may be that of a kind's Patch twin.
type kindKey struct{ group, version, name string }

func keyOf(token string) (kindKey, bool) {
	parsed, _ := schema.ParseToken(token)
	group, version := parsed.API()
	if group == "core" {
		group = ""
	}
	return kindKey{group, version, parsed.Name}, parsed.Package == schema.Kubernetes
}

// canonical names the core group in a token that was made from an apiVersion.
func canonical(token string) string {
	if name, ok := strings.CutPrefix(token, schema.Kubernetes+":v1:"); ok {
		return schema.Kubernetes + ":core/v1:" + name
	}
	return token
}

func (k kindKey) apiVersion() string { return strings.TrimPrefix(k.group+"/"+k.version, "/") }

// kinds lists the kinds that the type may stand for, the likelier first.
func (k kindKey) kinds() []string {
	return slices.Compact([]string{k.name, strings.TrimSuffix(k.name, "Patch")})
}

// kindSchema is what is known of a type. The zero value says nothing.
type kindSchema struct {
	shape      shape
	kube       *schema.Kube
	aggregated bool // the cluster serves the kind, and has no CRD for it
}

func schemaIn(api *schema.API, r *schema.Resource) kindSchema {
	return kindSchema{shape: shapeOf(api, r), kube: r.Kube}
}

// definition is a CRD, which is parsed only if an instance needs it.
type definition struct {
	object value.Value
	apis   func() []*schema.API
}

func (p *Provider) newDefinition(object value.Value) *definition {
	return &definition{object, sync.OnceValue(func() []*schema.API {
		builtin, err := p.builtin()
		if err != nil {
			return nil
		}
		apis, _ := openapi.ParseCRDs(object.JSON(), builtin) // without them, the server judges the instances
		return apis
	})}
}

func (p *Provider) builtin() (*schema.API, error) {
	api, _, err := p.opts.Schemas.Resource(schema.Kubernetes + ":core/v1:ConfigMap")
	return api, err
}

func (d *definition) schemaOf(key kindKey) kindSchema {
	for _, api := range d.apis() {
		if r := api.Resources[key.name]; r != nil && api.Version == key.version {
			return schemaIn(api, r)
		}
	}
	return kindSchema{}
}

// definitions holds the CRDs that one command has checked.
type definitions struct {
	mu     sync.Mutex
	byKind map[definedKind]*definition
}

type definedKind struct{ cluster, group, kind string }

// define lets later resources be instances of the subject, if it is a CRD.
func (s *subject) define() {
	if !s.quirks.defines || s.patch {
		return
	}
	spec, known := s.inputs["spec"], s.provider.definitions
	known.mu.Lock()
	defer known.mu.Unlock()
	key := definedKind{clusterKey(s.client), spec.Get("group").Text(), spec.Get("names", "kind").Text()}
	known.byKind[key] = s.provider.newDefinition(s.inputs.Value())
}

func clusterKey(client *kubeapi.Client) string {
	if client == nil {
		return ""
	}
	return cmp.Or(client.UID, client.Authority)
}

func (p *Provider) planned(client *kubeapi.Client, key kindKey) kindSchema {
	for _, kind := range key.kinds() {
		p.definitions.mu.Lock()
		d := p.definitions.byKind[definedKind{clusterKey(client), key.group, kind}]
		p.definitions.mu.Unlock()
		if d == nil {
			continue
		}
		if found := d.schemaOf(key); found.kube != nil || d.apis() != nil {
			return found
		}
		spec := d.object.Get("spec")
		return p.freeForm(key, schema.Kube{
			Kind: kind, Plural: spec.Get("names", "plural").Text(), Namespaced: spec.Get("scope").Text() == "Namespaced",
		}, !spec.Get("versions").At(value.Path{value.Index(0), value.Key("subresources"), value.Key("status")}).IsNull())
	}
	return kindSchema{}
}

// freeForm describes a kind of which only the metadata is known.
func (p *Provider) freeForm(key kindKey, kube schema.Kube, hasStatus bool) kindSchema {
	builtin, err := p.builtin()
	if err != nil || kube.Plural == "" {
		return kindSchema{}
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

// schemaOf finds a type in the schemas, among the CRDs checked so far, or in the
// cluster. While the cluster is unknown, a resource in state goes by its record.
func (p *Provider) schemaOf(ctx context.Context, token string, old record) (kindSchema, error) {
	key, ok := keyOf(token)
	if !ok {
		return kindSchema{}, fmt.Errorf("%s is not a Kubernetes type", token)
	}
	api, r, err := p.opts.Schemas.Resource(token)
	if err == nil {
		return schemaIn(api, r), nil
	} else if !errors.Is(err, catalog.ErrUnknownType) {
		return kindSchema{}, err
	}
	var client *kubeapi.Client
	if !p.offline() {
		if client, err = p.Client(ctx); err != nil {
			return kindSchema{}, err
		}
	}
	found := p.planned(client, key)
	switch {
	case found.kube != nil:
	case client == nil:
		kinds, kind := key.kinds(), key.name
		if old.patch {
			kind = kinds[len(kinds)-1]
		}
		found = p.freeForm(key, schema.Kube{Kind: kind, Plural: old.plural, Namespaced: old.namespaced}, true)
	default:
		if found, err = p.discover(ctx, client, key); err != nil {
			return kindSchema{}, fmt.Errorf("asking the cluster about %s in %s: %w", key.name, key.apiVersion(), err)
		}
	}
	if found.kube == nil {
		return found, unknownKind(key, client == nil)
	}
	return found, nil
}

func unknownKind(key kindKey, offline bool) error {
	cause := "the cluster does not serve it"
	if offline {
		cause = "the cluster is not known yet"
	}
	return &diag.Error{
		Field: "kind",
		Cause: fmt.Errorf("%s in %s is an unknown kind: %s, and no CustomResourceDefinition that it depends on defines it", key.name, key.apiVersion(), cause),
		Next:  "correct apiVersion and kind, install the CustomResourceDefinition, or declare it and add it to DependsOn",
	}
}

// learnShape finds the shape of a kind that has no schema. An object in state can do
// without one, so a failure is left to the request for the object itself.
func (s *subject) learnShape(ctx context.Context) {
	if s.shape.api == nil {
		found, _ := s.provider.schemaOf(ctx, canonical(s.urn.Type()), s.record)
		s.shape = found.shape
	}
}
