package sdk

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// tagWords are the words of a field's resource tag.
type tagWords struct{ id, output, config, optional, secret, replace bool }

func parseTag(tag reflect.StructTag) (words tagWords, f *flaw) {
	if strings.Contains(tag.Get("purlin"), ",") {
		return words, &flaw{cause: "a purlin tag takes no options", next: `write them as resource:"id,output"`}
	}
	known := map[string]*bool{
		"id": &words.id, "output": &words.output, "config": &words.config,
		"optional": &words.optional, "secret": &words.secret, "replace": &words.replace,
	}
	for _, word := range strings.FieldsFunc(tag.Get("resource"), func(r rune) bool { return r == ',' || r == ' ' }) {
		if known[word] == nil {
			return words, &flaw{cause: fmt.Sprintf("its tag has the word %q", word), next: "use id, output, replace, secret, config or optional"}
		}
		*known[word] = true
	}
	return words, words.check()
}

func (w tagWords) check() *flaw {
	clash := func(a, b string) *flaw {
		return &flaw{cause: "a field cannot be both " + a + " and " + b, next: "remove one of the two from its tag"}
	}
	switch {
	case w.id && w.secret:
		return clash("id", "secret")
	case w.output && w.replace:
		return clash("output", "replace")
	case w.config && (w.id || w.output || w.replace):
		return clash("config", "id, output or replace")
	case w.optional && !w.config:
		return &flaw{cause: "only a config field can be tagged optional", next: "remove the word: every input but an id is optional"}
	}
	return nil
}

func (w tagWords) role() wire.Role {
	switch {
	case w.output:
		return wire.Output
	case w.config:
		return wire.Setting
	}
	return wire.Input
}

// describeStruct fills in what a type's struct says of it.
func describeStruct(t reflect.Type, described *wire.Type) (first *flaw) {
	if t.Kind() != reflect.Struct {
		return &flaw{cause: t.String() + " is not a struct", next: "put the resource's fields in one"}
	}
	if f := checkSkipped(t); f != nil {
		return f
	}
	eachField(reflect.New(t).Elem(), func(f field) {
		if first == nil {
			first = describeField(f, described)
		}
	})
	if first == nil && !slices.ContainsFunc(described.Fields, func(f wire.Field) bool { return f.ID }) {
		return &flaw{
			cause: "no field identifies the object",
			next:  `tag the inputs that name it with resource:"id", or an id that Create sets with resource:"id,output"`,
		}
	}
	return first
}

func describeField(f field, described *wire.Type) *flaw {
	at := value.Keys(f.name)
	words, wrong := parseTag(f.tag)
	if wrong != nil {
		return wrong.under(at...)
	}
	if slices.ContainsFunc(described.Fields, func(other wire.Field) bool { return other.Name == f.name }) {
		return &flaw{at, "two fields have this name", "rename one of them"}
	}
	if words.id && !canIdentify(f.value) {
		return &flaw{at, "an id must be a string or an integer", "change the field's type"}
	}
	described.Fields = append(described.Fields, wire.Field{
		Name: f.name, GoType: f.value.Type().String(), Role: words.role(), ID: words.id, Secret: words.secret, Optional: words.optional,
	})
	var inside shape
	words.replace = words.replace || words.id
	if wrong := inside.addField(at, f.value.Type(), words); wrong != nil {
		return wrong
	}
	described.Secret = append(described.Secret, inside.reach(inside.secret, at)...)
	if words.role() == wire.Input {
		described.Paths = append(described.Paths, inside.paths...)
		described.Replace = append(described.Replace, inside.reach(inside.replace, at)...)
	}
	return nil
}

func canIdentify(v reflect.Value) bool {
	return v.Kind() == reflect.String || v.CanInt() || v.CanUint()
}

