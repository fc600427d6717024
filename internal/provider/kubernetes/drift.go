package kubernetes

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// drift rewrites inputs to say what is live, where that has changed since the last
// write. Comparing two reads, not inputs with a read, leaves out whatever the
// server defaults or rewrites.
type drift struct {
	*subject
	live      value.Value
	claims    []managed.Claim // read at the first difference
	changedBy value.Object
	err       error
}

// place is one spot in the inputs and in the live object, whose lists may be in
// different orders.
type place struct {
	shape       shape
	input, live value.Path
	secret      bool // the path itself is part of a secret
}

func (p place) child(parent value.Value, input, live value.Step) place {
	return place{p.shape.child(input), p.input.Append(input), p.live.Append(live), p.secret || parent.IsSecret()}
}

func (d *drift) walk(at place, input, stored, fresh value.Value) value.Value {
	switch {
	case value.Equal(stored, fresh) || at.shape.same(input, fresh):
		return input
	case input.Kind() == value.KindObject && (fresh.Kind() == value.KindObject || fresh.IsNull() && at.shape.Kind == schema.Map):
		fields := value.Object{}
		for key, field := range input.Fields() {
			step := value.Key(key)
			if now := d.walk(at.child(input, step, step), field, stored.Get(key), fresh.Get(key)); !now.IsNull() {
				fields[key] = now
			}
		}
		return fields.Value().SecretIf(input.IsSecret())
	case input.Kind() == value.KindList && pairable(at.shape, input, fresh):
		var items []value.Value
		for i, item := range input.Items() {
			before, after := counterpart(at.shape, input, i, stored), counterpart(at.shape, input, i, fresh)
			if now := d.walk(at.child(input, value.Index(i), after), item, stored.At(value.Path{before}), fresh.At(value.Path{after})); !now.IsNull() {
				items = append(items, now)
			}
		}
		return value.List(items...).SecretIf(input.IsSecret())
	}
	manager := d.managerOf(at.live)
	if manager != "" && !at.secret {
		d.changedBy = d.changedBy.With(value.Keys(at.input.String()), value.String(manager))
	}
	if d.isPatch(manager) { // a forced patch is meant to win
		return input
	}
	return at.shape.writable(fresh).SecretLike(input)
}

// pairable reports whether a list's elements can be followed one by one. Others may
// add to a list that has keys or is a set.
func pairable(s shape, input, live value.Value) bool {
	return len(s.ListKeys) > 0 || s.flags.Has(schema.Unordered) || len(input.Items()) == len(live.Items())
}

// counterpart returns the step to the element of other that stands for list's ith,
// which leads past the end if there is none.
func counterpart(s shape, list value.Value, i int, other value.Value) value.Step {
	item, key := list.Items()[i], value.Object{}
	for _, name := range s.ListKeys {
		if part := item.Get(name); !part.IsNull() {
			key[name] = part
		}
	}
	switch {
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

// managerOf returns who else owns the live field at path, if anyone does.
func (d *drift) managerOf(path value.Path) string {
	if d.claims == nil && d.err == nil {
		var ledger *managed.Ledger
		if ledger, d.err = managed.Read(d.live); d.err == nil {
			d.claims = ledger.Claims()
		}
	}
	if d.quirks.plainText != "" && path.Top() == d.quirks.plainText {
		path = value.Keys(d.quirks.encoded).Append(path[1:]...)
	}
	if d.live.At(path).IsNull() {
		return ""
	}
	for _, claim := range d.claims {
		if owned, v := managed.Locate(claim.Field, d.live); claim.Leaf && claim.Manager != d.manager && !v.IsNull() && owned.Overlaps(path) {
			return claim.Manager
		}
	}
	return ""
}

// project returns the live values on the paths that like sets, or like's own where
// they mean the same.
func project(s shape, like, live value.Value) value.Value {
	switch {
	case s.same(like, live) || live.IsNull() && like.IsZero():
		return like
	case like.Kind() == value.KindObject && live.Kind() == value.KindObject:
		fields := value.Object{}
		for key, field := range like.Fields() {
			if found := project(s.child(value.Key(key)), field, live.Get(key)); !found.IsNull() {
				fields[key] = found
			}
		}
		return fields.Value().SecretIf(like.IsSecret())
	case like.Kind() == value.KindList && pairable(s, like, live):
		var items []value.Value
		for i, item := range like.Items() {
			if found := project(s.child(value.Index(i)), item, live.At(value.Path{counterpart(s, like, i, live)})); !found.IsNull() {
				items = append(items, found)
			}
		}
		return value.List(items...).SecretIf(like.IsSecret())
	}
	return s.writable(live).SecretLike(like)
}

// dropped returns the paths at which something was sent and the reply has nothing.
// The server leaves out zero values, and admission may rewrite the others.
func dropped(at value.Path, s shape, sent, reply value.Value) []value.Path {
	var paths []value.Path
	switch {
	case sent.Kind() == value.KindObject && !sent.IsSecret():
		for key, field := range sent.Fields() {
			paths = append(paths, dropped(append(at, value.Key(key)), s.child(value.Key(key)), field, reply.Get(key))...)
		}
	case reply.IsNull() && !sent.IsZero():
		paths = append(paths, slices.Clone(at))
	case !sent.IsSecret() && len(sent.Items()) == len(reply.Items()):
		for i, item := range sent.Items() {
			step := counterpart(s, sent, i, reply)
			paths = append(paths, dropped(append(at, value.Index(i)), s.child(step), item, reply.At(value.Path{step}))...)
		}
	}
	return paths
}
