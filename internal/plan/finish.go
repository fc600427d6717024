package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// ErrReplan means that Finish added hints, and the steps must be planned anew.
var ErrReplan = errors.New("plan again")

// whole is a plan being looked at as a whole.
type whole struct {
	*Plan
	snapshot *state.Snapshot
	hints    *Hints

	byURN      map[urn.URN]*Step
	byKey      map[state.Key]*Step
	byIdentity map[string]*Step
	holder     func(identity string) *state.Record
	records    []*state.Record // by key
	// dependents is worked out only if something goes.
	dependents func() map[state.Key][]state.Key
	evicted    map[state.Key]bool
	held       map[state.Key]bool // the records that outlast the run as they are
	// pinned holds the records that an unsettled step rests on, with that step's resource.
	pinned map[state.Key]urn.URN

	// hinted is set once a hint has been added, so that the steps must be planned anew.
	hinted   bool
	problems []error
}

// Finish completes a plan whose Steps were each planned alone: it finds moves,
// orders replacements, adds deletions and checks the result. With any error but
// ErrReplan the plan is still fit to show.
func Finish(p *Plan, snapshot *state.Snapshot, hints *Hints) error {
	w := &whole{
		Plan: p, snapshot: snapshot, hints: hints, records: snapshot.Sorted(),
		dependents: sync.OnceValue(snapshot.Dependents), holder: Holders(snapshot),
		byURN: make(map[urn.URN]*Step, len(p.Steps)), byKey: make(map[state.Key]*Step, len(p.Steps)),
		byIdentity: make(map[string]*Step, len(p.Steps)),
		evicted:    map[state.Key]bool{}, held: map[state.Key]bool{}, pinned: pinnedRecords(snapshot),
	}
	maps.DeleteFunc(w.pinned, func(_ state.Key, user urn.URN) bool { return !p.Selection.Held[user] })
	stages := []func(){
		w.index, w.matchByIdentity, w.includeNeeded, w.linkNeeds, w.makeWay, w.addDeletes, w.checkGuards, w.checkNotEmptied, w.suggestAliases,
	}
	for _, stage := range stages {
		stage()
		if w.hinted {
			return ErrReplan
		}
	}
	return errors.Join(append(w.problems, p.Selection.Check(snapshot, p.Steps))...)
}

// Holders returns a search for the record of the existing object with an identity. It
// is safe for concurrent use, and costs nothing to a plan that makes no object.
func Holders(snapshot *state.Snapshot) func(identity string) *state.Record {
	index := sync.OnceValue(func() map[string]*state.Record {
		holders := make(map[string]*state.Record, len(snapshot.Records))
		for _, r := range snapshot.Records {
			if r.Exists() && r.Object.Identity != "" {
				holders[r.Object.Identity] = r
			}
		}
		return holders
	})
	return func(identity string) *state.Record { return index()[identity] }
}

func (w *whole) refuse(step *Step, cause error, next string) {
	w.problems = append(w.problems, &diag.Error{Resource: step.URN, Source: step.Source, Cause: cause, Next: next})
}

func (w *whole) index() {
	for _, step := range w.Steps {
		w.byURN[step.URN] = step
		if step.Key != 0 {
			w.byKey[step.Key] = step
			step.KeepsOld = step.Action == Replace && (step.RetainOnDelete || w.snapshot.Records[step.Key].Retain)
		}
		identity := step.Object.Identity
		if step.Kind != goal.Managed || identity == "" {
			continue
		}
		switch other := w.byIdentity[identity]; {
		case other == nil || other.Skipped:
			w.byIdentity[identity] = step
		case !step.Skipped:
			w.refuse(step, fmt.Errorf("it is the same object as %s: %s", other.URN.Label(), step.Object.ID),
				"give one of them another name, or declare the object once")
		}
	}
}

// retains reports whether a record's object stays in its cloud if the plan gives it up.
// The option holds from the run that adds it, even if that run replaces the object.
func (w *whole) retains(r *state.Record) bool {
	step := w.byKey[r.Key]
	return r.Retain || step != nil && step.KeepsOld
}

// leaving reports whether the plan gives up a record's object for certain.
func (w *whole) leaving(r *state.Record) bool {
	step := w.byKey[r.Key]
	return step == nil || step.Makes() && !step.Maybe
}

// vacates reports whether a record's name is free for another resource to claim. One
// whose new name is unknown cannot keep the old, if the program is sound.
func (w *whole) vacates(r *state.Record) bool {
	if w.leaving(r) {
		return true
	}
	step := w.byKey[r.Key]
	return step.Makes() && step.nameIsUnknown()
}

