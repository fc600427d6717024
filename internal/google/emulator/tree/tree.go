// Package tree reads and edits decoded JSON by dotted paths. In a path, * stands
// for every element of a list or map, and a step that ends in ? is followed only
// where it is present. Numbers are json.Number, so no digit is ever lost. It knows
// nothing of schemas.
package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// Decode parses exactly one JSON value into out.
func Decode(data []byte, out any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(out); err != nil {
		return err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text follows the JSON value")
	}
	return nil
}

// Keys returns the keys of a map in order.
func Keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// Join appends a step to a path, which may be empty.
func Join(path, step string) string {
	if path == "" {
		return step
	}
	return path + "." + step
}

// Clone returns a deep copy.
func Clone(o Object) Object {
	out := make(Object, len(o))
	for k, v := range o {
		out[k] = CloneValue(v)
	}
	return out
}

// CloneValue returns a deep copy of any JSON value.
func CloneValue(v any) any {
	switch v := v.(type) {
	case Object:
		return Clone(v)
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = CloneValue(e)
		}
		return out
	}
	return v
}

// Get returns the value at a path without wildcards, or nil. A number indexes a list.
func Get(v any, path string) any { return At(v, strings.Split(path, ".")) }

// At is Get for a path that is already split.
func At(v any, steps []string) any {
	for _, step := range steps {
		switch parent := v.(type) {
		case Object:
			v = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			v = parent[i]
		default:
			return nil
		}
	}
	return v
}

// Set stores a value at a path without wildcards, making parents. Nil removes.
func Set(o Object, path string, v any) { SetAt(o, strings.Split(path, "."), v) }

// SetAt is Set for a path that is already split.
func SetAt(o Object, steps []string, v any) {
	last := len(steps) - 1
	for _, step := range steps[:last] {
		child, ok := o[step].(Object)
		if !ok {
			if v == nil {
				return
			}
			child = Object{}
			o[step] = child
		}
		o = child
	}
	if v == nil {
		delete(o, steps[last])
	} else {
		o[steps[last]] = v
	}
}

// Text returns a scalar as text, and nil as the empty string.
func Text(v any) string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}

// Empty reports whether a value is absent, or an empty string, list or map.
func Empty(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return v == nil || v == ""
}

// Same reports whether two values are equal, taking 2 for "2" and absent for empty.
func Same(a, b any) bool {
	switch a := a.(type) {
	case Object:
		if b, ok := b.(Object); ok {
			return sameObject(a, b)
		}
	case []any:
		if b, ok := b.([]any); ok {
			return slices.EqualFunc(a, b, Same)
		}
	}
	return Empty(a) && Empty(b) || Text(a) == Text(b)
}

func sameObject(a, b Object) bool {
	for k, v := range a {
		if !Same(v, b[k]) {
			return false
		}
	}
	for k, v := range b {
		if _, compared := a[k]; !compared && !Empty(v) {
			return false
		}
	}
	return true
}

// Merge applies a JSON merge patch: objects merge, null clears, the rest replaces.
func Merge(target, patch Object) {
	for k, v := range patch {
		switch v := v.(type) {
		case nil:
			delete(target, k)
		case Object:
			child, ok := target[k].(Object)
			if !ok {
				child = Object{}
				target[k] = child
			}
			Merge(child, v)
		default:
			target[k] = CloneValue(v)
		}
	}
}
