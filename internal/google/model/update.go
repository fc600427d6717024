package model

import (
	"cmp"
	"errors"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Update takes an object from old to new inputs, in steps. It is told what each call and read
// showed, and says what state then keeps.
type Update struct {
	kind     *Kind
	compare  Comparer
	Old, New provider.Object
	Creating bool // these are the second calls of a create
	edits    []Edit
	Steps    []Step
	Done     int            // how many of the steps have succeeded
	Traces   []trace        // by step
	base     Baseline       // as it was before
	Reads    []value.Object // of the object at rest, in order
	scrub    func(string) string
}

// NewUpdate plans the calls that make edits, and that repair what an earlier failure left. Scrub hides secrets in a problem.
func NewUpdate(c Comparer, old, next provider.Object, edits []Edit, scrub func(string) string) *Update {
	u := &Update{kind: c.kind, compare: c, Old: old, New: next, scrub: scrub, base: c.Observer().baselineOf(old)}
	u.edits = c.Differ().repairs(old, edits, next.Inputs)
	u.Steps = c.Differ().steps(u.edits, old.Inputs, next.Inputs)
	u.Traces = make([]trace, len(u.Steps))
	return u
}

// Refusal returns the error of the first edit that cannot be made in place, if any.
func (u *Update) Refusal() error {
	for _, e := range u.edits {
		if e.Route.way == noWay || e.Route.way == byReplacing {
			return u.kind.refuse(hideSecretKeys(e.Change, u.Old.Inputs, u.New.Inputs))
		}
	}
	return nil
}

// UncalledResult returns what state keeps after an update that needs no call.
func (u *Update) UncalledResult() provider.Object {
	return u.result(u.New.Inputs, u.kind.Shape.withoutArguments(u.Old.Outputs), u.base)
}

// Outcome returns what state keeps after the last read of an update, and all that went wrong.
// Doubted are the inputs of a call that failed, and that may be half made.
func (u *Update) Outcome(live value.Object, ignored []Edit, failure error, doubted []value.Path) (*provider.Object, error) {
	if problem := u.kind.ProblemIn(live); problem != nil {
		failure, doubted = cmp.Or(failure, problem), append(doubted, Step{Edits: u.edits}.Paths()...)
	}
	failure = errors.Join(failure, u.compare.Differ().Ignored(ignored, u.New.Inputs, live))
	inputs := u.New.Inputs
	if failure != nil || u.Done < len(u.Steps) {
		inputs = u.inForce(live, ignored)
	}
	object := u.result(inputs, live, u.learned(live, ignored))
	switch {
	case failure != nil:
		u.noteKept(&object, ignored)
		if !u.Creating || IsOperationFailure(failure) {
			u.MarkFailed(&object, failure, doubted)
		}
	case u.Done < len(u.Steps) && u.Old.Problem != "": // the repair is not through
		u.MarkFailed(&object, errors.New(u.Old.Problem), nil)
	}
	return &object, failure
}

// UnreadResult returns what state keeps of an object that was written to, and that the service refuses to show.
func (u *Update) UnreadResult(failure error, doubted []value.Path) *provider.Object {
	object := u.result(u.Old.Inputs, u.kind.Shape.withoutArguments(u.Old.Outputs), u.base)
	for _, s := range u.Steps[:u.Done] {
		for _, path := range s.Paths() {
			object.Inputs, doubted = u.withEntry(object.Inputs, path), append(doubted, path)
		}
	}
	object.Inputs = withAppended(object.Inputs, u.New.Inputs, u.Steps[:u.Done])
	u.MarkFailed(&object, failure, doubted)
	return &object
}

// result returns the object without a problem.
func (u *Update) result(inputs, live value.Object, base Baseline) provider.Object {
	before := u.Old
	before.AutoNamed, before.Private = u.New.AutoNamed, u.Old.Private.With(value.Keys(privateExplicit), u.New.Private[privateExplicit])
	object := u.kind.ObjectFrom(u.compare.At, before, inputs, live)
	delete(object.Private, privateUnfinished)
	delete(object.Private, privateKept)
	u.noteWritten(&object)
	base.StoreIn(&object)
	return object
}

// MethodOf returns the method that a step calls.
func (u *Update) MethodOf(s Step) *schema.Method {
	switch {
	case s.Setter != nil:
		return u.kind.Routes.Sibling(u.kind.Routes.methodFor(s.Setter, u.New.Inputs.At(s.Setter.Sets[0].Path)))
	case s.Part != nil:
		return s.Part.method()
	case s.Element != nil:
		return u.kind.Routes.Sibling(s.Element.list.Add) // a list's methods have one style of operation
	}
	return u.kind.Routes.Updater().Method
}
