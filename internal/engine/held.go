package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// heldBack holds the resources that a run cannot manage, for an unsettled intent or a missing key.
// They and their dependents are left out as if by --exclude, and the run fails once the rest is done.
type heldBack struct {
	// selection is the user's, with the held resources added.
	selection plan.Selection
	base      *baseline
	// reasons says why, for each resource that the run was asked to cover and cannot.
	reasons failures
}

func (h *heldBack) has(u urn.URN) bool { return h.selection.Held[u] }

// prepare allows for resources to be held back while the plan is made.
func (h *heldBack) prepare() {
	if h.selection.Held == nil {
		h.selection.Held = map[urn.URN]bool{}
	}
}

// hold leaves a resource out. A nil reason is for one that the user has left out anyway.
func (h *heldBack) hold(u urn.URN, source string, reason error) {
	h.prepare()
	if !h.selection.Held[u] && reason != nil {
		h.reasons.add(u, source, reason)
	}
	h.selection.Held[u] = true
}

// holdRecord is hold for a record, or for the goal of an intent.
func (h *heldBack) holdRecord(r *state.Record, reason error) {
	asked := h.selection
	asked.Held = nil
	if !asked.Covers(h.base.Snapshot, r) {
		reason = nil
	}
	h.hold(r.URN, "", reason)
}

// holdExcludedIntents leaves open the intents of what --exclude names, since settling one may write to its cloud.
func (h *heldBack) holdExcludedIntents() {
	excluding := plan.Selection{Excludes: h.selection.Excludes}.Indexed()
	for _, intent := range h.base.OpenIntents() {
		if subject := h.base.Subject(intent); !excluding.Covers(h.base.Snapshot, subject) {
			h.hold(subject.URN, "", nil)
		}
	}
}

// holdSecrets leaves out whatever has a secret in state, for a run without the key.
func (h *heldBack) holdSecrets(reason func() *diag.Error) {
	h.prepare()
	for _, r := range h.base.Sorted() {
		through := h.base.Records[r.Provider]
		if r.HasSecret() || through != nil && through.HasSecret() {
			h.holdRecord(r, reason())
		}
	}
	for _, intent := range h.base.OpenIntents() {
		if subject := h.base.Subject(intent); subject.HasSecret() || intent.HasSecret() {
			h.holdRecord(subject, reason())
		}
	}
}

// holdStep leaves out a step that the run was to cover.
func (h *heldBack) holdStep(step *plan.Step, reason error) {
	step.Skipped, step.Excluded = true, true
	h.hold(step.URN, step.Source, reason)
}

// holdSecretOutputs reports the exports that a run without the key cannot compare or store.
func (h *heldBack) holdSecretOutputs(exports value.Object, keys *keys) {
	if len(h.selection.Targets)+len(h.selection.Excludes) > 0 || h.reasons.happened() {
		return
	}
	for _, name := range exports.Keys() {
		if keys.cannotStore(value.Object{name: exports[name]}) {
			reason := keys.needed()
			reason.Field = "output " + name
			h.reasons.add("", "", reason)
		}
	}
}

// warnings tell whoever approves the plan that it is not all.
func (h *heldBack) warnings() []string {
	if !h.reasons.happened() || len(h.selection.Held) == 0 {
		return nil
	}
	held := listLabels(slices.Sorted(maps.Keys(h.selection.Held)))
	return []string{"this run cannot manage " + held + ", and leaves out what depends on that; it says why when it ends"}
}

// addReasons adds to a run's error why resources were held back.
func (h *heldBack) addReasons(err error) error { return errors.Join(err, h.reasons.join()) }
