package provider

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// PlanRequest asks about a create (no Old), an update (both) or a delete (no New).
// A replacement is three requests: the update that turns out to need one, a create and a delete.
type PlanRequest struct {
	URN urn.URN
	// Old is the result of Read, and New that of Check.
	Old, New *Object
	Effort   Effort

	// ReplaceOn and Replacing are the engine's own reasons to replace an object: the paths of
	// the ReplaceOnChanges option, and another resource's replacement. InPlace weighs them.
	ReplaceOn []value.Path
	Replacing bool

	// Vacating is set on a create when an object in state holds New's identity, and
	// will be gone by then.
	Vacating bool

	// Vanished is set on a delete when the object is gone already. Old is then as state has it.
	Vanished bool
	// Managed reports, for a delete, whether the stack manages the object with an identity.
	// Such an object is judged by itself, and does not count against what holds it.
	Managed func(identity string) bool
}

// Effort says how many requests a Plan may spend on validating and predicting.
// Changes must be the same whatever the effort.
type Effort int

const (
	// Thorough is for a plan that someone will review.
	Thorough Effort = iota
	// Quick is for a plan whose apply follows unasked. A check that costs a request for
	// each object can be left to the apply.
	Quick
	// ChangesOnly allows no request but those that Changes need. The apply asks this way, just
	// before each write and with every input known.
	ChangesOnly
)

// InPlace reports whether the engine will update the object, given the changes that Plan has
// found. Otherwise it leaves the object alone or replaces it, and there is no update to validate or predict.
func (r PlanRequest) InPlace(changes []Change) bool {
	replaces := func(c Change) bool { return c.Replace || slices.ContainsFunc(r.ReplaceOn, c.Touches) }
	if r.Replacing || slices.ContainsFunc(changes, replaces) {
		return false
	}
	return len(changes) > 0 || r.Old.Problem != ""
}

// Plan is a provider's account of one mutation.
type Plan struct {
	// Changes lists an update's changed inputs. Values that mean the same to the service are no change.
	Changes []Change
	// Clash says why a replacement could not exist beside the old object, if that is
	// certain and the reason is not its name. The old one is then deleted first.
	Clash string

	// Outputs holds only what is certain: the engine fails a step whose result differs.
	// An absent top-level output is unknown, and a null one is certain to be absent.
	Outputs value.Object
	// Inexact is set by a plugin that is known to depart from its own predictions. The result is then not held against Outputs.
	Inexact bool
	// NewID is set on an update that may change the object's ID.
	NewID bool
	// Private is the provider's own note to the mutation. It must hold no unknown.
	Private value.Object
	// Restated, if set, becomes the Private of an object that turns out to need no update.
	Restated value.Object
	// Missing holds, by identity, the needs that do not exist, each with the error
	// to report unless the same plan makes it.
	Missing map[string]error
	// Warnings are shown with the step.
	Warnings []string

	// Destroys names the stored data that the mutation destroys, to follow "it destroys": OwnData,
	// or "2 objects that this stack does not manage: …". The step then needs consent.
	// A provider that cannot tell what a delete destroys must say OwnData.
	Destroys string
	// Hosts names, for a delete, the package whose objects live inside this one when their
	// provider is set up from its outputs: "kubernetes", for a cluster.
	Hosts string
}

// OwnData is what the deletion of an object that holds data destroys.
const OwnData = "the data that it holds"

// Planned is the part of a Plan that an intent keeps.
type Planned struct {
	// Outputs are the top-level ones that were predicted in full.
	Outputs value.Object `json:"outputs,omitempty"`
	Private value.Object `json:"private,omitempty"`
}

// Planned returns what the mutation is told of p.
func (p Plan) Planned() Planned {
	planned := Planned{Private: p.Private}
	for name, output := range p.Outputs {
		if output.IsNull() || output.HasUnknown() {
			continue
		}
		if planned.Outputs == nil {
			planned.Outputs = value.Object{}
		}
		planned.Outputs[name] = output
	}
	return planned
}

// Change is one changed input.
type Change struct {
	value.Change
	// Replace is set when the object must be made anew, or must if an unknown New
	// turns out to differ.
	Replace bool
	// Regardless is set with Replace when the object is made anew whatever an unknown New turns out to be.
	Regardless bool
	// Note adds to the line in the plan, such as who changed the field.
	Note string
}

// Touches reports whether the change alters, or may alter, what pattern matches.
func (c Change) Touches(pattern value.Path) bool {
	if !c.Path.Covers(pattern) {
		return pattern.Covers(c.Path)
	}
	inner := pattern[len(c.Path):]
	for depth := range len(inner) + 1 {
		for _, p := range append(c.Old.Expand(inner[:depth]), c.New.Expand(inner[:depth])...) {
			if c.New.At(p).IsUnknown() {
				return true
			}
			if depth == len(inner) && !value.Equal(c.Old.At(p), c.New.At(p)) {
				return true
			}
		}
	}
	return false
}

// NotInPlaceError is Plan's refusal of an update that the service offers no way to make.
// It is the only error that the ReplaceOnChanges option turns into a replacement.
// The Plan that comes with it still counts for its Clash and Warnings.
type NotInPlaceError struct{ Err error }

// NotInPlace returns a NotInPlaceError, or nil if err is nil.
func NotInPlace(err error) error {
	if err == nil {
		return nil
	}
	return &NotInPlaceError{err}
}

func (e *NotInPlaceError) Error() string { return e.Err.Error() }

// Unwrap returns a list, so that diag.Split sees the problems inside.
func (e *NotInPlaceError) Unwrap() []error { return []error{e.Err} }

// IsNotInPlace reports whether err holds such refusals and nothing else.
func IsNotInPlace(err error) bool {
	switch e := err.(type) { //nolint:errorlint // errors.As would accept a refusal that is joined with a crash
	case *NotInPlaceError:
		return true
	case interface{ Unwrap() error }:
		return IsNotInPlace(e.Unwrap())
	case interface{ Unwrap() []error }:
		return !slices.ContainsFunc(e.Unwrap(), func(inner error) bool { return !IsNotInPlace(inner) })
	}
	return false
}
