package model

import (
	"bytes"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/coerce"
	"github.com/purlin-iac/purlin/internal/value"
)

// Comparer says which values mean the same to the service, for one object.
type Comparer struct {
	kind *Kind
	At   Address
	// number returns a project's number. It costs a call, so it is asked only when
	// an id has to be compared with a number.
	number func(project string) (string, error)
	// trustNumbers lets a number stand for any project whose own cannot be learned.
	trustNumbers bool
}

// SameProject reports whether two ids or numbers are of one project.
func (c Comparer) SameProject(a, b string) bool {
	if a == b || resname.IsNumber(a) == resname.IsNumber(b) || a == "" || b == "" {
		return a == b
	}
	if resname.IsNumber(a) {
		a, b = b, a
	}
	number, err := c.number(a)
	if err != nil {
		return c.trustNumbers
	}
	return number == b
}

// same reports whether two values at path mean the same. Absent equals zero, as
// services drop zeros and add them.
func (c Comparer) same(path value.Path, a, b value.Value) bool {
	return c.holds(path, a, b) && c.holds(path, b, a)
}

// holds reports whether live has all that want sets. It may have more fields, but
// not more list elements.
func (c Comparer) holds(path value.Path, want, live value.Value) bool {
	live = c.declared(path, want, live)
	switch {
	case want.IsUnknown() || live.IsUnknown():
		return false
	case value.Equal(want, live) || c.kind.isUnspecified(path, want):
		return true
	case want.Kind() == value.KindObject && (live.Kind() == value.KindObject || live.IsNull()):
		return c.holdsFields(path, want, c.rekey(path, live, want))
	case want.IsNull() && live.Kind() == value.KindObject:
		return true
	case live.IsNull() && c.isDefaultWord(path, want):
		return true // reads may leave out a word that is the default
	case want.IsNull() || live.IsNull():
		return c.kind.Shape.isZero(path, want) && c.kind.Shape.isZero(path, live)
	case want.Kind() == value.KindList && live.Kind() == value.KindList:
		return c.pair(path, want, live, c.holds)
	}
	return c.sameScalar(path, want, live)
}

func (c Comparer) holdsFields(path value.Path, want, live value.Value) bool {
	isMap := c.kind.Shape.fieldAt(path).Type.Kind == schema.Map
	for key, inner := range want.Fields() {
		at := path.Append(value.Key(key))
		if isMap && live.Get(key).IsNull() {
			return false // an entry counts even if its value is empty
		}
		if c.kind.Shape.fieldAt(at).Flags.Has(schema.OutputOnly | schema.Lock) {
			continue
		}
		if !c.holds(at, inner, live.Get(key)) && !c.kind.unechoed(at, live.Get(key)) {
			return false
		}
	}
	return true
}

// isUnspecified reports whether a value is the one of an enum that leaves the choice to the service.
func (k *Kind) isUnspecified(path value.Path, v value.Value) bool {
	return hasSuffixAmong(v.Text(), "", k.Rules.Conventions.UnspecifiedSuffixes) && k.Shape.fieldAt(path).Type.Enum != nil
}

// unechoed reports whether a value is absent only because reads never show it.
func (k *Kind) unechoed(path value.Path, live value.Value) bool {
	return live.IsNull() && (k.Shape.fieldAt(path).Flags.Has(schema.InputOnly) || k.Rules.Unread.Cover(path))
}

// isUnset reports whether a value other than an object is what the service has for a field that is not set.
func (c Comparer) isUnset(path value.Path, v value.Value) bool {
	field := c.kind.Shape.fieldAt(path)
	if c.kind.isUnspecified(path, v) || field.Default != "" && field.Default == v.Text() {
		return true
	}
	return v.IsNull() || c.isDefault(path, v, true)
}

func (c Comparer) unordered(path value.Path) bool {
	_, isMembers := c.membersAt(path)
	return isMembers || c.kind.Rules.Unordered.Has(path) || c.kind.Shape.fieldAt(path).Flags.Has(schema.Unordered)
}

// pair reports whether two lists match element for element, in any order if theirs means nothing.
func (c Comparer) pair(path value.Path, a, b value.Value, match func(value.Path, value.Value, value.Value) bool) bool {
	if len(a.Items()) != len(b.Items()) {
		return false
	}
	rest, unordered := slices.Clone(b.Items()), c.unordered(path)
	for i, item := range a.Items() {
		at, candidates := path.Append(value.Index(i)), rest[:1]
		if unordered {
			candidates = rest
		}
		// An exact twin goes first, so that a looser match does not take another's.
		found := slices.IndexFunc(candidates, func(other value.Value) bool { return value.Equal(item, other) && !item.HasUnknown() })
		if found < 0 {
			found = slices.IndexFunc(candidates, func(other value.Value) bool { return match(at, item, other) })
		}
		if found < 0 {
			return false
		}
		rest[found] = rest[0]
		rest = rest[1:]
	}
	return true
}

