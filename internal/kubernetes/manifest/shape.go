package manifest

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// shape is what Kubernetes wants at one place in a manifest. The zero shape says nothing.
type shape struct {
	objects map[string]*schema.Object
	schema.Type
}

// wholeObject is the kind of a place whose own apiVersion and kind say what it holds.
// In a typed list, the type's Format and Ref stand for them.
const wholeObject schema.Kind = "object"

func (s shape) wantsText() bool {
	return s.Kind == schema.String && s.Format != "quantity" || s.Kind == schema.Bytes
}

// item returns the shape of a list's items. Any other list is of mappings to merge.
func (s shape) item() shape {
	if s.Kind == schema.List && s.Elem != nil {
		return shape{s.objects, *s.Elem}
	} else if s.Kind == schema.Struct || s.Kind == schema.Map {
		return s
	}
	return shape{}
}

func (s shape) key() shape {
	if s.Kind == schema.Map {
		return shape{Type: schema.Type{Kind: schema.String}}
	}
	return shape{}
}

func (s shape) field(name string) shape {
	if s.Kind == schema.Map && s.Elem != nil {
		return shape{s.objects, *s.Elem}
	}
	if object := s.objects[s.Ref]; object != nil {
		if field := object.Fields.Find(name); field != nil {
			return shape{s.objects, field.Type}
		}
	}
	return shape{}
}

// of returns the shape of a mapping that stands at s.
func (s shape) of(mapping *yaml.Node) shape {
	if s.Kind != wholeObject {
		return s
	}
	apiVersion, kind := s.Format, s.Ref
	if node := member(mapping, "apiVersion"); node != nil {
		apiVersion = node.Value
	}
	if node := member(mapping, "kind"); node != nil {
		kind = node.Value
	}
	module := apiVersion
	if !strings.Contains(module, "/") {
		module = "core/" + module
	}
	if api, err := catalog.Load(schema.Kubernetes, module); err == nil && api.Resources[kind] != nil {
		return shape{api.Objects, schema.Type{Kind: schema.Struct, Ref: api.Resources[kind].Object}}
	}
	return otherKind(apiVersion, kind)
}

// otherKind is what holds for any custom resource or list.
func otherKind(apiVersion, kind string) shape {
	text := schema.Type{Kind: schema.String}
	texts := schema.Type{Kind: schema.Map, Elem: &text}
	fields := schema.Fields{{Name: "metadata", Type: schema.Type{Kind: schema.Struct, Ref: "metadata"}}}
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		item := schema.Type{Kind: wholeObject, Format: apiVersion, Ref: itemKind}
		fields = append(fields, schema.Field{Name: "items", Type: schema.Type{Kind: schema.List, Elem: &item}})
	}
	return shape{map[string]*schema.Object{
		"object": {Fields: fields},
		"metadata": {Fields: schema.Fields{
			{Name: "annotations", Type: texts}, {Name: "labels", Type: texts}, {Name: "name", Type: text}, {Name: "namespace", Type: text},
		}},
	}, schema.Type{Kind: schema.Struct, Ref: "object"}}
}
