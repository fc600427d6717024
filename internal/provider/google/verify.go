package google

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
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
	if !u.readable(e.Path) || u.shows(e, live) || value.Equal(e.Old, e.New) {
		return false
	}
	path := wholeList(e.Path)
	before, now := u.find(u.old.Outputs, path), u.find(live, path)
	if !value.Equal(before, now) && !u.same(path, before, now) {
		return false
	}
	if e.New.IsNull() { // the service's default may be the very value that was removed
		assumed := u.rules.Field(e.Path).Assumed != "" && !u.isDefault(e.Path, now, false)
		return assumed || u.inEntry(e.Path) || u.fieldAt(e.Path).Type.Kind == schema.String && u.rules.Echoed.Cover(e.Path)
	}
	if u.rules.Projects.Has(path[:len(path)-1]) { // under its number, a project that we may not look up is not to be found
		return value.Equal(u.old.Outputs.At(path[:len(path)-1]), live.At(path[:len(path)-1]))
	}
	return !now.IsNull() || e.Old.IsNull() || u.isZero(path, e.Old) // else reads never did show the field
}

// inForce returns the inputs that hold after an update that did not go all the way.
func (u *update) inForce(live value.Object, ignored []edit) value.Object {
	inputs := u.drifted(u.old, live)
	for _, e := range u.edits {
		among := func(edits []edit) bool {
			return slices.ContainsFunc(edits, func(other edit) bool { return slices.Equal(other.Path, e.Path) })
		}
		taken := slices.ContainsFunc(u.steps[:u.done], func(s step) bool { return among(s.edits) }) && !among(ignored)
		if path := wholeList(e.Path); taken || e.route.way == noCall || u.shows(e, live) {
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
		problems = append(problems, &diag.Error{
			Field: change.Path.String(),
			Cause: fmt.Errorf("the service accepted %s, but the field is still %s", brief(change.New), brief(now)),
			Next: fmt.Sprintf("set it back or use IgnoreChanges; if it needs a method of its own or a replacement, "+
				"say so under types.%s in the project's quirk file %s.yaml", c.name, c.api.Name),
		})
	}
	return errors.Join(problems...)
}
