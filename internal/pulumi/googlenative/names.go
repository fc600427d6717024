package googlenative

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// camel returns a wire name in lower camel case, as the SDKs spell it.
func camel(wire string) string {
	if rest, ok := strings.CutPrefix(wire, "IP"); ok {
		return "ip" + rest
	}
	if wire == "" {
		return wire
	}
	if isCamel := wire[0] > 'Z' && !strings.ContainsAny(wire, "_."); isCamel {
		return wire
	}
	var name string
	for word := range strings.FieldsFuncSeq(wire, func(r rune) bool { return r == '_' || r == '.' || r == '$' }) {
		if name == "" {
			name = strings.ToLower(word[:1]) + word[1:]
		} else {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return cmp.Or(name, wire)
}

// plainName returns what the SDKs call a field or a parameter.
func plainName(wire string) string {
	name := camel(wire)
	switch name {
	case "projectId", "projectsId":
		return "project"
	case "locationId", "locationsId":
		return "location"
	case "zoneId", "zonesId":
		return "zone"
	}
	return name
}

// sdkName returns what the SDKs call one of the fields. It keeps its own name if
// another has that one.
func sdkName(fields schema.Fields, wire string) string {
	if name := plainName(wire); name != wire && fields.Find(name) == nil {
		return name
	}
	return wire
}

// fieldNamed returns the field that has a name in the SDKs or on the wire, or nil.
func fieldNamed(fields schema.Fields, name string) *schema.Field {
	if f := fields.Find(name); f != nil {
		return f
	}
	if i := slices.IndexFunc(fields, func(f schema.Field) bool { return plainName(f.Name) == name }); i >= 0 {
		return &fields[i]
	}
	return nil
}

// direction is one way of translating: it returns the field that a key stands for,
// if any, and the key to give it.
type direction func(fields schema.Fields, key string) (*schema.Field, string)

func toWire(fields schema.Fields, key string) (*schema.Field, string) {
	if f := fieldNamed(fields, key); f != nil {
		return f, f.Name
	}
	return nil, key
}

func toSDK(fields schema.Fields, key string) (*schema.Field, string) {
	if f := fields.Find(key); f != nil {
		return f, sdkName(fields, key)
	}
	return nil, key
}

func (k resourceType) fieldsOf(t schema.Type) schema.Fields {
	if object := k.api.Objects[t.Ref]; object != nil {
		return object.Fields
	}
	return nil
}

// rename translates the names of fields at any depth. The keys of maps and of
// free-form values are the user's, and stay.
func (k resourceType) rename(v value.Value, t schema.Type, way direction) value.Value {
	switch {
	case t.Innermost().Kind != schema.Struct:
		return v
	case v.Kind() == value.KindList && t.Kind == schema.List:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = k.rename(item, *t.Elem, way)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && t.Kind == schema.Map:
		entries := value.Object{}
		for key, entry := range v.Fields() {
			entries[key] = k.rename(entry, *t.Elem, way)
		}
		return entries.Value().SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && t.Kind == schema.Struct:
		return k.renameFields(v.Fields(), k.fieldsOf(t), way).Value().SecretIf(v.IsSecret())
	}
	return v
}

func (k resourceType) renameFields(object value.Object, fields schema.Fields, way direction) value.Object {
	out := make(value.Object, len(object))
	for key, v := range object {
		f, name := way(fields, key)
		if f != nil {
			v = k.rename(v, f.Type, way)
		}
		if name != key && !object[name].IsNull() {
			name = key
		}
		out[name] = v
	}
	return out
}

// renamePath translates the steps that lead into a value of type t.
func (k resourceType) renamePath(path value.Path, t schema.Type, way direction) value.Path {
	path = slices.Clone(path)
	for i, step := range path {
		if t.Elem != nil {
			t = *t.Elem
			continue
		}
		key, _ := step.Key()
		f, name := way(k.fieldsOf(t), key)
		if f == nil {
			break
		}
		path[i], t = value.Key(name), f.Type
	}
	return path
}

// parameterNames returns what the SDKs may call a placeholder of a path, the likeliest
// first. They make a collection's name singular, by an inflector of their own.
func parameterNames(placeholder string) []string {
	name := plainName(placeholder)
	stem, ok := strings.CutSuffix(name, "Id")
	if !ok {
		return []string{name}
	}
	var names []string
	for _, ending := range [][2]string{{"ies", "y"}, {"s", ""}, {"es", ""}, {"es", "is"}, {"a", "um"}, {"", ""}} {
		if root, ok := strings.CutSuffix(stem, ending[0]); ok {
			names = append(names, root+ending[1]+"Id", root+ending[1])
		}
	}
	return names
}
