package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

const (
	metaModule       = "meta/v1"
	objectMetaKey    = metaModule + ".ObjectMeta"
	objectMetaSchema = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
)

// build makes the API of kinds that share a group and version. It starts with the
// shared objects, which a CRD does not describe itself.
func build(kinds []storedKind, schemas map[string]*node, qualifier string, shared map[string]*schema.Object) (*schema.API, error) {
	b := builder{schemas: schemas, qualifier: qualifier, reserved: map[string]bool{}, api: &schema.API{
		Package:   schema.Kubernetes,
		Name:      cmp.Or(kinds[0].Group, "core"),
		Version:   kinds[0].Version,
		Resources: map[string]*schema.Resource{},
		Objects:   map[string]*schema.Object{},
	}}
	maps.Copy(b.api.Objects, shared)
	slices.SortFunc(kinds, func(x, y storedKind) int { return strings.Compare(x.Kind, y.Kind) })
	for _, k := range kinds {
		b.reserved[k.Kind], b.reserved[k.Kind+"Patch"] = true, true
	}
	for _, k := range kinds {
		object := b.kindObject(k)
		// In name order a real kind called XPatch comes later, and so wins over X's twin.
		b.api.Resources[k.Kind] = resource(k, object, false)
		b.api.Resources[k.Kind+"Patch"] = resource(k, object, true)
	}
	if b.api.Objects[objectMetaKey] == nil {
		b.fail("nothing describes %s", objectMetaKey)
	}
	return b.api, b.err
}

func (b *builder) kindObject(k storedKind) *schema.Object {
	root := k.root.withTypeMeta()
	if root.PreserveUnknown { // or else a kind with no schema could be given nothing
		for _, name := range []string{"spec", "status"} {
			root.Properties[name] = cmp.Or(root.Properties[name], &node{})
		}
	}
	object := b.object(root, k.Kind, k.Kind, "")
	object.Open = object.Open || k.root.bare()
	object.Fields.Find("metadata").Flags &^= schema.Required // the name has an automatic default
	markKind(object, k.groupVersionKind, k.hasStatus)
	return object
}

func markKind(object *schema.Object, gvk groupVersionKind, hasStatus bool) {
	constants := map[string]string{"apiVersion": strings.TrimPrefix(gvk.Group+"/"+gvk.Version, "/"), "kind": gvk.Kind}
	for name, constant := range constants {
		if field := object.Fields.Find(name); field != nil {
			field.Type, field.Flags, field.Default = schema.Type{Kind: schema.String}, schema.Constant, constant
		}
	}
	if status := object.Fields.Find("status"); status != nil && hasStatus {
		status.Flags = schema.OutputOnly
	}
}

func resource(k storedKind, object *schema.Object, patch bool) *schema.Resource {
	r := &schema.Resource{
		Name:   k.Kind,
		Doc:    object.Doc,
		Object: k.Kind,
		Kube:   &schema.Kube{Group: k.Group, Kind: k.Kind, Plural: k.plural, Namespaced: k.namespaced, Patch: patch},
	}
	if patch {
		r.Name += "Patch"
	}
	for _, field := range object.Fields {
		if field.Flags.Has(schema.OutputOnly) {
			continue
		}
		if patch {
			if field.Flags &^= schema.Required; field.Name == "metadata" {
				field.Flags |= schema.Required
			}
		}
		r.Args = append(r.Args, field)
	}
	return r
}

// knownFlags holds the facts that the documents give in prose only.
func knownFlags(object, field string) schema.Flags {
	switch object + "." + field {
	case objectMetaKey + ".creationTimestamp",
		objectMetaKey + ".deletionGracePeriodSeconds",
		objectMetaKey + ".deletionTimestamp",
		objectMetaKey + ".generation",
		objectMetaKey + ".managedFields",
		objectMetaKey + ".resourceVersion",
		objectMetaKey + ".selfLink",
		objectMetaKey + ".uid":
		return schema.OutputOnly
	case "core/v1.Secret.data":
		return schema.Secret
	case "core/v1.Secret.stringData":
		return schema.Secret | schema.InputOnly
	}
	return 0
}
