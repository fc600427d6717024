// Package shape walks an object together with its schema: which values mean the same, which
// elements of two lists belong together, and what only the server sets. It does no I/O.
package shape

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Shape is what the schema says of one place in an object. The zero shape says nothing.
type Shape struct {
	API *schema.API
	schema.Type
	Flags schema.Flags // of the field, or of the field that holds the list or map
}

// Of returns the shape of a whole object of a type.
func Of(api *schema.API, r *schema.Resource) Shape {
	return Shape{API: api, Type: schema.Type{Kind: schema.Struct, Ref: r.Object}}
}

// Object returns a structure's description, and an open one for any other shape.
func (s Shape) Object() *schema.Object {
	if s.Kind == schema.Struct && s.API.Objects[s.Ref] != nil {
		return s.API.Objects[s.Ref]
	}
	return &schema.Object{Open: true}
}

// Child returns the shape one step inside.
func (s Shape) Child(step value.Step) Shape {
	if s.Elem != nil {
		return Shape{s.API, *s.Elem, s.Flags &^ schema.Unordered}
	}
	if key, ok := step.Key(); ok && s.Kind == schema.Struct {
		if field := s.Object().Fields.Find(key); field != nil {
			return Shape{s.API, field.Type, field.Flags}
		}
	}
	return Shape{}
}

// At returns the shape at a path inside.
func (s Shape) At(path value.Path) Shape {
	for _, step := range path {
		s = s.Child(step)
	}
	return s
}

// FillsIn reports whether the server would give a field of a structure that value by itself.
func (s Shape) FillsIn(key string, v value.Value) bool {
	field := s.Object().Fields.Find(key)
	return field != nil && (field.Flags.Has(schema.OutputOnly) || field.Default != "" && field.Default == v.Text())
}

// ImmutableAt reports whether the schema forbids changing path, or something around it.
func (s Shape) ImmutableAt(path value.Path) bool {
	for _, step := range path {
		s = s.Child(step)
		if s.Flags.Has(schema.Immutable) {
			return true
		}
	}
	return false
}

// Same reports whether two values mean the same to the server.
func (s Shape) Same(a, b value.Value) bool {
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
		if !s.Child(value.Index(i)).Same(item, b.Items()[i]) {
			return false
		}
	}
	for key, field := range a.Fields() {
		if !s.Child(value.Key(key)).Same(field, b.Get(key)) {
			return false
		}
	}
	return true
}

// MarkSecrets marks the top-level fields that the schema calls secret. A map is
// marked entry by entry, so that a plan can say which key changes.
func (s Shape) MarkSecrets(object value.Value) value.Value {
	for _, field := range s.Object().Fields {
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

// Writable drops the fields that only the server sets.
func (s Shape) Writable(object value.Value) value.Value {
	fields, items := value.Object{}, []value.Value{}
	switch object.Kind() {
	case value.KindObject:
		for key, field := range object.Fields() {
			if child := s.Child(value.Key(key)); !child.Flags.Has(schema.OutputOnly) && !field.IsNull() {
				fields[key] = child.Writable(field)
			}
		}
		return fields.Value().SecretIf(object.IsSecret())
	case value.KindList:
		for i, item := range object.Items() {
			items = append(items, s.Child(value.Index(i)).Writable(item))
		}
		return value.List(items...).SecretIf(object.IsSecret())
	}
	return object
}

// HasSecretField reports whether the schema calls one of a structure's own fields secret.
func (s Shape) HasSecretField() bool {
	return slices.ContainsFunc(s.Object().Fields, func(f schema.Field) bool { return f.Flags.Has(schema.Secret) })
}
