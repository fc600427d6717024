package deploymentmanager

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// shape turns Deployment Manager's properties into the arguments of one type.
type shape struct {
	api      *schema.API
	resource *schema.Resource
}

// unwrap lifts the resource out of its create request, where properties mirror that.
func (s shape) unwrap(properties value.Object) value.Object {
	wrapper := s.resource.REST.Wrapper
	if wrapper == "" || s.resource.Args.Find(wrapper) != nil {
		return properties
	}
	flat := properties.With(value.Keys(wrapper), value.Value{})
	for name, v := range properties[wrapper].Fields() {
		flat = flat.With(value.Keys(name), v)
	}
	return flat
}

// arguments returns the properties that are arguments, and the paths of those that are
// not. An output, and what only spells a part of the object's id, is neither.
func (s shape) arguments(properties value.Object, id string) (value.Object, []string) {
	f, given := &fitting{api: s.api}, value.Object{}
	for name, v := range s.unwrap(properties) {
		arg := s.resource.Args.Find(name)
		inID := v.Kind() == value.KindString && strings.Contains("/"+id+"/", "/"+v.Text()+"/")
		switch {
		case arg == nil && (inID || s.api.Objects[s.resource.Object].Fields.Find(name) != nil):
		case arg != nil && name == s.resource.REST.IDField && !arg.Flags.Has(schema.Required):
		default:
			given[name] = v
		}
	}
	arguments := f.fields(nil, s.resource.Args, given)
	slices.Sort(f.strays)
	return arguments, f.strays
}

// fitting fits YAML, which is loosely typed, to a schema.
type fitting struct {
	api    *schema.API
	strays []string
}

func (f *fitting) fields(path value.Path, fields schema.Fields, given value.Object) value.Object {
	fitted := value.Object{}
	for name, v := range given {
		at, field := path.Append(value.Key(name)), fields.Find(name)
		switch {
		case v.IsNull():
		case field == nil:
			f.strays = append(f.strays, at.String())
		case !field.Flags.Has(schema.OutputOnly | schema.Lock):
			v = f.fit(at, field.Type, v)
			if !v.IsNull() {
				fitted[name] = v
			}
		}
	}
	return fitted
}

func (f *fitting) fit(path value.Path, t schema.Type, v value.Value) value.Value {
	switch kind := v.Kind(); {
	case t.Kind == schema.Any || v.IsNull():
		return v
	case t.Kind == schema.Struct && kind == value.KindObject:
		return f.fields(path, f.api.Objects[t.Ref].Fields, v.Fields()).Value()
	case t.Kind == schema.Map && kind == value.KindObject:
		entries := value.Object{}
		for key, entry := range v.Fields() {
			entries = entries.With(value.Keys(key), f.fit(path.Append(value.Key(key)), *t.Elem, entry))
		}
		return entries.Value()
	case t.Kind == schema.List && kind == value.KindList:
		var items []value.Value
		for i, item := range v.Items() {
			items = append(items, f.fit(path.Append(value.Index(i)), *t.Elem, item))
		}
		return value.List(slices.DeleteFunc(items, value.Value.IsNull)...)
	case kind != value.KindList && kind != value.KindObject:
		if scalar, ok := scalarOf(t.Kind, v.Text()); ok {
			return scalar
		}
	}
	f.strays = append(f.strays, path.String())
	return value.Value{}
}

func scalarOf(kind schema.Kind, text string) (value.Value, bool) {
	switch kind {
	case schema.Bool:
		b, err := strconv.ParseBool(text)
		return value.Bool(b), err == nil
	case schema.Int:
		n, err := strconv.ParseInt(text, 10, 64)
		return value.Int(n), err == nil
	case schema.Float:
		n, err := value.ParseJSON([]byte(text))
		return n, err == nil && n.Kind() == value.KindNumber
	}
	return value.String(text), kind == schema.String || kind == schema.Bytes
}
