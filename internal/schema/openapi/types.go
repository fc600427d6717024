package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const quantitySchema = "io.k8s.apimachinery.pkg.api.resource.Quantity"

// builder turns the schemas of one group and version into an API.
type builder struct {
	api       *schema.API
	schemas   map[string]*node // the named ones
	qualifier string           // of the API's own named schemas
	reserved  map[string]bool  // names that an inline object may not take
	depth     int
	err       error
}

func (b *builder) fail(format string, args ...any) schema.Type {
	if b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
	return schema.Type{Kind: schema.Any}
}

// typeOf converts n. An inline object is called name, or as near to it as is free.
func (b *builder) typeOf(n *node, name string) schema.Type {
	b.depth++
	defer func() { b.depth-- }()
	switch {
	case b.depth > value.MaxDepth:
		return b.fail("a schema is nested deeper than the limit of %d levels", value.MaxDepth)
	case n == nil:
		return schema.Type{Kind: schema.Any}
	case n.target() != "":
		return b.named(n.target())
	case n.IntOrString && n.quantity():
		return schema.Type{Kind: schema.IntOrString, Format: "quantity"}
	case n.IntOrString || n.Format == "int-or-string":
		return schema.Type{Kind: schema.IntOrString}
	case n.Type == "array":
		elem := b.typeOf(n.Items, name)
		return schema.Type{Kind: schema.List, Elem: &elem, ListKeys: n.listKeys()}
	case n.Embedded && n.PreserveUnknown: // an object of any kind
		return schema.Type{Kind: schema.Any}
	case n.Embedded:
		return b.inline(n.withTypeMeta(), name)
	case len(n.Properties) > 0:
		return b.inline(n, name)
	case n.Additional.schema != nil:
		elem := b.typeOf(n.Additional.schema, name)
		return schema.Type{Kind: schema.Map, Elem: &elem}
	}
	return scalarType(n)
}

func (b *builder) inline(n *node, name string) schema.Type {
	name = b.freeName(name)
	b.object(n, name, name, "")
	return schema.Type{Kind: schema.Struct, Ref: name}
}

func scalarType(n *node) schema.Type {
	switch {
	case n.Type == "boolean":
		return schema.Type{Kind: schema.Bool}
	case n.Type == "integer":
		return schema.Type{Kind: schema.Int, Format: n.Format}
	case n.Type == "number":
		return schema.Type{Kind: schema.Float, Format: n.Format}
	case n.Type == "string" && n.Format == "byte":
		return schema.Type{Kind: schema.Bytes}
	case n.Type == "string":
		return schema.Type{Kind: schema.String, Format: n.Format, Enum: n.enum()}
	}
	return schema.Type{Kind: schema.Any}
}

// named converts a reference. Only those to structures stay references.
func (b *builder) named(full string) schema.Type {
	n := b.schemas[full]
	qualifier, name := splitName(full)
	switch {
	case n == nil && full == objectMetaSchema: // a CRD's is among the shared objects
		return schema.Type{Kind: schema.Struct, Ref: objectMetaKey}
	case n == nil:
		return b.fail("the schema %q is referred to but not defined", full)
	case full == quantitySchema:
		return schema.Type{Kind: schema.String, Format: "quantity"}
	case len(n.Properties) == 0:
		return b.typeOf(n, name)
	}
	key, module := name, ""
	if qualifier != b.qualifier {
		module = moduleOf(qualifier)
		key = module + "." + name
	}
	if b.api.Objects[key] == nil {
		object := b.object(n, key, name, module)
		if len(n.Kinds) == 1 && module != "" { // as a StatefulSet holds PersistentVolumeClaims
			markKind(object, n.Kinds[0], true)
		}
	}
	return schema.Type{Kind: schema.Struct, Ref: key}
}

// moduleOf turns io.k8s.api.core.v1 into core/v1.
func moduleOf(qualifier string) string {
	rest, version := splitName(qualifier)
	_, group := splitName(rest)
	return group + "/" + version
}

func (b *builder) object(n *node, key, name, module string) *schema.Object {
	object := &schema.Object{Name: name, Module: module, Doc: n.Description, Open: n.PreserveUnknown || n.Embedded}
	b.api.Objects[key] = object // before its fields, which may refer back to it
	home := module
	if home == "" {
		home = b.api.Module()
	}
	for _, fieldName := range slices.Sorted(maps.Keys(n.Properties)) {
		field := b.field(n, name, fieldName)
		field.Flags |= knownFlags(home+"."+name, fieldName)
		object.Fields = append(object.Fields, field)
	}
	return object
}

func (b *builder) field(owner *node, ownerName, name string) schema.Field {
	n := owner.Properties[name]
	field := schema.Field{Name: name, Type: b.typeOf(n, ownerName+upperCamel(name))}
	if n == nil {
		return field
	}
	field.Doc, field.Default = n.Description, n.defaultText()
	if slices.Contains(owner.Required, name) && field.Default == "" {
		field.Flags |= schema.Required
	}
	if n.ListType == "set" {
		field.Flags |= schema.Unordered
	}
	if n.immutable() {
		field.Flags |= schema.Immutable
	}
	if strings.HasPrefix(strings.ToLower(n.Description), "deprecated") {
		field.Flags |= schema.Deprecated
	}
	return field
}

func (b *builder) freeName(wanted string) string {
	name := wanted
	for i := 2; b.reserved[name] || b.api.Objects[name] != nil; i++ {
		name = wanted + strconv.Itoa(i)
	}
	return name
}

func upperCamel(name string) string {
	var out []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		out = append(append(out, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	return string(out)
}
