package shape

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Keyed reports whether a list has keys or is a set, so that others may add to it.
func Keyed(s Shape) bool { return len(s.ListKeys) > 0 || s.Flags.Has(schema.Unordered) }

// Pairable reports whether a list's elements can be followed one by one.
func Pairable(s Shape, input, live value.Value) bool {
	return Keyed(s) || len(input.Items()) == len(live.Items())
}

// KeyOfItem returns the fields that identify an element of a list.
func KeyOfItem(list Shape, item value.Value) value.Object {
	key := value.Object{}
	for _, name := range list.ListKeys {
		if part := item.Get(name); !part.IsNull() {
			key[name] = part
		}
	}
	return key
}

// withDefaults fills in a key's missing parts, so that a port with no protocol is not taken for one that has UDP.
func withDefaults(list Shape, key value.Object) value.Object {
	for _, name := range list.ListKeys {
		if !key[name].IsNull() {
			continue
		}
		field := list.Child(value.Index(0)).Object().Fields.Find(name)
		if field != nil && field.Default != "" && field.Type.Kind == schema.String {
			key[name] = value.String(field.Default)
		}
	}
	return key
}

// Counterpart returns the step to the element of other that stands for list's ith,
// which leads past the end if there is none.
func Counterpart(s Shape, list value.Value, i int, other value.Value) value.Step {
	item := list.Items()[i]
	switch key := KeyOfItem(s, item); {
	case len(key) > 0:
		if managed.Find(other, key) < 0 { // the server gives an empty part its default too
			maps.DeleteFunc(key, func(_ string, part value.Value) bool { return value.Equal(part, value.String("")) })
		}
		key = withDefaults(s, key)
		// Where the other list leaves a key to its default, the position settles which element is meant.
		if managed.Find(value.List(other.At(value.Path{value.Index(i)})), key) != 0 {
			i = managed.Find(other, key)
		}
	case s.Flags.Has(schema.Unordered):
		i = slices.IndexFunc(other.Items(), func(v value.Value) bool { return value.Equal(v, item) })
	}
	if i < 0 {
		i = len(other.Items())
	}
	return value.Index(i)
}

// LastWithKey moves a step on to the last element with the same key, which is the one that takes effect.
func LastWithKey(s Shape, step value.Step, list value.Value) value.Step {
	first, _ := step.Index()
	items := list.Items()
	for i := len(items) - 1; i > first; i-- {
		differs := func(name string) bool { return !value.Equal(items[i].Get(name), items[first].Get(name)) }
		if !slices.ContainsFunc(s.ListKeys, differs) {
			return value.Index(i)
		}
	}
	return step
}
