package kubernetes

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// shape is what the schema says of one place in an object. The zero shape says nothing.
type shape struct {
	api *schema.API
	schema.Type
	flags schema.Flags // of the field, or of the field that holds the list or map
}

func shapeOf(api *schema.API, r *schema.Resource) shape {
	return shape{api: api, Type: schema.Type{Kind: schema.Struct, Ref: r.Object}}
}

// object returns a structure's description, and an open one for any other shape.
func (s shape) object() *schema.Object {
	if s.Kind == schema.Struct && s.api.Objects[s.Ref] != nil {
		return s.api.Objects[s.Ref]
	}
	return &schema.Object{Open: true}
}

func (s shape) child(step value.Step) shape {
	if s.Elem != nil {
		return shape{s.api, *s.Elem, s.flags &^ schema.Unordered}
	}
	if key, ok := step.Key(); ok && s.Kind == schema.Struct {
		if field := s.object().Fields.Find(key); field != nil {
			return shape{s.api, field.Type, field.Flags}
		}
	}
	return shape{}
}

func (s shape) at(path value.Path) shape {
	for _, step := range path {
		s = s.child(step)
	}
	return s
}

// fillsIn reports whether the server alone accounts for a field of a structure having a value.
func (s shape) fillsIn(key string, v value.Value) bool {
	field := s.object().Fields.Find(key)
	return field != nil && (field.Flags.Has(schema.OutputOnly) || field.Default != "" && field.Default == v.Text())
}

// immutableAt reports whether the schema forbids changing path, or something around it.
func (s shape) immutableAt(path value.Path) bool {
	for _, step := range path {
		if s = s.child(step); s.flags.Has(schema.Immutable) {
			return true
		}
	}
	return false
}

// same reports whether two values mean the same to the server.
func (s shape) same(a, b value.Value) bool {
	if value.Equal(a, b) {
		return !a.HasUnknown()
	}
	if s.Format == "quantity" {
		x, errX := resource.ParseQuantity(a.Text())
		y, errY := resource.ParseQuantity(b.Text())
		return errX == nil && errY == nil && x.Cmp(y) == 0
	}
	if a.Kind() != b.Kind() || a.Text() != b.Text() || len(a.Items()) != len(b.Items()) || len(a.Fields()) != len(b.Fields()) {
		return false
	}
	for i, item := range a.Items() {
		if !s.child(value.Index(i)).same(item, b.Items()[i]) {
			return false
		}
	}
	for key, field := range a.Fields() {
		if !s.child(value.Key(key)).same(field, b.Get(key)) {
			return false
		}
	}
	return true
}

// markSecrets marks the top-level fields that the schema calls secret. A map is
// marked entry by entry, so that a plan can say which key changes.
func (s shape) markSecrets(object value.Value) value.Value {
	for _, field := range s.object().Fields {
		if !field.Flags.Has(schema.Secret) {
			continue
		}
		marked := object.Get(field.Name).Transform(func(at value.Path, node value.Value) (value.Value, bool) {
			return node.Secret(), len(at) > 0 || node.Kind() != value.KindObject
		})
		object = object.With(value.Keys(field.Name), marked)
	}
	return object
}

// writable drops the fields that only the server sets.
func (s shape) writable(object value.Value) value.Value {
	fields, items := value.Object{}, []value.Value{}
	switch object.Kind() {
	case value.KindObject:
		for key, field := range object.Fields() {
			if child := s.child(value.Key(key)); !child.flags.Has(schema.OutputOnly) && !field.IsNull() {
				fields[key] = child.writable(field)
			}
		}
		return fields.Value().SecretIf(object.IsSecret())
	case value.KindList:
		for i, item := range object.Items() {
			items = append(items, s.child(value.Index(i)).writable(item))
		}
		return value.List(items...).SecretIf(object.IsSecret())
	}
	return object
}
