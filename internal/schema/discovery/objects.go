package discovery

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

func (r *reader) readObjects() error {
	for _, name := range slices.Sorted(maps.Keys(r.doc.Schemas)) {
		if n := r.doc.Schemas[name]; n != nil && n.isObject() {
			if err := r.readObject(name, *n); err != nil {
				return fmt.Errorf("schema %q: %w", name, err)
			}
		}
	}
	return nil
}

// isObject tells a structure from a map, a list or a scalar.
func (n *node) isObject() bool {
	return len(n.Properties) > 0 || n.Type == "object" && n.Values == nil
}

func (r *reader) readObject(name string, n node) error {
	object := &schema.Object{Name: name, Doc: n.Description, Open: n.Values != nil}
	r.api.Objects[name] = object
	for _, property := range slices.Sorted(maps.Keys(n.Properties)) {
		field, err := r.readField(name, property, n.Properties[property])
		if err != nil {
			return fmt.Errorf("field %q: %w", property, err)
		}
		object.Fields = append(object.Fields, field)
	}
	return nil
}

func (r *reader) readField(owner, name string, n node) (schema.Field, error) {
	t, err := r.readType(owner+upperCamel(name), n)
	if err != nil {
		return schema.Field{}, err
	}
	field := schema.Field{Name: name, Type: t, Doc: n.Description}
	if json.Unmarshal(n.Default, &field.Default) != nil {
		field.Default = string(n.Default)
	}
	field.Flags = flagsOf(field, n)
	if n.Repeated {
		field.Type = schema.Type{Kind: schema.List, Elem: &t}
	}
	return field, nil
}

// readType gives an inline object the name inlineName, if that is free.
func (r *reader) readType(inlineName string, n node) (schema.Type, error) {
	switch {
	case n.Ref != "":
		return r.readRef(n.Ref)
	case len(n.Properties) > 0:
		for r.doc.Schemas[inlineName] != nil || r.api.Objects[inlineName] != nil {
			inlineName += "Inline"
		}
		return schema.Type{Kind: schema.Struct, Ref: inlineName}, r.readObject(inlineName, n)
	case n.Type == "array":
		return r.readContainer(schema.List, inlineName+"Item", n.Items)
	case n.Type == "object":
		return r.readContainer(schema.Map, inlineName+"Entry", n.Values)
	}
	return readScalar(n)
}

func (r *reader) readContainer(kind schema.Kind, inlineName string, element *node) (schema.Type, error) {
	if element == nil {
		element = &node{Type: "any"}
	}
	elem, err := r.readType(inlineName, *element)
	return schema.Type{Kind: kind, Elem: &elem}, err
}

func (r *reader) readRef(name string) (schema.Type, error) {
	target := r.doc.Schemas[name]
	switch {
	case target == nil:
		return schema.Type{}, fmt.Errorf("it refers to the schema %q, which the document lacks", name)
	case target.isObject():
		return schema.Type{Kind: schema.Struct, Ref: name}, nil
	case r.expanding[name]: // a list or map of itself is free-form
		return schema.Type{Kind: schema.Any}, nil
	case len(r.expanding) >= maxDepth:
		return schema.Type{}, fmt.Errorf("its references are nested deeper than the limit of %d levels", maxDepth)
	}
	if known, ok := r.expanded[name]; ok {
		return known, nil
	}
	r.expanding[name] = true
	defer delete(r.expanding, name)
	t, err := r.readType(name, *target)
	r.expanded[name] = t
	return t, err
}

func readScalar(n node) (schema.Type, error) {
	t := schema.Type{Format: n.Format}
	switch {
	case n.Type == "boolean":
		t.Kind = schema.Bool
	case n.Type == "integer", n.Type == "string" && (n.Format == "int64" || n.Format == "uint64"):
		t.Kind = schema.Int
	case n.Type == "number":
		t.Kind = schema.Float
	case n.Type == "string" && n.Format == "byte":
		t = schema.Type{Kind: schema.Bytes}
	case n.Type == "string":
		t.Kind, t.Enum = schema.String, n.Enum
		// Some patterns use syntax that Go lacks. The service checks those.
		if _, err := syntax.Parse(n.Pattern, syntax.Perl); err == nil {
			t.Pattern = strings.TrimSpace(n.Pattern)
		}
	case n.Type == "any", n.Type == "":
		t = schema.Type{Kind: schema.Any}
	default:
		return t, fmt.Errorf("its type %q is unknown", n.Type)
	}
	return t, nil
}