// matchByIdentity turns the creation of an object that the plan also gives up
// into a move of its record.
func (w *whole) matchByIdentity() {
	taken := map[state.Key]bool{}
	for _, key := range w.hints.Matched {
		taken[key] = true
	}
	for _, step := range w.Steps {
		_, matched := w.hints.Matched[step.URN]
		leftOut := step.Absent() && step.Kind == goal.Managed
		if seeks := step.Makes() || step.Import || leftOut; !seeks || matched {
			continue
		}
		if holder := w.holder(step.Object.Identity); holder != nil && holder.Key != step.Key && !taken[holder.Key] && w.vacates(holder) {
			w.hints.Matched[step.URN], taken[holder.Key], w.hinted = holder.Key, true, true
			clear(w.hints.Forced) // they were worked out for a replacement that may now be none
		}
	}
}

// includeNeeded adds to a targeted run what its steps need and do not have.
func (w *whole) includeNeeded() {
	var include func(*Step)
	include = func(step *Step) {
		needed := make([]*Step, 0, len(step.Missing))
		for identity := range step.Missing {
			needed = append(needed, w.byIdentity[identity])
		}
		for _, u := range step.Waits() {
			needed = append(needed, w.byURN[u])
		}
		for _, other := range needed {
			if other != nil && other.Absent() && !other.Excluded && !w.hints.Included[other.URN] {
				w.hints.Included[other.URN], w.hinted = true, true
				include(other)
			}
		}
	}
	for _, step := range w.Steps {
		if w.Selection.Narrows() && !step.Skipped {
			include(step)
		}
	}
}

// linkNeeds orders each step after the declared objects that it refers to.
func (w *whole) linkNeeds() {
	leadsToCycle := w.cycleFinder()
	for _, step := range w.Steps {
		if step.Skipped {
			continue
		}
		for _, other := range w.needed(step) {
			if !leadsToCycle(step) || !w.reaches(other, step, map[*Step]bool{}) {
				step.Implied = append(step.Implied, other.URN)
			}
		}
		for _, identity := range slices.Sorted(maps.Keys(step.Missing)) {
			if maker := w.byIdentity[identity]; maker == nil || !maker.Makes() || !w.reaches(step, maker, map[*Step]bool{}) {
				w.problems = append(w.problems, diag.About(step.URN, step.Source, step.Missing[identity]))
			}
		}
	}
}

// needed returns the steps of the objects that a step refers to and does not yet wait for.
func (w *whole) needed(step *Step) (others []*Step) {
	if step.Skipped || len(step.Object.Needs) == 0 {
		return nil
	}
	linked := map[urn.URN]bool{}
	for _, u := range slices.Concat(step.Waits(), step.Implied) {
		linked[u] = true
	}
	for _, need := range step.Object.Needs {
		if other := w.byIdentity[need.Identity]; other != nil && !other.Absent() && !linked[other.URN] {
			others, linked[other.URN] = append(others, other), true
		}
	}
	return others
}

// cycleFinder returns a test of whether a step would lead to a cycle if every need were
// linked. It looks at each step once, and spares all others a search for each need.
func (w *whole) cycleFinder() (leadsToCycle func(*Step) bool) {
	verdicts := map[*Step]bool{}
	leadsToCycle = func(step *Step) bool {
		if verdict, seen := verdicts[step]; seen {
			return verdict
		}
		verdicts[step] = true // for a path that comes back here
		verdict := slices.ContainsFunc(w.needed(step), leadsToCycle) ||
			slices.ContainsFunc(step.predecessors(), func(u urn.URN) bool { return leadsToCycle(w.byURN[u]) })
		verdicts[step] = verdict
		return verdict
	}
	return leadsToCycle
}

// reaches reports whether from is to, or waits for it however indirectly.
func (w *whole) reaches(from, to *Step, seen map[*Step]bool) bool {
	if from == to {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	waits := from.predecessors()
	return slices.Contains(waits, to.URN) || slices.ContainsFunc(waits, func(u urn.URN) bool { return w.reaches(w.byURN[u], to, seen) })
}

// order makes then wait for first, unless first already waits for then.
func (w *whole) order(first, then *Step) bool {
	if w.reaches(first, then, map[*Step]bool{}) {
		return false
	}
	if !slices.Contains(then.After, first.URN) {
		then.After = append(then.After, first.URN)
	}
	return true
}

func boundTo(needs []provider.Need, identity string) bool {
	return slices.Contains(needs, provider.Need{Identity: identity, Bound: true})
}
