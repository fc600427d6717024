// Package drift compares a resource's inputs with an object: what someone else has changed, what
// the server made of our last write, and which fields the program has dropped. It does no I/O.
package drift

import (
	"cmp"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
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
	shape               shape.Shape
	inputPath, livePath value.Path
	secret              bool // the path itself is part of a secret
	whole               bool // it is in a list that has no keys, which one manager owns with all that is in it
}

func (p place) child(parent value.Value, input, live value.Step) place {
	unkeyedList := p.shape.Kind == schema.List && !shape.Keyed(p.shape)
	return place{
		shape: p.shape.Child(input), inputPath: append(p.inputPath, input), livePath: append(p.livePath, live),
		secret: p.secret || parent.IsSecret(), whole: p.whole || unkeyedList,
	}
}

// Comparison finds where an object differs from a resource's inputs. What the server or other managers
// add is no difference, unless it is inside a value that is owned whole.
type Comparison struct {
	shape   shape.Shape
	quirks  *quirks.Kind
	patch   bool
	object  value.Value // as outputs have it
	holders *managed.Holders
}

// Compare prepares a comparison with object, and takes the owners of its fields from live, which is
// the same object as the server sent it. patch says whether the inputs will be a patch's.
func Compare(s shape.Shape, kind *quirks.Kind, patch bool, object, live value.Value) Comparison {
	return Comparison{shape: s, quirks: kind, patch: patch, object: object, holders: managed.HoldersOf(live)}
}

// rewrite returns the inputs with the live value at each difference that counts.
func (c Comparison) rewrite(inputs value.Object, counts func(difference) bool) value.Object {
	root := place{shape: c.shape, inputPath: make(value.Path, 0, 12), livePath: make(value.Path, 0, 12)}
	return c.walk(root, inputs.Value(), c.object, counts).Fields()
}

// each visits every difference.
func (c Comparison) each(inputs value.Object, visit func(difference)) {
	c.rewrite(inputs, func(d difference) bool {
		visit(d)
		return false
	})
}

func (c Comparison) hold(livePath value.Path) managed.Hold {
	if c.quirks.PlainText != "" && livePath.Top() == c.quirks.PlainText {
		livePath = value.Keys(c.quirks.Encoded).Append(livePath[1:]...)
	}
	return c.holders.At(c.object, livePath)
}

func (c Comparison) walk(at place, input, live value.Value, counts func(difference) bool) value.Value {
	emptyMap := live.IsNull() && at.shape.Kind == schema.Map // the server leaves those out
	switch {
	case at.shape.Same(input, live):
		return input
	case input.Kind() == value.KindObject && (live.Kind() == value.KindObject || emptyMap):
		return c.fields(at, input, live, counts)
	case input.Kind() == value.KindList && shape.Pairable(at.shape, input, live) && !c.grown(at, input, live):
		return c.items(at, input, live, counts)
	case live.IsNull() && c.neverStored(at.inputPath, input):
		return input
	case !counts(difference{place: at, input: input.SecretIf(at.secret), live: live}):
		return input
	}
	return at.shape.Writable(live).SecretLike(input)
}

// neverStored reports whether an input is for the provider, or means the same as none.
func (c Comparison) neverStored(path value.Path, input value.Value) bool {
	if input.IsZero() && c.quirks.VoidIfZero.Cover(path) {
		return true
	}
	if len(path) != 3 || !meta.Path("annotations").Covers(path) {
		return false
	}
	name, _ := path[2].Key()
	return slices.Contains(meta.Directives(), name)
}

func (c Comparison) ownedWhole(at place) bool {
	if len(at.livePath) == 0 || len(at.livePath) == 1 && at.livePath.Top() == "metadata" {
		return false
	}
	return at.whole || c.hold(at.livePath).Whole
}

// grown reports whether a list that is owned whole has more elements than the input.
func (c Comparison) grown(at place, input, live value.Value) bool {
	return len(live.Items()) > len(input.Items()) && c.ownedWhole(at)
}

func (c Comparison) fields(at place, input, live value.Value, counts func(difference) bool) value.Value {
	fields, found := make(value.Object, len(input.Fields())), 0
	visit := func(key string) {
		step := value.Key(key)
		if now := c.walk(at.child(input, step, step), input.Fields()[key], live.Get(key), counts); !now.IsNull() {
			fields[key] = now
		}
	}
	for key := range input.Fields() {
		visit(key)
		if !live.Get(key).IsNull() {
			found++
		}
	}
	if len(live.Fields()) > found && c.ownedWhole(at) {
		for key, field := range live.Fields() {
			if _, declared := input.Fields()[key]; !declared && !at.shape.FillsIn(key, field) {
				visit(key)
			}
		}
	}
	return fields.Value().SecretIf(input.IsSecret())
}

func (c Comparison) items(at place, input, live value.Value, counts func(difference) bool) value.Value {
	type pair struct {
		item     value.Value
		position int // in the live list
	}
	// Only the object's own resource checks the order. If patches did too, each would undo the other's.
	ordered := !c.patch && len(at.shape.ListKeys) > 0 && orderMatters(at.inputPath)
	var pairs []pair
	for i, item := range input.Items() {
		step := shape.Counterpart(at.shape, input, i, live)
		if ordered {
			step = shape.LastWithKey(at.shape, step, live)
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
	key := func(item value.Value) value.Value { return shape.KeyOfItem(at.shape, item).Value() }
	reordering := difference{place: at, input: list(key), reordered: true}
	slices.SortStableFunc(pairs, byPosition)
	reordering.live = list(key)
	if !counts(reordering) {
		return declared
	}
	return list(whole)
}

func orderMatters(list value.Path) bool {
	name, _ := list[len(list)-1].Key()
	return quirks.OrderMatters(name)
}
