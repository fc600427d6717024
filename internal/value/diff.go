package value

import (
	"maps"
	"reflect"
	"slices"
)

// Equal reports whether a and b hold the same data. Secrecy does not count, and
// two unknowns are equal.
func Equal(a, b Value) bool {
	return a.kind == b.kind && a.text == b.text && sameChildren(a, b, Equal)
}

// Identical reports whether a and b are equal and secret in the same places.
func Identical(a, b Value) bool {
	return a.kind == b.kind && a.text == b.text && a.secret == b.secret && sameChildren(a, b, Identical)
}

// Shared reports whether a and b are lists or objects whose children are the same in memory, and so identical.
func Shared(a, b Value) bool {
	if a.kind != b.kind || a.nested == nil || b.nested == nil {
		return false
	}
	return len(a.Items()) == len(b.Items()) && reflect.ValueOf(a.nested).Pointer() == reflect.ValueOf(b.nested).Pointer()
}

func sameChildren(a, b Value, same func(a, b Value) bool) bool {
	if Shared(a, b) {
		return true
	}
	if a.kind == KindObject {
		return maps.EqualFunc(a.Fields(), b.Fields(), same)
	}
	return slices.EqualFunc(a.Items(), b.Items(), same)
}

// Change is one difference between two trees. Old is null for an addition, and
// New for a removal.
type Change struct {
	Path     Path
	Old, New Value
}

// Diff lists the differences from before to after, in path order, each as deep
// as both trees go. Lists are compared by position. An unknown always differs.
// The keys of a secret object are secret too, so it changes as a whole.
func Diff(before, after Value) []Change { return diff(nil, make(Path, 0, 8), before, after) }

func diff(changes []Change, at Path, before, after Value) []Change {
	if Equal(before, after) && !after.HasUnknown() {
		return changes
	}
	secret := before.secret || after.secret
	switch {
	case secret || before.kind != after.kind:
	case after.kind == KindObject:
		keys := before.Fields().Clone()
		maps.Copy(keys, after.Fields())
		for _, key := range keys.Keys() {
			changes = diff(changes, append(at, Key(key)), before.Get(key), after.Get(key))
		}
		return changes
	case after.kind == KindList:
		for i := range max(len(before.Items()), len(after.Items())) {
			changes = diff(changes, append(at, Index(i)), before.child(Index(i)), after.child(Index(i)))
		}
		return changes
	}
	return append(changes, Change{Path: slices.Clone(at), Old: before.SecretLike(after), New: after.SecretLike(before)})
}
