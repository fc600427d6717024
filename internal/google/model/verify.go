package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// Shows reports whether a read proves that an edit is made.
func (u *Update) Shows(e Edit, live value.Object) bool {
	if !u.kind.readable(e.Path) {
		return false
	}
	path := wholeList(e.Path)
	want := u.New.Inputs.At(path)
	now := u.compare.declared(path, want, u.compare.find(live, path))
	if want.IsNull() {
		return now.IsNull() || !u.kind.Shape.inEntry(path) && now.IsZero()
	}
	return u.compare.holds(path, want, now) && (!now.IsNull() || !u.kind.Shape.inEntry(path))
}

// Unmoved reports whether the service ignored an edit. A value that it rewrote in
// its own way has moved, and so counts as taken.
func (u *Update) Unmoved(e Edit, live value.Object) bool {
	if !u.kind.readable(e.Path) || value.Equal(e.Old, e.New) {
		return false
	}
	if e.New.IsNull() {
		return u.kept(e, live)
	}
	if u.Shows(e, live) {
		return false
	}
	path := wholeList(e.Path)
	before, now := u.compare.find(u.Old.Outputs, path), u.compare.find(live, path)
	if !value.Equal(before, now) && !u.compare.same(path, before, now) {
		return false
	}
	if u.kind.Rules.Projects.Has(path[:len(path)-1]) { // under its number, a project that we may not look up is not to be found
		return value.Equal(u.Old.Outputs.At(path[:len(path)-1]), live.At(path[:len(path)-1]))
	}
	return !now.IsNull() || e.Old.IsNull() || u.kind.Shape.isZero(path, e.Old) // else reads never did show the field
}

// inForce returns the inputs that hold after an update that did not go all the way.
func (u *Update) inForce(live value.Object, ignored []Edit) value.Object {
	inputs := u.compare.Observer().drifted(u.Old.Inputs, u.base, live)
	inputs = withAppended(inputs, u.New.Inputs, u.Steps[:u.Done])
	for _, e := range u.edits {
		path := wholeList(e.Path)
		if slices.ContainsFunc(ignored, func(other Edit) bool { return path.Covers(other.Path) }) {
			continue
		}
		taken := slices.ContainsFunc(u.Steps[:u.Done], func(s Step) bool {
			return slices.ContainsFunc(s.Edits, func(other Edit) bool { return slices.Equal(other.Path, e.Path) })
		})
		// A read may well hold a list without showing that a field has left one of its elements.
		shown := u.Shows(e, live) && (!e.New.IsNull() || !u.kept(e, live))
		if taken || e.Route.way == noCall || shown {
			inputs = u.withEntry(inputs, path)
		}
	}
	return inputs
}

// withEntry gives inputs the new value at path, in place of any other spelling of it.
func (u *Update) withEntry(inputs value.Object, path value.Path) value.Object {
	if parent := path[:len(path)-1]; len(parent) > 0 {
		inputs = inputs.With(parent, u.compare.rekey(parent, inputs.At(parent), u.New.Inputs.At(parent)))
	}
	return inputs.With(path, u.New.Inputs.At(path)).Value().SecretLike(u.New.Inputs.Value()).Fields()
}

// Ignored returns an error for each edit that the service accepted and did not make.
func (d Differ) Ignored(edits []Edit, inputs, live value.Object) error {
	var problems []error
	for _, e := range edits {
		change := hideSecretKeys(e.Change, nil, inputs)
		now := d.compare.find(live, change.Path).SecretLike(change.New).SecretLike(change.Old)
		if e.New.IsNull() {
			problems = append(problems, d.kind.keptError(e, change.Path, now))
			continue
		}
		problems = append(problems, &diag.Error{
			Field: change.Path.String(),
			Cause: fmt.Errorf("the service accepted %s, but the field is still %s", brief(change.New), brief(now)),
			Next: fmt.Sprintf("set it back or use IgnoreChanges; if it needs a method of its own or a replacement, "+
				"say so under types.%s in the project's quirk file %s.yaml", d.kind.Name, d.kind.API.Name),
		})
	}
	return errors.Join(problems...)
}
