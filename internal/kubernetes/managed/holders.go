package managed

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// Holders answers who owns one place in an object. Unlike a Ledger it reads only the part of
// managedFields that leads there, so it suits a plan of many objects.
type Holders struct {
	entries []value.Value
	parsed  map[string]value.Value // the keys of list elements, by their text in managedFields
}

// HoldersOf returns the holders of an object as the server sent it.
func HoldersOf(object value.Value) *Holders {
	return &Holders{entries: object.Get("metadata", "managedFields").Items()}
}

// Tracked reports whether the object has any record of ownership.
func (h *Holders) Tracked() bool { return len(h.entries) > 0 }

// Hold is the ownership of one place.
type Hold struct {
	// Managers own the place, something inside it, or a value around it that is owned whole.
	Managers []string
	// Whole is set if the place is, or lies in, a value that nobody owns by parts: an atomic map, struct or list.
	Whole bool
}

// By reports whether a manager is one of the holders.
func (h Hold) By(manager string) bool { return slices.Contains(h.Managers, manager) }

// Other returns a holder other than manager, if there is one.
func (h Hold) Other(manager string) string {
	if i := slices.IndexFunc(h.Managers, func(m string) bool { return m != manager }); i >= 0 {
		return h.Managers[i]
	}
	return ""
}

// At returns the hold on a path. Object tells which elements the path's indexes mean.
func (h *Holders) At(object value.Value, path value.Path) Hold {
	nodes := make([]value.Value, len(h.entries))
	for i, entry := range h.entries {
		nodes[i] = entry.Get("fieldsV1")
	}
	var hold Hold
	for _, step := range path {
		object, hold = object.At(value.Path{step}), Hold{}
		byParts := false
		for i := range nodes {
			nodes[i] = h.child(nodes[i], step, object)
			if !nodes[i].IsNull() {
				hold.Managers = append(hold.Managers, h.entries[i].Get("manager").Text())
				byParts = byParts || len(nodes[i].Fields()) > 0
			}
		}
		if !byParts {
			hold.Whole = len(hold.Managers) > 0
			break
		}
	}
	return hold
}

// child follows a step in FieldsV1, which writes a field as f:NAME, an element of a list with keys as
// k:KEYS and a member of a set as v:VALUE.
func (h *Holders) child(node value.Value, step value.Step, element value.Value) value.Value {
	if key, isKey := step.Key(); isKey {
		return node.Get("f:" + key)
	}
	for text, child := range node.Fields() {
		switch {
		case strings.HasPrefix(text, "v:") && value.Equal(h.parse(text), element):
			return child
		case strings.HasPrefix(text, "k:") && hasKey(element, h.parse(text).Fields()):
			return child
		}
	}
	return value.Value{}
}

func (h *Holders) parse(text string) value.Value {
	parsed, known := h.parsed[text]
	if !known {
		if h.parsed == nil {
			h.parsed = map[string]value.Value{}
		}
		parsed, _ = value.ParseJSON([]byte(text[len("k:"):])) // what is not JSON matches no element
		h.parsed[text] = parsed
	}
	return parsed
}

func hasKey(element value.Value, key value.Object) bool {
	for name, want := range key {
		if !value.Equal(element.Get(name), want) {
			return false
		}
	}
	return len(key) > 0
}
