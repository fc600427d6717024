package model

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateSinceImport is the key in Private of the paths that Purlin has written since it took
// all of an object's fields for inputs. Many of the others are defaults, which nobody chose.
const privateSinceImport = "sinceImport"

// kept reports whether the service still has the value of a field that an edit unsets.
// One that has moved, to a default say, counts as removed.
func (u *Update) kept(e Edit, live value.Object) bool {
	before, now := u.counterpart(e.Path, u.Old.Outputs), u.counterpart(e.Path, live)
	switch {
	case now.IsNull():
		return false
	case u.kind.Shape.inEntry(e.Path) && !inList(e.Path):
		return u.compare.same(e.Path, before, now)
	case !u.compare.same(e.Path, before, now) || u.isKnownDefault(e.Path, now):
		return false
	case u.kind.Routes.cannotBeDefault(e.Path):
		return true
	}
	if written := u.Old.Private[privateSinceImport]; !written.IsNull() && !storedPaths(written).Overlap(e.Path) {
		return false
	}
	// Nothing tells a value that was kept from one that is the default. The user hears of it once.
	return !storedPaths(u.Old.Private[privateKept]).Cover(e.Path)
}

// counterpart returns, as an input, what a read has in the place of the new input at path.
func (u *Update) counterpart(path value.Path, read value.Object) value.Value {
	list := wholeList(path)
	v := u.compare.find(read, list)
	for i := len(list); i < len(path); i++ {
		index, isIndex := path[i].Index()
		if !isIndex {
			v = v.At(path[i : i+1])
			continue
		}
		wanted := u.New.Inputs.At(path[:i])
		if index >= len(wanted.Items()) {
			return value.Value{}
		}
		v = u.compare.aligned(path[:i], wanted, u.compare.declared(path[:i], wanted, v))[index]
	}
	return u.kind.Shape.asInput(path, u.compare.declared(path, value.Value{}, v))
}

// isKnownDefault reports whether the service has a value whenever the program sets none.
func (u *Update) isKnownDefault(path value.Path, v value.Value) bool {
	unit := u.kind.unit(path, u.New.Inputs)
	if e := u.base.at(unit).at(path[len(unit):]...); e.sent.IsNull() && !e.shown.IsNull() {
		return true // it filled this one in before
	}
	if v.Kind() != value.KindObject {
		return u.compare.isUnset(path, v) || slices.Contains(u.kind.Rules.Conventions.DefaultWords, v.Text())
	}
	for key := range v.Fields() {
		if !u.isKnownDefault(path.Append(value.Key(key)), v.Get(key)) {
			return false
		}
	}
	return !u.kind.Shape.isMarker(u.kind.Shape.fieldAt(path).Type)
}

// noteKept records the removals that the user has now been told of.
func (u *Update) noteKept(object *provider.Object, ignored []Edit) {
	paths := storedPaths(u.Old.Private[privateKept])
	for _, e := range ignored {
		if e.New.IsNull() && !u.kind.Routes.cannotBeDefault(e.Path) {
			paths = append(paths, e.Path)
		}
	}
	if len(paths) > 0 {
		object.Private = object.Private.With(value.Keys(privateKept), u.pathList(paths))
	}
}

// noteWritten records which inputs of an imported object are now the program's own.
func (u *Update) noteWritten(object *provider.Object) {
	written := u.Old.Private[privateSinceImport]
	if written.IsNull() {
		return
	}
	paths := storedPaths(written)
	for _, e := range u.edits {
		if !e.New.IsNull() {
			paths = append(paths, e.Path)
		}
	}
	object.Private[privateSinceImport] = u.pathList(paths)
}

// lingering warns of each input that the program drops and that no call can unset.
func (d Differ) lingering(old provider.Object, inputs value.Object) (warnings []string) {
	for _, name := range old.Inputs.Keys() {
		for _, change := range d.changes(value.Keys(name), old.Inputs[name], inputs[name]) {
			if change.New.IsNull() && d.kind.Routes.stays(Edit{change, d.kind.Routes.route(change)}) && !d.compare.isUnset(change.Path, change.Old) {
				path := hideSecretKeys(change, old.Inputs, inputs).Path
				warnings = append(warnings, path.String()+": it cannot be unset, so it keeps its value and is no longer checked")
			}
		}
	}
	return warnings
}

func (k *Kind) keptError(e Edit, shownPath value.Path, now value.Value) error {
	next := "set it to the value that you want, or use IgnoreChanges"
	if !k.Routes.cannotBeDefault(e.Path) {
		next = "set it to the value that you want; or, if this is the service's default, run the command again, " +
			"which unsets it once more and accepts the result"
	}
	return &diag.Error{
		Field: shownPath.String(),
		Cause: fmt.Errorf("the service accepted its removal, but the field is still %s", brief(now)),
		Next:  next,
	}
}
