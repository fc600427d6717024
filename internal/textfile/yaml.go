package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
)

// DecodeYAML decodes one document through a pointer. A key that matches no field is an
// error, and every error gives the line in path. A scalar that goes to a string stays
// as it was typed, even no, 1.10 or 007. An empty file changes nothing.
func DecodeYAML(path string, data []byte, into any) error {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return located(path, err)
	}
	if err := decoder.Decode(&second); err == nil {
		return &diag.Error{Source: at(path, &second), Cause: errors.New("a second YAML document starts here"), Next: "merge it into the first"}
	} else if !errors.Is(err, io.EOF) {
		return located(path, err)
	}
	// Decoding comes first because it bounds the expansion of aliases.
	if err := document.Decode(into); err != nil {
		return located(path, err)
	}
	return errors.Join(unknownKeys(path, document.Content[0], reflect.TypeOf(into))...)
}

func at(path string, node *yaml.Node) string { return path + ":" + strconv.Itoa(node.Line) }

// located moves the line numbers in the library's messages beside the path.
func located(path string, err error) error {
	messages := []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeErr.Errors
	}
	problems := make([]error, len(messages))
	for i, message := range messages {
		source := path
		if rest, ok := strings.CutPrefix(message, "line "); ok {
			line, cause, _ := strings.Cut(rest, ": ")
			source, message = path+":"+line, cause
		}
		problems[i] = &diag.Error{Source: source, Cause: errors.New(message), Next: "correct the file"}
	}
	return errors.Join(problems...)
}

func unknownKeys(path string, node *yaml.Node, t reflect.Type) (problems []error) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[yaml.Node](), reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
	case node.Kind == yaml.AliasNode:
		return unknownKeys(path, node.Alias, t)
	case node.Kind == yaml.SequenceNode:
		if kind == reflect.Slice || kind == reflect.Array { // or else it lists mappings to merge
			t = t.Elem()
		}
		for _, item := range node.Content {
			problems = append(problems, unknownKeys(path, item, t)...)
		}
	case node.Kind == yaml.MappingNode && (kind == reflect.Map || kind == reflect.Struct):
		fields, others := members(t)
		for pair := range slices.Chunk(node.Content, 2) {
			switch key := pair[0]; {
			case key.Tag == "!!merge":
				problems = append(problems, unknownKeys(path, pair[1], t)...)
			case fields[key.Value] != nil:
				problems = append(problems, unknownKeys(path, pair[1], fields[key.Value])...)
			case others != nil:
				problems = append(problems, unknownKeys(path, pair[1], others)...)
			default:
				problems = append(problems, unknownKey(path, key, slices.Sorted(maps.Keys(fields))))
			}
		}
	}
	return problems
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
			if maps.Copy(fields, inlined); rest != nil {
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

func unknownKey(path string, key *yaml.Node, known []string) error {
	next := "use one of " + strings.Join(known, ", ")
	if nearest := diag.Nearest(key.Value, known); nearest != "" {
		next = fmt.Sprintf("did you mean %q?", nearest)
	}
	return &diag.Error{Source: at(path, key), Cause: fmt.Errorf("unknown key %q", key.Value), Next: next}
}
