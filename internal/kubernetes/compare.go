package kubernetes

import (
	"cmp"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// difference is one place where an object is not as the inputs say.
type difference struct {
	place
	// input is null for an addition inside a value that is owned whole, and live for a removal.
	input, live value.Value
	// reordered is set when a list's elements are in another order. The two values then list their keys.
	reordered bool
}

// place is one spot in the inputs and in the live object, whose lists may be in different orders.
// Its paths share their storage with those of its siblings, so they are good only during a visit.
type place struct {
	shape               shape
	inputPath, livePath value.Path
	secret              bool // the path itself is part of a secret
	whole               bool // it is in a list that has no keys, which one manager owns with all that is in it
}

func (p place) child(parent value.Value, input, live value.Step) place {
	return place{
		shape: p.shape.child(input), inputPath: append(p.inputPath, input), livePath: append(p.livePath, live),
		secret: p.secret || parent.IsSecret(), whole: p.whole || p.shape.Kind == schema.List && !keyed(p.shape),
	}
}

// comparison finds where an object differs from a resource's inputs. What the server or other managers
// add is no difference, unless it is inside a value that is owned whole.
type comparison struct {
	shape   shape
	quirks  quirks
	patch   bool
	object  value.Value // as outputs have it
	holders *managed.Holders
}

// comparisonOf compares with object, and takes the owners of its fields from live.
func comparisonOf(s *subject, object, live value.Value) comparison {
	return comparison{shape: s.shape, quirks: s.quirks, patch: s.patch, object: object, holders: managed.HoldersOf(live)}
}

// rewrite returns the inputs with the live value at each difference that counts.
func (c comparison) rewrite(inputs value.Object, counts func(difference) bool) value.Object {
	root := place{shape: c.shape, inputPath: make(value.Path, 0, 12), livePath: make(value.Path, 0, 12)}
	return c.walk(root, inputs.Value(), c.object, counts).Fields()
}

// each visits every difference.
func (c comparison) each(inputs value.Object, visit func(difference)) {
	c.rewrite(inputs, func(d difference) bool {
		visit(d)
		return false
	})
}

func (c comparison) hold(livePath value.Path) managed.Hold {
	if c.quirks.plainText != "" && livePath.Top() == c.quirks.plainText {
		livePath = value.Keys(c.quirks.encoded).Append(livePath[1:]...)
	}
	return c.holders.At(c.object, livePath)
}

func (c comparison) walk(at place, input, live value.Value, counts func(difference) bool) value.Value {
	switch {
	case at.shape.same(input, live):
		return input
	case input.Kind() == value.KindObject && (live.Kind() == value.KindObject || live.IsNull() && at.shape.Kind == schema.Map):
		return c.fields(at, input, live, counts)
	case input.Kind() == value.KindList && pairable(at.shape, input, live) && !c.grown(at, input, live):
		return c.items(at, input, live, counts)
	case c.neverStored(at.inputPath, input) && live.IsNull(), !counts(difference{place: at, input: input.SecretIf(at.secret), live: live}):
		return input
	}
	return at.shape.writable(live).SecretLike(input)
}

// neverStored reports whether an input is for the provider, or means the same as none.
func (c comparison) neverStored(path value.Path, input value.Value) bool {
	if input.IsZero() && slices.ContainsFunc(c.quirks.voidIfZero, func(void value.Path) bool { return void.Covers(path) }) {
		return true
	}
	if len(path) != 3 || !metaPath("annotations").Covers(path) {
		return false
	}
	name, _ := path[2].Key()
	return slices.Contains(directiveNames(), name)
}

func (c comparison) ownedWhole(at place) bool {
	if len(at.livePath) == 0 || len(at.livePath) == 1 && at.livePath.Top() == "metadata" {
		return false
	}
	return at.whole || c.hold(at.livePath).Whole
}

// grown reports whether a list that is owned whole has more elements than the input.
func (c comparison) grown(at place, input, live value.Value) bool {
	return len(live.Items()) > len(input.Items()) && c.ownedWhole(at)
}

func (c comparison) fields(at place, input, live value.Value, counts func(difference) bool) value.Value {
	fields, found := make(value.Object, len(input.Fields())), 0
	visit := func(key string) {
		step := value.Key(key)
		if now := c.walk(at.child(input, step, step), input.Fields()[key], live.Get(key), counts); !now.IsNull() {
			fields[key] = now
		}
	}
	for key := range input.Fields() {
		if visit(key); !live.Get(key).IsNull() {
			found++
		}
	}
	if len(live.Fields()) > found && c.ownedWhole(at) {
		for key, field := range live.Fields() {
			if _, declared := input.Fields()[key]; !declared && !at.shape.fillsIn(key, field) {
				visit(key)
			}
		}
	}
	return fields.Value().SecretIf(input.IsSecret())
}

func (c comparison) items(at place, input, live value.Value, counts func(difference) bool) value.Value {
	type pair struct {
		item     value.Value
		position int // in the live list
	}
	// The object's own resource decides the order, or it and its patches would take turns.
	ordered := !c.patch && len(at.shape.ListKeys) > 0 && orderMatters(at.inputPath)
	var pairs []pair
	for i, item := range input.Items() {
		step := counterpart(at.shape, input, i, live)
		if ordered {
			step = lastWithKey(at.shape, step, live)
		}
		if now := c.walk(at.child(input, value.Index(i), step), item, live.At(value.Path{step}), counts); !now.IsNull() {
			position, _ := step.Index()
			pairs = append(pairs, pair{now, position})
		}
	}
	list := func(part func(value.Value) value.Value) value.Value {
		items := make([]value.Value, len(pairs))
		for i, p := range pairs {
			items[i] = part(p.item)
		}
		return value.List(items...).SecretIf(input.IsSecret())
	}
	whole := func(item value.Value) value.Value { return item }
	byPosition := func(a, b pair) int { return cmp.Compare(a.position, b.position) }
	declared := list(whole)
	if !ordered || slices.IsSortedFunc(pairs, byPosition) {
		return declared
	}
	key := func(item value.Value) value.Value { return keyOfItem(at.shape, item).Value() }
	reordering := difference{place: at, input: list(key), reordered: true}
	slices.SortStableFunc(pairs, byPosition)
	if reordering.live = list(key); !counts(reordering) {
		return declared
	}
	return list(whole)
}

// orderMatters reports whether a list with keys is read from first to last, in whatever kind it is:
// a variable can use an earlier one, and init containers and mutating webhooks run in turn.
func orderMatters(list value.Path) bool {
	name, _ := list[len(list)-1].Key()
	return slices.Contains([]string{"env", "initContainers", "webhooks"}, name)
}

// lastWithKey moves a step on to the last element with the same key, which is the one that takes effect.
func lastWithKey(s shape, step value.Step, list value.Value) value.Step {
	first, _ := step.Index()
	items := list.Items()
	for i := len(items) - 1; i > first; i-- {
		if !slices.ContainsFunc(s.ListKeys, func(name string) bool { return !value.Equal(items[i].Get(name), items[first].Get(name)) }) {
			return value.Index(i)
		}
	}
	return step
}

// keyed reports whether a list has keys or is a set, so that others may add to it.
func keyed(s shape) bool { return len(s.ListKeys) > 0 || s.flags.Has(schema.Unordered) }

// pairable reports whether a list's elements can be followed one by one.
func pairable(s shape, input, live value.Value) bool {
	return keyed(s) || len(input.Items()) == len(live.Items())
}

func keyOfItem(list shape, item value.Value) value.Object {
	key := value.Object{}
	for _, name := range list.ListKeys {
		if part := item.Get(name); !part.IsNull() {
			key[name] = part
		}
	}
	return key
}

// counterpart returns the step to the element of other that stands for list's ith,
// which leads past the end if there is none.
func counterpart(s shape, list value.Value, i int, other value.Value) value.Step {
	item := list.Items()[i]
	switch key := keyOfItem(s, item); {
	case len(key) > 0:
		// Where a key is left to its default, the position settles which element is meant.
		if managed.Find(value.List(other.At(value.Path{value.Index(i)})), key) != 0 {
			i = managed.Find(other, key)
		}
	case s.flags.Has(schema.Unordered):
		i = slices.IndexFunc(other.Items(), func(v value.Value) bool { return value.Equal(v, item) })
	}
	if i < 0 {
		i = len(other.Items())
	}
	return value.Index(i)
}
