package model

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Observer turns reads of one object into inputs, and tells drift from the service's own form of what we wrote.
type Observer struct {
	kind    *Kind
	compare Comparer
}

// Observer returns the observer of the comparer's object.
func (c Comparer) Observer() Observer { return Observer{kind: c.kind, compare: c} }

// drifter compares inputs with a read.
type drifter struct {
	kind    *Kind
	compare Comparer
	base    Baseline
}

// drifted returns inputs with the live value wherever that is neither the input nor the service's form of it.
func (o Observer) drifted(inputs value.Object, base Baseline, live value.Object) value.Object {
	d, out := drifter{o.kind, o.compare, base}, inputs
	live = growth{o.kind}.hidden(inputs, live)
	for name, input := range inputs {
		path := value.Keys(name)
		if now := d.drift(path, input, live[name], echo{}); now.IsNull() || !value.Identical(now, input) {
			out = out.With(path, now)
		}
	}
	return o.kind.Shape.markSecrets(out)
}

// drift is drifted for one value. Inside a value that has an echo, e is the part of it for this path.
func (d drifter) drift(path value.Path, input, live value.Value, e echo) value.Value {
	if value.Equal(input, live) || !d.kind.readable(path) {
		return input
	}
	if e.sent.IsNull() && !inList(path) {
		e = d.base.at(path)
	}
	live = d.compare.declared(path, input, live)
	if !e.sent.IsNull() && value.Equal(e.sent, input) && value.Equal(e.shown, d.kind.Shape.asInput(path, live)) {
		return input
	}
	switch {
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		return d.driftObject(path, input, live, e)
	case len(input.Fields()) > 0 && live.IsNull():
		if value.Equal(d.driftObject(path, input, live, e), input) {
			return input
		}
	case input.Kind() == value.KindList && live.Kind() == value.KindList:
		return d.driftList(path, input, live, e)
	case d.compare.stands(path, input, live):
		return input
	case !e.sent.IsNull() && !live.IsNull() && d.compare.same(path, e.shown, live):
		if d.compare.same(path, e.sent, input) {
			return input
		}
		return e.sent.SecretLike(input) // a refresh took another value for the input, and ours is back
	}
	return d.kind.Shape.asInput(path, live).SecretLike(input)
}

// stands is holds, for a value whose very presence may count: an entry of a map, or an empty structure.
func (c Comparer) stands(path value.Path, input, live value.Value) bool {
	if live.IsNull() && c.kind.Shape.inEntry(path) {
		return false
	}
	if live.IsNull() && c.kind.Shape.fieldAt(path).Type.Kind == schema.Struct && c.kind.Routes.inPlace(value.Change{Path: path, New: input}) {
		return false
	}
	return c.holds(path, input, live)
}

func (d drifter) driftObject(path value.Path, input, live value.Value, e echo) value.Value {
	live, e = d.compare.rekey(path, live, input), echo{d.compare.rekey(path, e.sent, input), d.compare.rekey(path, e.shown, input)}
	out := input
	for key := range input.Fields() {
		step := value.Key(key)
		if now := d.drift(path.Append(step), input.Get(key), live.Get(key), e.at(step)); !value.Identical(now, input.Get(key)) {
			out = out.With(value.Path{step}, now)
		}
	}
	if !d.kind.ownsWhole(path, input) {
		return out
	}
	for key := range d.kind.Shape.asInput(path, live).Fields() {
		at := path.Append(value.Key(key))
		if input.Get(key).IsNull() && d.isAddition(at, live.Get(key), e.shown.Get(key)) {
			out = out.With(value.Keys(key), d.kind.Shape.asInput(at, live.Get(key)))
		}
	}
	return out
}

// isAddition reports whether someone has put a value where the program has none. Filled is what our write left there.
func (d drifter) isAddition(path value.Path, live, filled value.Value) bool {
	now := d.kind.Shape.asInput(path, live)
	switch {
	case !d.kind.readable(path):
		return false
	case !filled.IsNull() && d.compare.same(path, filled, now):
		return false
	case d.kind.Rules.Projects.Has(path[:len(path)-1]):
		return true
	case filled.IsNull() && d.compare.saysNothing(path, live):
		return false
	}
	return !d.kind.Rules.Sticky.Cover(path) && d.kind.Routes.inPlace(value.Change{Path: path, Old: now})
}