// checkSkipped looks at the fields that eachField passes over, where a tag would silently do nothing.
func checkSkipped(t reflect.Type) *flaw {
	for _, f := range reflect.VisibleFields(t) {
		at, tagged := value.Keys(f.Name), f.Tag.Get("resource") != ""
		flattened := f.Anonymous && f.Tag.Get("json") == ""
		switch {
		case flattened && f.Type.Kind() == reflect.Pointer: // its fields would come and go with it
			return &flaw{at, "it is an embedded pointer", "embed the struct itself, or give the field a name"}
		case flattened && tagged:
			return &flaw{at, "an embedded field cannot have a resource tag", "tag the fields inside it, or give it a name"}
		case tagged && isHidden(f):
			return &flaw{at, `it has a resource tag, and is unexported or tagged json:"-"`, "export it and give it a name"}
		}
	}
	return nil
}

func isHidden(f reflect.StructField) bool { return !f.IsExported() || f.Tag.Get("json") == "-" }

// shape gathers the paths at and inside one top-level field.
type shape struct {
	paths, secret, replace []value.Path
	open                   []reflect.Type // the types that lead to the current one
	recursive              bool
}

// reach returns the paths that a tag covers. In a type that contains itself they have no end, so it covers the whole field.
func (s *shape) reach(tagged []value.Path, whole value.Path) []value.Path {
	if s.recursive && len(tagged) > 0 {
		return []value.Path{whole}
	}
	return tagged
}

func (s *shape) addField(at value.Path, t reflect.Type, words tagWords) *flaw {
	s.paths = append(s.paths, at)
	if words.secret {
		s.secret = append(s.secret, at)
	}
	if words.replace {
		s.replace = append(s.replace, at)
	}
	return s.add(at, t)
}

func (s *shape) add(at value.Path, t reflect.Type) *flaw {
	if slices.Contains(s.open, t) {
		s.recursive = true
		return nil
	}
	s.open = append(s.open, t)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	if isOutput(t) || isInputInterface(t) {
		return &flaw{at, "handlers get plain values, and this is a " + t.String(), "use the plain type, and give it an Output with purlin.Set"}
	}
	if isOpaque(t) || t == reflect.TypeFor[any]() {
		return nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.add(at, t.Elem())
	case reflect.Slice, reflect.Map:
		return s.add(at.Append(value.Any()), t.Elem())
	case reflect.Struct:
		return s.addMembers(at, t)
	case reflect.Array, reflect.Chan, reflect.Func, reflect.Interface, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return &flaw{at, "a " + t.String() + " cannot be kept in state", "use strings, numbers, booleans, and slices, maps and structs of those"}
	}
	return nil
}

func (s *shape) addMembers(at value.Path, t reflect.Type) *flaw {
	first := checkSkipped(t).under(at...)
	eachField(reflect.New(t).Elem(), func(f field) {
		if first != nil {
			return
		}
		inner := at.Append(value.Key(f.name))
		switch words, wrong := parseTag(f.tag); {
		case wrong != nil:
			first = wrong.under(inner...)
		case words.id || words.role() != wire.Input:
			first = &flaw{inner, "only a top-level field can be an id, an output or config", "move the field up"}
		default:
			first = s.addField(inner, f.value.Type(), words)
		}
	})
	return first
}

func isInputInterface(t reflect.Type) bool {
	_, isInput := t.MethodByName("PurlinInput")
	return isInput && t.Kind() == reflect.Interface
}

// isOpaque reports whether a type reads its own JSON or text, as time.Time does.
func isOpaque(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// pathTo returns the path of the part of v that a pointer points to.
func pathTo(v, pointer reflect.Value, depth int) (path value.Path, found bool) {
	if v.CanAddr() && v.Type() == pointer.Type().Elem() && v.Addr().Pointer() == pointer.Pointer() {
		return nil, true
	}
	try := func(step value.Step, child reflect.Value) {
		if found || depth > value.MaxDepth {
			return
		}
		if path, found = pathTo(child, pointer, depth+1); found {
			path = value.Path{step}.Append(path...)
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return pathTo(v.Elem(), pointer, depth)
		}
	case reflect.Struct:
		eachField(v, func(f field) { try(value.Key(f.name), f.value) })
	case reflect.Slice:
		for i := 0; i < v.Len() && !found; i++ {
			try(value.Index(i), v.Index(i))
		}
	}
	return path, found
}
