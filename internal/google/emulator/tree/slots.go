package tree

import (
	"strconv"
	"strings"
)

// Slot is one place that a path names. It may be vacant.
type Slot struct {
	Path  string // with wildcards filled in
	Key   string // what the last wildcard stood for
	Value any
	Set   func(any) // makes missing parents; nil removes a field
}

// Slots returns every place that a path names, in a steady order.
func Slots(root Object, path string) []Slot {
	slots := []Slot{{Value: root}}
	for step := range strings.SplitSeq(path, ".") {
		var next []Slot
		for _, s := range slots {
			next = append(next, s.follow(step)...)
		}
		slots = next
	}
	return slots
}

// Present returns the slots of a path that hold something.
func Present(root Object, path string) []Slot {
	var out []Slot
	for _, s := range Slots(root, path) {
		if !Empty(s.Value) {
			out = append(out, s)
		}
	}
	return out
}

func (s Slot) follow(step string) []Slot {
	if step == "*" {
		return s.elements()
	}
	if list, isList := s.Value.([]any); isList {
		if i, err := strconv.Atoi(step); err == nil {
			return s.elements()[min(i, len(list)):min(i+1, len(list))]
		}
	}
	name, optional := strings.CutSuffix(step, "?")
	child := s.field(name)
	if optional && child.Value == nil {
		return nil
	}
	return []Slot{child}
}

func (s Slot) field(name string) Slot {
	parent, _ := s.Value.(Object)
	return Slot{Path: Join(s.Path, name), Key: s.Key, Value: parent[name], Set: func(v any) {
		switch {
		case v == nil:
			delete(parent, name)
		case parent == nil:
			s.Set(Object{name: v})
		default:
			parent[name] = v
		}
	}}
}

func (s Slot) elements() []Slot {
	var out []Slot
	switch parent := s.Value.(type) {
	case Object:
		for _, k := range Keys(parent) {
			child := s.field(k)
			child.Key = k
			out = append(out, child)
		}
	case []any:
		for i, e := range parent {
			key := strconv.Itoa(i)
			out = append(out, Slot{Path: s.Path + "[" + key + "]", Key: key, Value: e, Set: func(v any) { parent[i] = v }})
		}
	}
	return out
}

// Strings returns the slots of all strings under a value, at any depth, apart from
// those under a field that skip names.
func Strings(root Object, skip func(field string) bool) []Slot {
	var out []Slot
	var walk func(Slot)
	walk = func(s Slot) {
		if _, ok := s.Value.(string); ok {
			out = append(out, s)
		}
		for _, child := range s.elements() {
			if !skip(child.Key) {
				walk(child)
			}
		}
	}
	walk(Slot{Value: root})
	return out
}
