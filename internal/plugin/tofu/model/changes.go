package model

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Changes lists how a planned state differs from the prior one. It is empty exactly when they are equal.
// A path that the plugin says requires replacement counts only if its value changes. As in OpenTofu,
// it counts even if the new value is unknown, so that the object goes before those that it depends on.
func (b *Body) Changes(prior, planned, inputs value.Object, requiresReplace []value.Path) []provider.Change {
	var all, notable []provider.Change
	for _, difference := range value.Diff(prior.Value(), planned.Value()) {
		path, computed := b.locate(difference.Path)
		if len(all) > 0 && slices.Equal(all[len(all)-1].Path, path) {
			continue // another element of the same set
		}
		change := provider.Change{Change: value.Change{Path: path, Old: prior.At(path), New: planned.At(path)}}
		change.Old, change.New = change.Old.SecretLike(change.New), change.New.SecretLike(change.Old)
		change.Replace = slices.ContainsFunc(requiresReplace, change.Touches)
		change.Regardless = change.Replace
		all = append(all, change)

		leftToPlugin := computed || change.New.IsUnknown() && inputs.At(path).IsNull()
		if !leftToPlugin && !alike(change.Old, change.New) {
			notable = append(notable, change)
		}
	}
	replaces := func(change provider.Change) bool { return change.Replace }
	switch {
	case slices.ContainsFunc(notable, replaces):
		return notable
	case slices.ContainsFunc(all, replaces):
		return append(notable, slices.DeleteFunc(all, func(change provider.Change) bool { return !change.Replace })...)
	case len(notable) == 0, inputs.Value().HasUnknown():
		// With the inputs known any of these may become notable, and the apply may change only what the plan showed.
		return all
	}
	return notable
}

// locate cuts a path off at the first set, whose elements have no place, and reports whether only the plugin sets what is there.
func (b *Body) locate(path value.Path) (cut value.Path, computed bool) {
	for i := 0; i < len(path) && b != nil; i++ {
		name, _ := path[i].Key()
		f := b.Field(name)
		if f == nil {
			break
		}
		computed = computed || !f.configurable()
		if f.Type.IsSetType() && !f.isOne() {
			return path[:i+1], computed
		}
		if f.isCollection() {
			i++
		}
		b = f.Body
	}
	return path, computed
}

// alike reports whether two values are equal, but for null in place of false, 0 or empty. The older SDK does not keep those apart.
func alike(a, b value.Value) bool {
	switch {
	case a.IsUnknown() || b.IsUnknown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsZero() && b.IsZero()
	case a.Kind() == value.KindList && b.Kind() == value.KindList:
		return slices.EqualFunc(a.Items(), b.Items(), alike)
	case a.Kind() != value.KindObject || b.Kind() != value.KindObject:
		return value.Equal(a, b)
	}
	for name, field := range a.Fields() {
		if !alike(field, b.Get(name)) {
			return false
		}
	}
	for name, field := range b.Fields() {
		if a.Get(name).IsNull() && !alike(value.Value{}, field) {
			return false
		}
	}
	return true
}
