package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// Config returns inputs as the configuration that a plugin expects. It drops what only the
// plugin may set, and fails for each field that is unknown to the schema, missing or of the wrong type.
func (b *Body) Config(inputs value.Object) (cty.Value, error) {
	e := encoder{isConfig: true}
	config := e.body(nil, b, inputs.Value())
	return config, errors.Join(e.problems...)
}

// Settings returns a provider's settings as its configuration. A collection may be given as JSON text. What is required
// is left to the plugin, whose schema may depend on the environment.
func (b *Body) Settings(settings value.Object) (cty.Value, error) {
	settings = settings.Clone()
	for name, setting := range settings {
		f := b.Field(name)
		if f == nil || f.Type.IsPrimitiveType() || setting.Kind() != value.KindString {
			continue
		}
		if parsed, err := value.ParseJSON([]byte(setting.Text())); err == nil && (f.Type != cty.DynamicPseudoType || f.IsBlock) {
			settings[name] = parsed.SecretIf(setting.IsSecret())
		}
	}
	var e encoder
	config := e.body(nil, b, settings.Value())
	return config, errors.Join(e.problems...)
}

// encoder turns property trees into cty values. After a problem it goes on with a null, to find the others.
type encoder struct {
	isConfig bool
	problems []error
}

func (e *encoder) fail(at value.Path, next, format string, args ...any) {
	e.problems = append(e.problems, &diag.Error{Field: at.String(), Cause: fmt.Errorf(format, args...), Next: next})
}

func (e *encoder) mismatch(at value.Path, want cty.Type, got value.Value) cty.Value {
	e.fail(at, "give a value of that type", "the provider wants %s here, and this %s is none", want.FriendlyName(), got.Kind())
	return cty.NullVal(want)
}

func (e *encoder) body(at value.Path, b *Body, v value.Value) cty.Value {
	switch v.Kind() {
	case value.KindNull:
		return cty.NullVal(b.Type)
	case value.KindUnknown:
		return cty.UnknownVal(b.Type)
	case value.KindObject:
	default:
		return e.mismatch(at, b.Type, v)
	}
	e.refuseStrays(at, v, b.Type)
	attributes := make(map[string]cty.Value, len(b.Fields))
	for _, f := range b.Fields {
		attributes[f.Name] = e.field(append(at, value.Key(f.Name)), f, v.Get(f.Name))
	}
	return cty.ObjectVal(attributes)
}

// refuseStrays fails for each field of v that an object type lacks.
func (e *encoder) refuseStrays(at value.Path, v value.Value, t cty.Type) {
	for _, name := range v.Fields().Keys() {
		if t.HasAttribute(name) || v.Get(name).IsNull() {
			continue
		}
		next := "remove it, or run `purlin add` again if the provider's version has changed"
		if near := diag.Nearest(name, slices.Sorted(maps.Keys(t.AttributeTypes()))); near != "" {
			next = fmt.Sprintf("did you mean %s?", near)
		}
		e.fail(at.Append(value.Key(name)), next, "the provider has no such field")
	}
}

func (e *encoder) field(at value.Path, f *Field, v value.Value) cty.Value {
	if e.isConfig && !f.configurable() {
		return cty.NullVal(f.Type)
	}
	if e.isConfig && f.Required && v.IsNull() {
		e.fail(at, "give it a value", "the field is required")
	}
	if f.Body == nil || v.IsUnknown() {
		return e.typed(at, f.Type, v)
	}
	if v.IsNull() && !f.IsBlock {
		return cty.NullVal(f.Type)
	}
	element := func(at value.Path, v value.Value) cty.Value { return e.body(at, f.Body, v) }
	switch {
	case f.Nesting == protocol.NestingGroup && v.IsNull():
		lenient := encoder{} // what is required in a group is so only if the group is there
		return lenient.body(at, f.Body, value.Object{}.Value())
	case f.Nesting == protocol.NestingSingle, f.Nesting == protocol.NestingGroup:
		return element(at, v)
	case f.Nesting == protocol.NestingMap:
		return e.mapOf(at, f.Type, v, element)
	case f.isOne() && v.Kind() == value.KindObject:
		return e.collect(at, f.Type, []cty.Value{element(at, v)})
	}
	e.checkCount(at, f, len(v.Items()))
	if f.IsBlock && slices.ContainsFunc(v.Items(), value.Value.IsNull) {
		v = value.List(slices.DeleteFunc(slices.Clone(v.Items()), value.Value.IsNull)...) // a block cannot be null
	}
	return e.listOf(at, f.Type, v, element)
}

func (e *encoder) checkCount(at value.Path, f *Field, count int) {
	switch {
	case !e.isConfig:
	case count == 0 && f.MinItems > 0:
		e.fail(at, "give it a value", "the field is required")
	case count < f.MinItems:
		e.fail(at, "add some", "the provider wants at least %d of these, and there are %d", f.MinItems, count)
	case count > f.MaxItems && f.MaxItems > 0:
		e.fail(at, "remove some", "the provider takes at most %d of these, and there are %d", f.MaxItems, count)
	}
}

