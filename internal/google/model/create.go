package model

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// StampPath is the label that marks an object whose name the server picks.
func StampPath() value.Path { return value.Keys("labels", "purlin-create") }

// Stamped reports whether a create labels its object, so that it can be found if the reply that names it is lost.
func (k *Kind) Stamped() bool {
	labels := k.Shape.Args.Find("labels")
	if labels == nil || labels.Type.Kind != schema.Map || !slices.Contains(k.Rules.Conventions.FreeLabels, labels.Name) {
		return false
	}
	return k.Names.IDPath == nil && k.readable(value.Keys("labels")) && k.REST.List != ""
}

// Contradicts reports whether an object differs from our inputs where the service echoes them.
func (c Comparer) Contradicts(inputs, live value.Object) bool {
	if c.kind.Routes.Staged(inputs) {
		return live[c.kind.Rules.Staging.Field].IsNull() && c.kind.ProblemIn(live) == nil
	}
	for _, pattern := range c.kind.Rules.Echoed {
		for _, path := range inputs.Value().Expand(pattern) {
			// What a second call has yet to set is missing from our own object too.
			unset := live.At(path).IsZero() && c.kind.Routes.route(value.Change{Path: path}).way == bySetter || c.kind.Rules.Late.Overlap(path)
			if c.kind.readable(path) && !unset && !c.holds(path, inputs.At(path), live.At(path)) {
				return true
			}
		}
	}
	return false
}

// Taken returns the inputs that a create has put in force, as far as a read can prove otherwise.
func (o Observer) Taken(wanted, live value.Object) value.Object {
	inputs, checked := wanted, slices.Concat(o.kind.Rules.Echoed, o.kind.Rules.Late)
	for _, setter := range o.kind.Rules.Setters {
		if setter.Methods != nil && o.kind.Routes.offers(setter) {
			checked = append(checked, setter.Sets[0].Path)
		}
	}
	for _, pattern := range checked {
		for _, path := range wanted.Value().Expand(pattern) {
			seen := o.observed(path, wanted.At(path), live.At(path))
			if o.kind.Rules.Late.Cover(path) && !o.kind.readable(path) {
				seen = value.Value{}
			}
			inputs = inputs.With(path, seen)
		}
	}
	for _, rule := range o.kind.Rules.Lists {
		if list, ok := o.compare.membersAt(rule.Path); ok && o.kind.readable(rule.Path) && !wanted.At(rule.Path).IsZero() {
			inputs = inputs.With(rule.Path, list.taken(wanted.At(rule.Path), live.At(rule.Path)))
		}
	}
	return inputs
}

// taken returns the elements that a create has made. The service may have
// reworded them, so only one of its own, or a missing one, needs another call.
func (m members) taken(wanted, live value.Value) value.Value {
	var items []value.Value
	for _, element := range elements(wanted) {
		_, key := m.key(element)
		switch twin := m.twin(element, live); {
		case twin.IsNull() && !key.IsNull():
		case m.kept(element) && !m.compare.holds(m.elementPath(), element, twin):
			items = append(items, m.kind.Shape.asInput(m.elementPath(), twin))
		default:
			items = append(items, element)
		}
	}
	return value.List(items...).SecretLike(wanted)
}
