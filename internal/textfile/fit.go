package textfile

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
)

const (
	maxProblems = 20
	// maxKeys bounds a mapping that the library decodes, as it compares every two keys.
	maxKeys = 2000
)

// fitter finds where a document does not fit a Go type, and says so in the file's terms.
type fitter struct {
	path     string
	problems []error
}

func (f *fitter) fail(node *yaml.Node, field, cause, next string) {
	f.problems = append(f.problems, Problem(f.path, node.Line, field, cause, next))
}

func (f *fitter) fit(node *yaml.Node, t reflect.Type, field string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	node = Target(node)
	pointer, kind := reflect.PointerTo(t), t.Kind()
	switch {
	case len(f.problems) >= maxProblems, IsNull(node), kind == reflect.Interface, t == reflect.TypeFor[yaml.Node]():
	case pointer.Implements(reflect.TypeFor[yaml.Unmarshaler]()) && node.Kind == yaml.ScalarNode: // a short form
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		if node.Kind != yaml.ScalarNode {
			f.mismatch(node, reflect.TypeFor[string](), field)
		} else if err := node.Decode(reflect.New(t).Interface()); err != nil {
			f.fail(node, field, err.Error(), "correct it")
		}
	case node.Kind == yaml.MappingNode && (kind == reflect.Map || kind == reflect.Struct):
		f.mapping(node, t, field)
	case node.Kind == yaml.SequenceNode && (kind == reflect.Slice || kind == reflect.Array):
		for i, item := range node.Content {
			f.fit(item, t.Elem(), fmt.Sprintf("%s[%d]", field, i))
		}
	case node.Kind != yaml.ScalarNode, !fitsScalar(node, t):
		f.mismatch(node, t, field)
	}
}

func fitsScalar(node *yaml.Node, t reflect.Type) bool {
	into := reflect.New(t)
	if into.Elem().CanInt() && node.ShortTag() == "!!float" { // the library would drop the fraction
		return false
	}
	return node.Decode(into.Interface()) == nil
}

func (f *fitter) mapping(node *yaml.Node, t reflect.Type, field string) {
	entries := Entries(node)
	if len(entries) > maxKeys {
		f.fail(node, field, fmt.Sprintf("it has more keys than the limit of %d", maxKeys), "remove some")
		return
	}
	fields, others := members(t)
	for _, e := range entries {
		switch name := e.Key.Value; {
		case fields[name] != nil:
			f.fit(e.Value, fields[name], strings.TrimPrefix(field+"."+name, "."))
		case others != nil:
			f.fit(e.Value, others, strings.TrimPrefix(field+"."+name, "."))
		case len(f.problems) < maxProblems:
			f.fail(e.Key, field, fmt.Sprintf("unknown key %q", name), suggest(name, slices.Sorted(maps.Keys(fields))))
		}
	}
}

func suggest(key string, known []string) string {
	if nearest := diag.Nearest(key, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(known, ", ")
}

// mismatch does not quote the value, which may be a secret on the wrong line.
func (f *fitter) mismatch(node *yaml.Node, t reflect.Type, field string) {
	want, next := "a whole number", "write digits alone, with no quotes"
	switch t.Kind() { //nolint:exhaustive // the rest are integers
	case reflect.String:
		want = "text"
		next = "write one value after the colon, in quotes if it has brackets or a colon"
	case reflect.Bool:
		want, next = "true or false", "write one of the two, with no quotes"
	case reflect.Float32, reflect.Float64:
		want = "a number"
	case reflect.Slice, reflect.Array:
		want, next = "a list", "write [a, b], or one `- item` a line"
	case reflect.Map, reflect.Struct:
		want = "a mapping"
		next = "write one `key: value` a line, with a space after the colon"
	}
	if t.Name() == "Duration" {
		want, next = "a length of time", "write it like 90s or 20m"
	}
	f.fail(node, field, fmt.Sprintf("want %s, got %s", want, describeNode(node)), next)
}

func describeNode(node *yaml.Node) string {
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case tag == "!!int":
		return "a number"
	case tag == "!!float":
		return "a decimal number"
	case tag == "!!bool":
		return "a boolean"
	}
	return "text"
}

// members returns the type for each key of a struct or map, and for any other key.
func members(t reflect.Type) (fields map[string]reflect.Type, others reflect.Type) {
	if t.Kind() == reflect.Map {
		return nil, t.Elem()
	}
	fields = map[string]reflect.Type{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			inner := field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			inlined, rest := members(inner)
			maps.Copy(fields, inlined)
			if rest != nil {
				others = rest
			}
		case !field.IsExported() || name == "-":
		case name == "":
			fields[strings.ToLower(field.Name)] = field.Type
		default:
			fields[name] = field.Type
		}
	}
	return fields, others
}