func (e *encoder) typed(at value.Path, t cty.Type, v value.Value) cty.Value {
	element := func(at value.Path, v value.Value) cty.Value { return e.typed(at, t.ElementType(), v) }
	switch {
	case v.IsNull():
		return cty.NullVal(t)
	case v.IsUnknown():
		return cty.UnknownVal(t)
	case v.Kind() == value.KindSealed:
		return e.mismatch(at, t, v)
	case t == cty.DynamicPseudoType:
		return e.typed(at, naturalType(v), v)
	case t.IsPrimitiveType():
		return e.primitive(at, t, v)
	case t.IsMapType():
		return e.mapOf(at, t, v, element)
	case t.IsCollectionType():
		return e.listOf(at, t, v, element)
	case t.IsObjectType() && v.Kind() == value.KindObject:
		e.refuseStrays(at, v, t)
		attributes := make(map[string]cty.Value, len(t.AttributeTypes()))
		for name, inner := range t.AttributeTypes() {
			attributes[name] = e.typed(append(at, value.Key(name)), inner, v.Get(name))
		}
		return cty.ObjectVal(attributes)
	case t.IsTupleType() && v.Kind() == value.KindList && t.Length() == len(v.Items()):
		items := make([]cty.Value, t.Length())
		for i, item := range v.Items() {
			items[i] = e.typed(append(at, value.Index(i)), t.TupleElementType(i), item)
		}
		return cty.TupleVal(items)
	}
	return e.mismatch(at, t, v)
}

// naturalType returns the outermost type that a value would have as a literal in OpenTofu's language.
func naturalType(v value.Value) cty.Type {
	switch v.Kind() {
	case value.KindBool:
		return cty.Bool
	case value.KindNumber:
		return cty.Number
	case value.KindList:
		return cty.Tuple(slices.Repeat([]cty.Type{cty.DynamicPseudoType}, len(v.Items())))
	case value.KindObject:
		types := make(map[string]cty.Type, len(v.Fields()))
		for name := range v.Fields() {
			types[name] = cty.DynamicPseudoType
		}
		return cty.Object(types)
	}
	return cty.String
}

// primitive converts between text, numbers and booleans as OpenTofu does.
func (e *encoder) primitive(at value.Path, t cty.Type, v value.Value) cty.Value {
	if v.Kind() == value.KindList || v.Kind() == value.KindObject {
		return e.mismatch(at, t, v)
	}
	if t == cty.Bool && v.Kind() == value.KindNumber {
		return e.mismatch(at, t, v)
	}
	converted, err := convert.Convert(cty.StringVal(v.Text()), t)
	if err != nil {
		return e.mismatch(at, t, v)
	}
	return converted
}

type encodeElement func(value.Path, value.Value) cty.Value

// listOf returns a list or a set. A null v gives an empty one.
func (e *encoder) listOf(at value.Path, t cty.Type, v value.Value, element encodeElement) cty.Value {
	if v.Kind() != value.KindList && !v.IsNull() {
		return e.mismatch(at, t, v)
	}
	items := make([]cty.Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = element(append(at, value.Index(i)), item.SecretIf(v.IsSecret()))
	}
	return e.collect(at, t, items)
}

func (e *encoder) collect(at value.Path, t cty.Type, items []cty.Value) cty.Value {
	switch {
	case t.HasDynamicTypes():
		return e.unify(at, t, cty.TupleVal(items))
	case len(items) == 0 && t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	case len(items) == 0:
		return cty.ListValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetVal(items)
	}
	return cty.ListVal(items)
}

// mapOf returns a map. A null v gives an empty one.
func (e *encoder) mapOf(at value.Path, t cty.Type, v value.Value, element encodeElement) cty.Value {
	if v.Kind() != value.KindObject && !v.IsNull() {
		return e.mismatch(at, t, v)
	}
	entries := make(map[string]cty.Value, len(v.Fields()))
	for key, entry := range v.Fields() {
		inner := at
		if !v.IsSecret() { // or else the key is secret too, and no error may name it
			inner = append(at, value.Key(key))
		}
		if !entry.IsNull() {
			entries[key] = element(inner, entry)
		}
	}
	switch {
	case t.HasDynamicTypes():
		return e.unify(at, t, cty.ObjectVal(entries))
	case len(entries) == 0:
		return cty.MapValEmpty(t.ElementType())
	}
	return cty.MapVal(entries)
}

// unify makes a collection of elements whose type the schema leaves open.
func (e *encoder) unify(at value.Path, t cty.Type, literal cty.Value) cty.Value {
	converted, err := convert.Convert(literal, t)
	if err != nil {
		e.fail(at, "give all its elements one type", "the elements differ in type")
		return cty.NullVal(t)
	}
	return converted
}
