package model

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// Inputs returns a configuration as a tree with no absent block, its sets in order and what is sensitive secret.
// Only stored may be stored: it lacks the write-only values that all has.
func (b *Body) Inputs(config cty.Value) (stored, all value.Object) {
	whole := decoder{isConfig: true, keepsWriteOnly: true}
	all = whole.body(b, config).Fields()
	if !whole.metWriteOnly {
		return all, all
	}
	d := decoder{isConfig: true}
	return d.body(b, config).Fields(), all
}

// Outputs returns a state as programs see it. An unknown stays one, and what is sensitive is secret.
func (b *Body) Outputs(state cty.Value) value.Object {
	var d decoder
	return d.body(b, state).Fields()
}

// decoder turns cty values into property trees.
type decoder struct {
	isConfig, keepsWriteOnly bool
	metWriteOnly             bool
	// lossy is set once a value was met that its tree cannot give back.
	lossy bool
}

func (d *decoder) body(b *Body, v cty.Value) value.Value {
	if !v.IsKnown() || v.IsNull() || !v.Type().IsObjectType() {
		return d.plain(v)
	}
	fields := make(value.Object, len(b.Fields))
	for _, f := range b.Fields {
		if field := d.field(f, attribute(v, f.Name)); !field.IsNull() {
			fields[f.Name] = field
		}
	}
	return fields.Value()
}

func (d *decoder) field(f *Field, v cty.Value) value.Value {
	if f.WriteOnly && (v.IsNull() || !d.keepsWriteOnly) {
		return value.Value{}
	}
	d.metWriteOnly = d.metWriteOnly || f.WriteOnly
	if !v.IsNull() && f.Type.HasDynamicTypes() {
		d.lossy = true
	}
	var decoded value.Value
	switch {
	case f.Body == nil:
		decoded = d.plain(v)
	case f.Nesting == protocol.NestingSingle, f.Nesting == protocol.NestingGroup:
		decoded = d.body(f.Body, v)
	case f.IsBlock && v.IsKnown():
		decoded = d.blocks(f, v)
	default:
		decoded = d.collection(v, func(element cty.Value) value.Value { return d.body(f.Body, element) })
	}
	// The older SDK fills absent fields with "". That is no secret, and marking it would call for a key.
	isEmpty := decoded.IsZero() && decoded.Kind() != value.KindNumber && decoded.Kind() != value.KindBool
	return decoded.SecretIf(f.Sensitive && (decoded.IsUnknown() || !isEmpty))
}

// blocks takes null for none, which the older SDK may send in place of an empty collection.
func (d *decoder) blocks(f *Field, v cty.Value) value.Value {
	count := 0
	if !v.IsNull() && v.CanIterateElements() {
		count = v.LengthInt()
	}
	switch {
	case count == 0 && (d.isConfig || f.isOne()):
		return value.Value{}
	case count == 0 && f.Nesting == protocol.NestingMap:
		return value.Object{}.Value()
	case count == 0:
		return value.List()
	case count == 1 && f.isOne():
		return d.body(f.Body, v.AsValueSlice()[0])
	}
	return d.collection(v, func(element cty.Value) value.Value { return d.body(f.Body, element) })
}

func (d *decoder) plain(v cty.Value) value.Value {
	switch {
	case !v.IsKnown():
		return value.Unknown()
	case v.IsNull():
		return value.Value{}
	case v.Type() == cty.String:
		return value.String(v.AsString())
	case v.Type() == cty.Bool:
		return value.Bool(v.True())
	case v.Type() == cty.Number:
		return d.number(v)
	}
	return d.collection(v, d.plain)
}

func (d *decoder) number(v cty.Value) value.Value {
	number := v.AsBigFloat()
	if whole, accuracy := number.Int64(); accuracy == 0 && number.IsInt() {
		return value.Int(whole)
	}
	digits := number.Text('f', -1)
	if number.IsInf() {
		return value.String(digits)
	}
	if number.IsInt() {
		whole, _ := value.ParseJSON([]byte(digits)) // digits are JSON
		return whole
	}
	nearest, _ := number.Float64()
	if strconv.FormatFloat(nearest, 'f', -1, 64) == digits {
		return value.Float(nearest)
	}
	if d.isConfig {
		return value.String(digits) // a tree's fractions have 64 bits, and text turns back into a number
	}
	d.lossy = true
	return value.Float(nearest)
}

func (d *decoder) collection(v cty.Value, decode func(cty.Value) value.Value) value.Value {
	t := v.Type()
	switch {
	case !v.IsKnown() || v.IsNull() || t.IsPrimitiveType():
		return d.plain(v)
	case t.IsSetType() && !d.isConfig && !v.IsWhollyKnown():
		return value.Unknown() // neither the order nor the number of its elements is known
	case t.IsMapType() || t.IsObjectType():
		fields := make(value.Object, v.LengthInt())
		for key, element := range v.Elements() {
			if element.IsNull() {
				d.lossy = d.lossy || t.IsMapType()
				continue
			}
			fields[key.AsString()] = decode(element)
		}
		return fields.Value()
	}
	items := make([]value.Value, 0, v.LengthInt())
	for _, element := range v.Elements() {
		items = append(items, decode(element))
	}
	return value.List(items...)
}

// attribute returns an object's attribute: null if the object is null or lacks it, and unknown if the object is unknown.
func attribute(object cty.Value, name string) cty.Value {
	t := object.Type()
	switch {
	case !t.IsObjectType() || !t.HasAttribute(name):
		return cty.NullVal(cty.DynamicPseudoType)
	case object.IsNull():
		return cty.NullVal(t.AttributeType(name))
	}
	return object.GetAttr(name)
}
