package kubernetes

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// drift rewrites inputs to say what is live, wherever that is not what our own write left.
type drift struct {
	*subject
	fresh     comparison
	stored    provider.Object
	expected  map[string]bool // the baseline's digests, read at the first difference
	changedBy value.Object
}

func (d *drift) rewritten() value.Object {
	inputs := d.fresh.rewrite(d.inputs, d.counts)
	if !d.baseline.known && !d.adopted && !d.patch && d.addr.kind != "Pod" { // admission gives a Pod an account
		inputs = accountFieldsOf(d.quirks).stranded(inputs, d.fresh.object, d.fresh.holders)
	}
	return inputs
}

func (d *drift) counts(found difference) bool {
	if d.expected == nil {
		d.expected = d.expectations()
	}
	if d.expected[digestOf(d.shape, d.inputs, found)] {
		return false
	}
	if found.reordered { // nobody owns an order
		return true
	}
	manager := d.managerOf(found.livePath)
	if manager != "" && !found.secret {
		if d.changedBy == nil {
			d.changedBy = value.Object{}
		}
		d.changedBy[found.inputPath.String()] = value.String(manager)
	}
	return !d.isPatch(manager) // a forced patch is meant to win
}

func (d *drift) expectations() map[string]bool {
	if d.baseline.known {
		return d.baseline.digests()
	}
	stored := d.fresh
	stored.object = d.withPlainText(d.stored.Outputs.Value())
	return inferred(stored, d.inputs, func(found difference) bool {
		switch {
		case d.adopted || !stored.holders.Tracked():
			return true
		case found.reordered:
			return false
		case d.patch && found.input.IsZero() && found.live.IsNull(): // an imported patch owns nothing yet
			return true
		}
		// Whoever changes a field takes it, so one that is still ours is as our write left it.
		return stored.hold(found.livePath).By(d.manager)
	})
}

// managerOf returns who else owns the live field at path, if anyone does.
func (d *drift) managerOf(path value.Path) string {
	hold := d.fresh.hold(path)
	if d.fresh.object.At(path).IsNull() && (!hold.Whole || hold.By(d.manager)) {
		return ""
	}
	return hold.Other(d.manager)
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
