package google

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// readBack reads the object, and lists the edits of finished steps that it does not show.
func (u *update) readBack(ctx context.Context) (live value.Object, ignored []edit, err error) {
	for pace := u.cloud.polling(readLag); ; {
		if live, err = u.settled(ctx); live == nil || u.staged(u.new.Inputs) || u.problemIn(live) != nil {
			return live, nil, err
		}
		ignored = nil
		for _, s := range u.steps[:u.done] {
			for _, e := range s.edits {
				if u.unmoved(e, live) {
					ignored = append(ignored, e)
				}
			}
		}
		if len(ignored) == 0 || pace.Spent() {
			return live, ignored, nil
		}
		pace.First = readLag / 20
		if err := pace.Pause(ctx); err != nil {
			return nil, nil, err
		}
	}
}

// shows reports whether a read proves that an edit is made.
func (u *update) shows(e edit, live value.Object) bool {
	if !u.readable(e.Path) {
		return false
	}
	path := wholeList(e.Path)
	want := u.new.Inputs.At(path)
	now := u.declared(path, want, u.find(live, path))
	if want.IsNull() {
		return now.IsNull() || !u.inEntry(path) && now.IsZero()
	}
	return u.holds(path, want, now) && (!now.IsNull() || !u.inEntry(path))
}

// unmoved reports whether the service ignored an edit. A value that it rewrote in
// its own way has moved, and so counts as taken.
func (u *update) unmoved(e edit, live value.Object) bool {
	if !u.readable(e.Path) || value.Equal(e.Old, e.New) {
		return false
	}
	if e.New.IsNull() {
		return u.kept(e, live)
	}
	if u.shows(e, live) {
		return false
	}
	path := wholeList(e.Path)
	before, now := u.find(u.old.Outputs, path), u.find(live, path)
	if !value.Equal(before, now) && !u.same(path, before, now) {
		return false
	}
	if u.rules.Projects.Has(path[:len(path)-1]) { // under its number, a project that we may not look up is not to be found
		return value.Equal(u.old.Outputs.At(path[:len(path)-1]), live.At(path[:len(path)-1]))
	}
	return !now.IsNull() || e.Old.IsNull() || u.isZero(path, e.Old) // else reads never did show the field
}

// inForce returns the inputs that hold after an update that did not go all the way.
func (u *update) inForce(live value.Object, ignored []edit) value.Object {
	inputs := u.drifted(u.old.Inputs, u.base, live)
	for _, e := range u.edits {
		path := wholeList(e.Path)
		if slices.ContainsFunc(ignored, func(other edit) bool { return path.Covers(other.Path) }) {
			continue
		}
		taken := slices.ContainsFunc(u.steps[:u.done], func(s step) bool {
			return slices.ContainsFunc(s.edits, func(other edit) bool { return slices.Equal(other.Path, e.Path) })
		})
		// A read may well hold a list without showing that a field has left one of its elements.
		shown := u.shows(e, live) && !(e.New.IsNull() && u.kept(e, live))
		if taken || e.route.way == noCall || shown {
			inputs = u.withEntry(inputs, path)
		}
	}
	return inputs
}

// withEntry gives inputs the new value at path, in place of any other spelling of it.
func (u *update) withEntry(inputs value.Object, path value.Path) value.Object {
	if parent := path[:len(path)-1]; len(parent) > 0 {
		inputs = inputs.With(parent, u.rekey(parent, inputs.At(parent), u.new.Inputs.At(parent)))
	}
	return inputs.With(path, u.new.Inputs.At(path)).Value().SecretLike(u.new.Inputs.Value()).Fields()
}

// ignored returns an error for each edit that the service accepted and did not make.
func (c comparer) ignored(edits []edit, inputs, live value.Object) error {
	var problems []error
	for _, e := range edits {
		change := hideSecretKeys(e.Change, nil, inputs)
		now := c.find(live, change.Path).SecretLike(change.New).SecretLike(change.Old)
		if e.New.IsNull() {
			problems = append(problems, c.keptError(e, change.Path, now))
			continue
		}
		problems = append(problems, &diag.Error{
			Field: change.Path.String(),
			Cause: fmt.Errorf("the service accepted %s, but the field is still %s", brief(change.New), brief(now)),
			Next: fmt.Sprintf("set it back or use IgnoreChanges; if it needs a method of its own or a replacement, "+
				"say so under types.%s in the project's quirk file %s.yaml", c.name, c.api.Name),
		})
	}
	return errors.Join(problems...)
}
