package managed

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/purlin-iac/purlin/internal/value"
)

// Locate returns where a field is in an object, and its value. The value is null
// if the object lacks the field.
func Locate(field Field, object value.Value) (value.Path, value.Value) {
	path := make(value.Path, 0, len(field))
	for _, element := range field {
		step, ok := stepTo(element, object)
		if !ok {
			return nil, value.Value{}
		}
		path, object = append(path, step), object.At(value.Path{step})
	}
	return path, object
}

// In reports whether an object has a field.
func In(field Field, object value.Value) bool {
	_, found := Locate(field, object)
	return !found.IsNull()
}

func stepTo(element fieldpath.PathElement, parent value.Value) (value.Step, bool) {
	i := -1
	switch {
	case element.FieldName != nil:
		return value.Key(*element.FieldName), true
	case element.Index != nil:
		i = *element.Index
	case element.Value != nil:
		want, _ := value.FromAny((*element.Value).Unstructured()) // it came from JSON
		i = slices.IndexFunc(parent.Items(), func(item value.Value) bool { return value.Equal(item, want) })
	case element.Key != nil:
		key := value.Object{}
		for _, part := range *element.Key {
			key[part.Name], _ = value.FromAny(part.Value.Unstructured())
		}
		i = Find(parent, key)
	}
	return value.Index(i), i >= 0
}

// Find returns the position of the list element that has the given key fields, or
// -1. Failing an exact match an element may lack some of them, as a port lacks
// its protocol until the server defaults it.
func Find(list value.Value, key value.Object) int {
	loose := -1
	for i, item := range list.Items() {
		equal, absent := 0, 0
		for name, want := range key {
			if got := item.Get(name); value.Equal(got, want) {
				equal++
			} else if got.IsNull() {
				absent++
			}
		}
		if equal == len(key) {
			return i
		}
		if loose < 0 && equal > 0 && equal+absent == len(key) {
			loose = i
		}
	}
	return loose
}

// Overlaps reports whether a field is at a path of keys, inside it or around it.
func Overlaps(field Field, keys value.Path) bool {
	for i := range min(len(field), len(keys)) {
		if key, _ := keys[i].Key(); field[i].FieldName == nil || *field[i].FieldName != key {
			return false
		}
	}
	return true
}