// rekey returns a map of projects with its keys spelled as like spells them.
func (c Comparer) rekey(path value.Path, v, like value.Value) value.Value {
	if v.Kind() != value.KindObject || !c.kind.Rules.Projects.Has(path) {
		return v
	}
	out := v.Fields().Clone()
	for wanted := range like.Fields() {
		for key, entry := range v.Fields() {
			if out[wanted].IsNull() && like.Get(key).IsNull() && c.SameProject(key, wanted) {
				out[wanted] = entry
				delete(out, key)
			}
		}
	}
	return out.Value().SecretIf(v.IsSecret())
}

// find returns the value at path, under whichever spelling of a project leads to it.
func (c Comparer) find(root value.Object, path value.Path) value.Value {
	v := root.Value()
	for i, step := range path {
		if key, ok := step.Key(); ok && i > 0 && v.Get(key).IsNull() {
			v = c.rekey(path[:i], v, value.Object{key: value.Bool(true)}.Value())
		}
		v = v.At(value.Path{step})
	}
	return v
}

func (c Comparer) sameScalar(path value.Path, a, b value.Value) bool {
	x, y, t := a.Text(), b.Text(), c.kind.Shape.fieldAt(path).Type
	switch {
	case x == "" || y == "" || t.Kind == schema.Any:
		return false
	case x == y:
		return true
	case t.Kind == schema.Int || t.Kind == schema.Float:
		first, ok := coerce.ProtoJSON(a, t)
		second, _ := coerce.ProtoJSON(b, t)
		return ok && value.Equal(first, second)
	case t.Kind == schema.Bytes:
		first, _ := value.DecodeBytes(x)
		second, err := value.DecodeBytes(y)
		return err == nil && bytes.Equal(first, second)
	}
	return c.sameText(path, a, b)
}

// sameText reports whether two texts that differ are spellings of one thing.
func (c Comparer) sameText(path value.Path, a, b value.Value) bool {
	x, y := a.Text(), b.Text()
	switch {
	case c.kind.Shape.fieldAt(path).Type.Format == "google-duration" || c.kind.Rules.Field(path).Form == "duration":
		return sameDuration(x, y)
	case c.kind.Rules.Field(path).Form == "portRange":
		return portRange(x) == portRange(y)
	case c.kind.Rules.Caseless.Has(path) && strings.EqualFold(x, y):
		return true
	case c.kind.Rules.Projects.Has(path) || slices.Contains(c.kind.Rules.Conventions.ProjectFields, path.Top()):
		return c.SameProject(x, y)
	case c.kind.synonyms(path, x, y):
		return true
	case c.kind.Rules.Echoed.Cover(path) || a.IsSecret() && c.kind.Shape.fieldAt(path).Flags.Has(schema.Secret):
		return false // free text
	}
	return sameInstant(x, y) || isSizeOf(x, y) || isSizeOf(y, x) || c.sameReference(path, x, y)
}

func (k *Kind) synonyms(path value.Path, x, y string) bool {
	caseless := k.Rules.Caseless.Has(path)
	has := func(group []string, text string) bool {
		return slices.ContainsFunc(group, func(word string) bool { return word == text || caseless && strings.EqualFold(word, text) })
	}
	return slices.ContainsFunc(k.Rules.Field(path).Synonyms, func(group []string) bool { return has(group, x) && has(group, y) })
}

func (c Comparer) sameReference(path value.Path, x, y string) bool {
	a, aIsName := c.kind.References.reference(path, x, c.At)
	b, bIsName := c.kind.References.reference(path, y, c.At)
	switch {
	case aIsName && bIsName:
		if a.Service != b.Service && a.Service != "" && b.Service != "" || len(a.Segments) != len(b.Segments) {
			return false
		}
		if a.Project() != "" && b.Project() != "" {
			return slices.Equal(a.Segments[2:], b.Segments[2:]) && c.SameProject(a.Project(), b.Project())
		}
		return slices.Equal(a.Segments, b.Segments) && (a.Service != "" || b.Service != "")
	case aIsName:
		return c.isShortFor(y, a)
	case bIsName:
		return c.isShortFor(x, b)
	}
	return false
}

// isShortFor reports whether a bare word stands for a name, which it can in the object's own project only.
func (c Comparer) isShortFor(word string, name resname.Name) bool {
	return word == name.Last() && name.Project() != "" && c.SameProject(name.Project(), c.At["project"])
}

// NewComparer returns the comparer of the object at an address. Number gives a project's number.
func NewComparer(k *Kind, at Address, number func(project string) (string, error)) Comparer {
	return Comparer{kind: k, At: at, number: number}
}

// isDefaultWord reports whether a value is the text that a rule says the service takes for an unset field.
func (c Comparer) isDefaultWord(path value.Path, v value.Value) bool {
	isText := v.Kind() == value.KindString && c.kind.Shape.fieldAt(path).Type.Kind == schema.String
	return isText && c.isDefault(path, v, false)
}
