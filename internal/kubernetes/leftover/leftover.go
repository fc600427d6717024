// Package leftover finds what an object has beyond the body of an apply and may make the result
// invalid: a default, another manager's field, or what remains of a dropped one. It does no I/O.
package leftover

import (
	"regexp"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/value"
)

// Field is a field or list element that the live object has and the body lacks.
type Field struct {
	Path value.Path // in the live object
	Name managed.Field
}

// Merge is a body laid over a live object.
type Merge struct {
	Shape      shape.Shape
	Live, Body value.Value
}

// Fields returns the outermost leftovers, apart from those in the metadata and the status.
func (m Merge) Fields() (found []Field) {
	overlay(m.Shape, Field{}, m.Live, m.Body, func(f Field) bool {
		if top := f.Path.Top(); top != "metadata" && top != "status" {
			found = append(found, f)
		}
		return true
	})
	return found
}

// Without returns the merged object, less some leftovers.
func (m Merge) Without(cleared []Field) value.Value {
	return overlay(m.Shape, Field{}, m.Live, m.Body, func(f Field) bool { return !slices.ContainsFunc(cleared, f.Is) })
}

// Is reports whether two leftovers of one object are the same.
func (f Field) Is(other Field) bool { return slices.Equal(f.Path, other.Path) }

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

// Near reports whether the leftover is beside, inside or around a field that the server has
// named in a refusal. Positions do not count, since the server's are those of the merged object.
func (f Field) Near(refused string) bool {
	path := patternOf(refused)
	return len(path) == 0 || path[:len(path)-1].Overlaps(f.Path)
}

// Contains reports whether a field that the server has named is the leftover, or a part of it.
func (f Field) Contains(refused string) bool { return f.Path.Covers(patternOf(refused)) }

// patternOf is empty for a refusal of the whole object.
func patternOf(refused string) value.Path {
	path, err := value.ParsePath(subscript.ReplaceAllString(refused, "[*]"))
	if err != nil {
		return nil
	}
	return path
}

// overlay merges as an apply would, and asks keep about each leftover.
func overlay(s shape.Shape, at Field, live, body value.Value, keep func(Field) bool) value.Value {
	switch {
	case body.IsNull():
		if live.IsNull() || !keep(at) {
			return value.Value{}
		}
		return live
	case body.Kind() == value.KindObject && live.Kind() == value.KindObject:
		fields := body.Fields().Clone()
		for _, key := range live.Fields().Keys() {
			inside := Field{at.Path.Append(value.Key(key)), managed.Member(at.Name, key)}
			if merged := overlay(s.Child(value.Key(key)), inside, live.Get(key), body.Get(key), keep); !merged.IsNull() {
				fields[key] = merged
			}
		}
		return fields.Value()
	case body.Kind() == value.KindList && len(s.ListKeys) > 0:
		return overlayList(s, at, live, body, keep)
	}
	return body
}

func overlayList(s shape.Shape, at Field, live, body value.Value, keep func(Field) bool) value.Value {
	sent := make([]value.Value, len(live.Items())) // the body's element for each live one
	var items, added []value.Value
	for i, item := range body.Items() {
		if position, _ := shape.Counterpart(s, body, i, live).Index(); position < len(sent) && sent[position].IsNull() {
			sent[position] = item
		} else {
			added = append(added, item)
		}
	}
	for i, item := range live.Items() {
		inside := Field{at.Path.Append(value.Index(i)), managed.Element(at.Name, shape.KeyOfItem(s, item))}
		if merged := overlay(s.Child(value.Index(i)), inside, item, sent[i], keep); !merged.IsNull() {
			items = append(items, merged)
		}
	}
	return value.List(append(items, added...)...)
}
