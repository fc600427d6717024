package plan

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// Facts are all that the step for an existing object rests on.
type Facts struct {
	// Record is nil for an import.
	Record *state.Record
	// Live is the result of the provider's Read, and Wanted that of its Check.
	Live, Wanted provider.Object
	// Plan and Err are its answer about the update from one to the other.
	Plan provider.Plan
	Err  error

	ReplaceOn []value.Path
	// Force is set when the whole plan calls for a replacement.
	Force *Force
}

// Revise returns the step that takes a live object to its goal. For a replacement the
// caller must still put the successor in Object, since that starts afresh.
func Revise(step Step, facts Facts) (Step, error) {
	if facts.Err != nil && !provider.IsNotInPlace(facts.Err) {
		return step, facts.Err
	}
	step.Object, step.Changes, step.Warnings = facts.Wanted, facts.changes(), slices.Clone(facts.Plan.Warnings)
	step.Action, step.Maybe = Decide(step.Changes)
	certainlyReplaced := step.Action == Replace && !step.Maybe
	if facts.Force != nil && !certainlyReplaced {
		step.Action, step.Maybe, step.MakesWayFor = Replace, facts.Force.Maybe, facts.Force.For
	}
	switch {
	case step.Action == Replace: // a change that cannot be made in place is no obstacle to that
		if facts.Plan.Clash != "" && !step.DeleteBeforeReplace {
			step.DeleteBeforeReplace = true
			step.Warnings = append(step.Warnings, "the old one is deleted first: "+facts.Plan.Clash)
		}
	case facts.Err != nil:
		return step, facts.Err
	case facts.Live.Problem != "":
		step.Action, step.Repairs = Update, facts.Live.Problem
	case step.Action == Same:
		step.Object = unchanged(facts.Live, facts.Wanted)
		if facts.Plan.Restated != nil {
			step.Object.Private = facts.Plan.Restated
		}
	}
	if step.Action == Update && facts.Plan.Destroys != "" {
		step.DataLoss = "the update destroys " + facts.Plan.Destroys
	}
	return step, nil
}

// changes returns the provider's changes, or after a refusal every difference, with secrets and drift marked.
func (f Facts) changes() []Change {
	changes := slices.Clone(f.Plan.Changes)
	if f.Err != nil {
		changes = RawChanges(f.Live.Inputs, f.Wanted.Inputs)
	}
	if len(changes) == 0 {
		return nil
	}
	for i, change := range changes {
		changes[i].Old = change.Old.SecretLike(f.Live.Inputs.At(change.Path)).SecretLike(change.New)
		changes[i].New = change.New.SecretLike(f.Wanted.Inputs.At(change.Path)).SecretLike(change.Old)
	}
	var drift []value.Change
	if f.Record != nil {
		drift = value.Diff(f.Record.Object.Inputs.Value(), f.Live.Inputs.Value())
	}
	return Annotate(changes, f.ReplaceOn, drift)
}

// unchanged returns what to store of an object that needs no call: what Read
// knows of the cloud, with what Check knows of the program.
func unchanged(live, wanted provider.Object) provider.Object {
	live.Inputs, live.Needs, live.AutoNamed = wanted.Inputs, wanted.Needs, wanted.AutoNamed
	if wanted.ID == provider.SecretID { // the program has made a secret of what the id holds
		live.ID, live.Outputs = wanted.ID, live.Outputs.With(value.Keys("id"), live.Outputs["id"].Secret())
	}
	if len(wanted.Private) > 0 {
		live.Private = live.Private.Clone()
		maps.Copy(live.Private, wanted.Private)
	}
	return live
}

// SuccessorChanges returns a replacement's changes, with those that come from starting afresh.
// An update would have had the inputs kept: the automatic name, ignored fields, earlier defaults.
func SuccessorChanges(step *Step, kept value.Object) []Change {
	if step.Maybe {
		return step.Changes
	}
	changes := slices.Clone(step.Changes)
	for _, change := range RawChanges(kept, step.Object.Inputs) {
		shown := slices.ContainsFunc(changes, func(other Change) bool { return other.Path.Overlaps(change.Path) })
		if !shown && !change.Old.HasUnknown() {
			changes = append(changes, Change{Change: change})
		}
	}
	return changes
}

// IdentityChanges returns the changes of a resource whose new provider or type makes it another object.
func IdentityChanges(live, next provider.Object) []Change {
	identity := value.Change{Path: value.Keys("(identity)"), Old: value.String(live.Identity), New: value.String(next.Identity)}
	changes := []provider.Change{{Change: identity, Replace: true, Note: "its provider or type has changed"}}
	return Annotate(append(changes, RawChanges(live.Inputs, next.Inputs)...), nil, nil)
}

// CheckImport refuses an import that would be replaced at once.
func CheckImport(step *Step) error {
	i := slices.IndexFunc(step.Changes, func(c Change) bool { return c.Replace })
	if i < 0 {
		return nil
	}
	change := step.Changes[i]
	return &diag.Error{
		Field: change.Path.String(),
		Cause: Refuse(ImportDiffers, "the object to import has %s and the program says %s, which would replace it", change.Old, change.New),
		Next:  "make the program match the object",
	}
}

// RawChanges lists every difference between two sets of inputs, whatever it means to the service.
func RawChanges(before, after value.Object) []provider.Change {
	var changes []provider.Change
	for _, change := range value.Diff(before.Value(), after.Value()) {
		changes = append(changes, provider.Change{Change: change})
	}
	return changes
}