// saysNothing reports whether a live value means the same as none. An empty structure does not.
func (c Comparer) saysNothing(path value.Path, live value.Value) bool {
	if c.kind.Shape.inEntry(path) {
		return false
	}
	if live.Kind() != value.KindObject {
		return c.isUnset(path, live)
	}
	if len(live.Fields()) == 0 {
		return c.kind.Shape.fieldAt(path).Type.Kind != schema.Struct
	}
	for key := range c.kind.Shape.asInput(path, live).Fields() {
		if !c.saysNothing(path.Append(value.Key(key)), live.Get(key)) {
			return false
		}
	}
	return true
}

// ownsWhole reports whether an input object says all that may be in it: one inside a list, a map
// of projects, or an empty structure. Any other leaves the fields that it does not set to others.
func (k *Kind) ownsWhole(path value.Path, input value.Value) bool {
	isEmpty := input.Kind() == value.KindObject && len(input.Fields()) == 0
	return inList(path) || k.Rules.Projects.Has(path) || isEmpty && k.Shape.fieldAt(path).Type.Kind == schema.Struct
}

func (d drifter) driftList(path value.Path, input, live value.Value, e echo) value.Value {
	if !d.compare.unordered(path) && len(input.Items()) != len(live.Items()) {
		return d.kind.Shape.asInput(path, live).SecretLike(input)
	}
	if len(e.sent.Items()) != len(e.shown.Items()) || d.compare.reordered(path, e.sent, e.shown) { // its elements do not pair up
		if d.compare.same(path, e.sent, input) && d.compare.same(path, e.shown, live) {
			return input
		}
		e = echo{}
	}
	// An element is found by its form in the service, where that is known.
	echoes, expected := make([]echo, len(input.Items())), elements(input)
	for i, j := range d.compare.match(path, input, e.sent) {
		if j >= 0 {
			echoes[i] = e.at(value.Index(j))
		}
		if value.Equal(echoes[i].sent, expected[i]) {
			expected[i] = echoes[i].shown
		}
	}
	var items []value.Value
	found, wanted, present := d.compare.match(path, value.List(expected...), live), elements(input), elements(live)
	for i, j := range found {
		if j < 0 {
			continue
		}
		if now := d.drift(path.Append(value.Index(i)), wanted[i], present[j], echoes[i]); !now.IsNull() {
			items = append(items, now)
		}
	}
	for j, element := range present {
		if !slices.Contains(found, j) {
			items = append(items, d.kind.Shape.asInput(path.Append(value.Index(j)), element))
		}
	}
	if now := value.List(items...); !value.Equal(now, input) {
		return now.SecretLike(input)
	}
	return input
}

func inList(path value.Path) bool { return len(wholeList(path)) < len(path) }

// match returns, for each element of like, the index of its counterpart in list, or -1.
// Where order means something that is the element in the same place.
func (c Comparer) match(path value.Path, like, list value.Value) []int {
	wanted, present := like.Items(), list.Items()
	found, taken := slices.Repeat([]int{-1}, len(wanted)), make([]bool, len(present))
	pass := func(alike func(i, j int) bool) {
		for i := range wanted {
			// Starting in the same place keeps the usual case linear.
			for n := 0; found[i] < 0 && n < len(present); n++ {
				if j := (i + n) % len(present); !taken[j] && alike(i, j) {
					found[i], taken[j] = j, true
				}
			}
		}
	}
	if !c.unordered(path) {
		pass(func(i, j int) bool { return i == j })
		return found
	}
	pass(func(i, j int) bool { return value.Equal(wanted[i], present[j]) })
	if m, keyed := c.membersAt(path); keyed {
		pass(func(i, j int) bool { return !m.twin(wanted[i], value.List(present[j])).IsNull() })
	} else {
		pass(func(i, j int) bool { return c.holds(path.Append(value.Index(i)), wanted[i], present[j]) })
	}
	if len(wanted) == len(present) { // the rest have changed
		pass(func(int, int) bool { return true })
	}
	return found
}

// aligned returns the counterpart in list of each element of like, or null.
func (c Comparer) aligned(path value.Path, like, list value.Value) []value.Value {
	items := make([]value.Value, len(like.Items()))
	for i, j := range c.match(path, like, list) {
		if j >= 0 {
			items[i] = list.At(value.Path{value.Index(j)})
		}
	}
	return items
}

// reordered reports whether a list, whose order may mean something, has the same elements as sent in another order.
func (c Comparer) reordered(path value.Path, sent, live value.Value) bool {
	if c.unordered(path) || len(sent.Items()) != len(live.Items()) || c.holds(path, sent, live) {
		return false
	}
	return c.includes(path, live, sent) && c.includes(path, sent, live)
}
