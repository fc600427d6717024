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
		path, f := b.locate(difference.Path)
		if len(all) > 0 && slices.Equal(all[len(all)-1].Path, path) {
			continue // another element of the same set
		}
		change := provider.Change{Change: value.Change{Path: path, Old: prior.At(path), New: planned.At(path)}}
		change.Old, change.New = change.Old.SecretLike(change.New), change.New.SecretLike(change.Old)
		change.Replace = slices.ContainsFunc(requiresReplace, change.Touches)
		change.Regardless = change.Replace
		all = append(all, change)

		computed := f != nil && !f.configurable()
		leftToPlugin := computed || change.New.IsUnknown() && inputs.At(path).IsNull()
		// The older SDK plans null for "" and the reverse, in fields that the program has not touched.
		isNoise := alike(change.Old, change.New) && inputs.At(path).IsNull() && (f == nil || !f.IsBlock)
		if !leftToPlugin && !isNoise {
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

// WriteOnlyChanges returns a change for each write-only field that the plugin says requires replacement.
// There are no values to compare, so it is taken at its word.
func (b *Body) WriteOnlyChanges(requiresReplace []value.Path) (changes []provider.Change) {
	for _, path := range requiresReplace {
		if _, f := b.locate(path); f != nil && f.WriteOnly {
			changes = append(changes, provider.Change{Change: value.Change{Path: path, New: value.String("(write-only)")}, Replace: true})
		}
	}
	return changes
}

// locate cuts a path off at the first set, whose elements have no place, and returns the innermost field on the way, if any.
func (b *Body) locate(path value.Path) (cut value.Path, innermost *Field) {
	for i := 0; i < len(path) && b != nil; i++ {
		name, _ := path[i].Key()
		f := b.Field(name)
		if f == nil {
			break
		}
		if f.Type.IsSetType() && !f.isOne() {
			return path[:i+1], f
		}
		if f.isCollection() {
			i++
		}
		b, innermost = f.Body, f
	}
	return path, innermost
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
