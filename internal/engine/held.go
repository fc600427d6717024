package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// A resource that a run cannot manage, for an unsettled intent or a missing key, does not stop
// the others. It is held back: it and its dependents are left out as if by --exclude, and the
// run fails once the rest is done.

// mayHold prepares for resources to be held back while the plan is made.
func (s *session) mayHold() {
	if s.req.Selection.Held == nil {
		s.req.Selection.Held = map[urn.URN]bool{}
	}
}

// hold leaves a resource out. A nil reason is for one that the user has left out anyway.
func (s *session) hold(u urn.URN, source string, reason error) {
	s.mayHold()
	if !s.req.Selection.Held[u] && reason != nil {
		s.heldBack.add(u, source, reason)
	}
	s.req.Selection.Held[u] = true
}

// holdRecord is hold for a record, or for the goal of an intent.
func (s *session) holdRecord(r *state.Record, reason error) {
	asked := plan.Selection{Targets: s.req.Selection.Targets, Excludes: s.req.Selection.Excludes}
	if !asked.Covers(s.base, r) {
		reason = nil
	}
	s.hold(r.URN, "", reason)
}

// holdExcludedIntents leaves open the intents of what --exclude names, since settling one may write to its cloud.
func (s *session) holdExcludedIntents() {
	excluding := plan.Selection{Excludes: s.req.Selection.Excludes}
	for _, intent := range s.base.OpenIntents() {
		if subject := s.base.Subject(intent); !excluding.Covers(s.base, subject) {
			s.hold(subject.URN, "", nil)
		}
	}
}

// holdStep leaves out a step that the run was to cover. The caller holds stepsMu.
func (pl *planning) holdStep(step *plan.Step, reason error) {
	step.Skipped, step.Excluded = true, true
	pl.hold(step.URN, step.Source, reason)
}

// reasonToHold says why a step that has just been planned cannot be run, if it cannot.
func (pl *planning) reasonToHold(step *plan.Step, result goal.Result) error {
	if pl.cannotStore(step.Object.Inputs, step.Object.Outputs, step.Object.Private, result.Outputs) {
		return pl.needsKey()
	}
	if len(pl.unsettled) == 0 {
		return nil
	}
	identities := []string{step.Object.Identity}
	for _, need := range step.Object.Needs {
		identities = append(identities, need.Identity)
	}
	for _, identity := range identities {
		if maker := pl.unsettled[identity]; maker != "" {
			return &diag.Error{
				Cause: plan.Refuse(plan.HeldBack, "it names the object that an unsettled create of %s may have made, so it was left out", maker.Label()),
				Next:  "settle that create first",
			}
		}
	}
	return nil
}

// holdUnseen keeps what a program may have declared in a callback, had it known the secrets.
func (pl *planning) holdUnseen() {
	if pl.stream == nil || pl.noKey.Load() == nil {
		return
	}
	for _, r := range pl.base.Sorted() {
		if pl.steps[r.URN] == nil {
			pl.holdRecord(r, pl.needsKey())
		}
	}
}

// holdSecretOutputs reports the exports that a run without the key cannot compare or store.
func (pl *planning) holdSecretOutputs() {
	asked := pl.req.Selection
	if len(asked.Targets)+len(asked.Excludes) > 0 || pl.heldBack.happened() {
		return
	}
	for _, name := range pl.exports.Keys() {
		if pl.cannotStore(value.Object{name: pl.exports[name]}) {
			reason := pl.needsKey()
			reason.Field = "output " + name
			pl.heldBack.add("", "", reason)
		}
	}
}

// warnOfHeld tells whoever approves the plan that it is not all.
func (s *session) warnOfHeld() {
	if s.heldBack.happened() && len(s.req.Selection.Held) > 0 {
		held := slices.Sorted(maps.Keys(s.req.Selection.Held))
		s.warn([]string{"this run cannot manage " + listLabels(held) + ", and leaves out what depends on that; it says why when it ends"})
	}
}

// withHeld adds to a run's error why resources were held back.
func (s *session) withHeld(err error) error { return errors.Join(err, s.heldBack.join()) }
