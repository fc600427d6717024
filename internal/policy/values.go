package policy

import (
	"errors"
	"reflect"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// reader turns one resource's values into CEL's, as far as rules ask for them.
type reader struct {
	shape *shape
	// metUnknown is set when a rule has read a value that is unknown, in whole or in part.
	metUnknown bool
	// undecided is set when a rule has compared objects that are not yet known.
	undecided bool
}

func isHidden(v value.Value) bool { return v.IsUnknown() || v.Kind() == value.KindSealed }

func (r *reader) root(v value.Value) ref.Val {
	if r.shape.api == nil || isHidden(v) {
		return r.convert(v, schema.Type{Kind: schema.Any})
	}
	return &object{reader: r, typeName: inputsType, value: v}
}

// convert gives an unset value the zero of its type, as protocol buffers do.
func (r *reader) convert(v value.Value, t schema.Type) ref.Val {
	if isHidden(v) {
		return types.NewUnknown(0, nil)
	}
	switch t.Kind {
	case schema.Struct:
		if r.shape.isFreeForm(t) {
			return r.mapOf(v, schema.Type{Kind: schema.Any})
		}
		return &object{reader: r, typeName: objectPrefix + t.Ref, value: v}
	case schema.List:
		return r.listOf(v, *t.Elem)
	case schema.Map:
		return r.mapOf(v, *t.Elem)
	case schema.Bool:
		return types.Bool(v.Text() == "true")
	case schema.String:
		return types.String(v.Text())
	case schema.Bytes:
		data, err := value.DecodeBytes(v.Text())
		if err != nil {
			return types.NewErr("a field of bytes is not in base64")
		}
		return types.Bytes(data)
	case schema.Int:
		return numberOf(v)
	case schema.Float:
		if t.Format == schema.Decimal {
			return numberOf(v)
		}
		return numberOf(v).ConvertToType(types.DoubleType)
	}
	return r.untyped(v)
}

func (r *reader) untyped(v value.Value) ref.Val {
	switch v.Kind() {
	case value.KindBool:
		return types.Bool(v.Bool())
	case value.KindNumber:
		return numberOf(v)
	case value.KindString:
		return types.String(v.Text())
	case value.KindList:
		return r.listOf(v, schema.Type{Kind: schema.Any})
	case value.KindObject:
		return r.mapOf(v, schema.Type{Kind: schema.Any})
	}
	return types.NullValue
}

// numberOf keeps every digit of a 64-bit integer, which Google's APIs write as text.
func numberOf(v value.Value) ref.Val {
	if v.IsNull() {
		return types.IntZero
	}
	if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
		return types.Int(n)
	}
	if n, err := strconv.ParseUint(v.Text(), 10, 64); err == nil {
		return types.Uint(n)
	}
	if f, ok := v.Float(); ok {
		return types.Double(f)
	}
	return types.NewErr("a numeric field holds no number")
}

func (r *reader) listOf(v value.Value, elem schema.Type) ref.Val {
	items, partial := make([]ref.Val, len(v.Items())), false
	for i, item := range v.Items() {
		items[i], partial = r.convert(item, elem), partial || isHidden(item)
	}
	list := types.NewRefValList(types.DefaultTypeAdapter, items)
	if partial {
		return partialList{list}
	}
	return list
}

func (r *reader) mapOf(v value.Value, elem schema.Type) ref.Val {
	entries := make(map[ref.Val]ref.Val, len(v.Fields()))
	for key, entry := range v.Fields() {
		entries[types.String(key)] = r.convert(entry, elem)
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

// partialList has unknown elements, so it can say that it holds something, but not that it lacks it.
type partialList struct{ traits.Lister }

func (l partialList) Contains(wanted ref.Val) ref.Val {
	if l.Lister.Contains(wanted) == types.True {
		return types.True
	}
	return types.NewUnknown(0, nil)
}

// object is a struct of a schema as a CEL value.
type object struct {
	reader   *reader
	typeName string
	value    value.Value
	read     map[types.String]readField
}

type readField struct {
	val     ref.Val
	partial bool // it is a list or a map with an unknown inside, or is itself unknown
}

// Get implements traits.Indexer.
func (o *object) Get(key ref.Val) ref.Val {
	name, _ := key.(types.String)
	field, done := o.read[name]
	if !done {
		v, t := o.value.Fields()[string(name)], schema.Type{Kind: schema.Any}
		if described := o.reader.shape.readable(o.typeName, string(name)); described != nil {
			t = described.Type
		} else if v.IsNull() { // only dyn() gets past the checker
			return types.NewErr("no such field: %s", name)
		}
		field.val = o.reader.convert(v, t)
		_, isObject := field.val.(*object) // that reports the unknowns of its fields when they are read
		field.partial = !isObject && v.Contains(isHidden)
		if o.read == nil {
			o.read = map[types.String]readField{}
		}
		o.read[name] = field
	}
	o.reader.metUnknown = o.reader.metUnknown || field.partial
	return field.val
}

// IsSet implements traits.FieldTester. CEL takes no unknown from it, so an error stands for one.
func (o *object) IsSet(key ref.Val) ref.Val {
	name, _ := key.(types.String)
	v := o.value.Fields()[string(name)]
	if isHidden(v) {
		o.reader.metUnknown = true
		return types.NewErr("it is not known whether %s is set", name)
	}
	return types.Bool(!v.IsNull())
}

// Equal implements ref.Val. CEL would take an unknown result for false, so the rule is marked undecided.
func (o *object) Equal(other ref.Val) ref.Val {
	that, ok := other.(*object)
	if !ok {
		return types.False
	}
	if o.value.Contains(isHidden) || that.value.Contains(isHidden) {
		o.reader.undecided = true
	}
	return types.Bool(value.Equal(o.value, that.value) || o.value.IsZero() && that.value.IsZero())
}

func (o *object) ConvertToNative(reflect.Type) (any, error) {
	return nil, errors.New("an object has no other form")
}

func (o *object) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return types.NewObjectType(o.typeName)
	}
	return types.NewErr("an object cannot be converted to %s", to.TypeName())
}

func (o *object) Type() ref.Type { return types.NewObjectType(o.typeName) }
func (o *object) Value() any     { return o }
