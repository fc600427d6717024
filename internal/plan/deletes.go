package plan

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// addDeletes plans the deletion of every record that no step starts from. A
// targeted deletion takes along its dependents that go anyway. A record stays while
// something that is left out of the run depends on it.
func (w *whole) addDeletes() {
	wanted, isPutOff := w.selectedRecords(), w.putOffFinder()
	// holds reports whether a record, with its present edges, outlasts the run.
	var holds func(state.Key) bool
	holds = func(key state.Key) bool {
		if verdict, known := w.held[key]; known {
			return verdict
		}
		r, step, held := w.snapshot.Records[key], w.byKey[key], w.pinned[key] != ""
		if step == nil || step.Action == Replace {
			for _, user := range w.dependents()[key] {
				held = holds(user) || held
			}
		}
		switch {
		case step == nil:
			held = held || !wanted[key] || isPutOff(r) || w.Selection.excludes(w.snapshot, r)
			w.Deletes = append(w.Deletes, deletion(r, held && !w.evicted[key], w.evicted[key]))
		case held && step.Action == Replace && !step.DeleteFirst:
			step.Warnings = append(step.Warnings, "the old object stays until a run covers all that depends on it")
		default:
			held = step.Skipped
		}
		w.held[key] = held
		return held
	}
	for _, r := range slices.Backward(w.records) {
		holds(r.Key)
	}
}

// putOffFinder returns a test of whether a further round decides on a record. That covers the siblings of
// a chart's release, which are its objects, and whatever may have been renamed to a resource that is put off.
func (w *whole) putOffFinder() func(*state.Record) bool {
	if len(w.hints.PutOff) == 0 {
		return func(*state.Record) bool { return false }
	}
	charts, newTypes, current := map[state.Key]bool{}, map[string]bool{}, w.snapshot.Current()
	for u := range w.hints.PutOff {
		newTypes[u.Type()] = newTypes[u.Type()] || current[u] == nil
	}
	isPutOff := func(r *state.Record) bool { return w.hints.PutOff[r.URN] || newTypes[r.URN.Type()] }
	for _, r := range w.records {
		if r.URN.Type() == goal.ChartRelease && w.byKey[r.Key] == nil && isPutOff(r) {
			charts[r.Parent] = true
		}
	}
	return func(r *state.Record) bool { return isPutOff(r) || charts[r.Parent] }
}

// selectedRecords returns those that the run may delete: the ones that it covers, and their dependents.
func (w *whole) selectedRecords() map[state.Key]bool {
	wanted := map[state.Key]bool{}
	var want func(state.Key)
	want = func(key state.Key) {
		if step := w.byKey[key]; wanted[key] || step != nil && step.Action != Replace {
			return
		}
		wanted[key] = true
		for _, user := range w.dependents()[key] {
			want(user)
		}
	}
	for _, r := range w.records {
		if w.byKey[r.Key] != nil || w.evicted[r.Key] || w.Selection.Covers(w.snapshot, r) {
			want(r.Key)
		}
	}
	return wanted
}

func deletion(r *state.Record, skipped, first bool) *Step {
	return &Step{
		Goal:   goal.Goal{URN: r.URN, Kind: r.Kind, RetainOnDelete: r.Retain},
		Action: Delete, Key: r.Key, Object: r.Object, Vanished: r.Gone, Skipped: skipped, DeleteFirst: first, KeepsOld: r.Retain,
	}
}

// pinnedRecords returns the records that open intents refer to, each with the resource of one such intent.
func pinnedRecords(snapshot *state.Snapshot) map[state.Key]urn.URN {
	pinned := map[state.Key]urn.URN{}
	for _, intent := range snapshot.OpenIntents() {
		subject := snapshot.Subject(intent)
		for _, key := range append(subject.Edges(), intent.Key, intent.Replaces) {
			pinned[key] = subject.URN
		}
	}
	return pinned
}

// Removals returns the order in which to remove the given records from state.
// One that a remaining record or an open intent depends on is left out.
func Removals(snapshot *state.Snapshot, going []state.Key) []Removal {
	dependents := snapshot.Dependents()
	pending := make(map[state.Key]bool, len(going))
	pinned := pinnedRecords(snapshot)
	for _, key := range going {
		pending[key] = pinned[key] == ""
	}
	var removals []Removal
	removed := make(map[state.Key]bool, len(going))
	var visit func(state.Key) bool
	visit = func(key state.Key) bool {
		if !pending[key] {
			return removed[key]
		}
		delete(pending, key)
		if !slices.ContainsFunc(dependents[key], func(user state.Key) bool { return !visit(user) }) {
			removed[key] = true
			removals = append(removals, Removal{Key: key, After: dependents[key]})
		}
		return removed[key]
	}
	for _, key := range going {
		visit(key)
	}
	return removals
}

// checkGuards refuses to lose a protected object, or one that the program still uses.
func (w *whole) checkGuards() {
	const lift = "remove the protect option from its declaration and run `purlin up` with no other change to it, " +
		"or run `purlin state unprotect`"
	lost := map[string]*Step{}
	for _, step := range w.All() {
		if step.Kind != goal.Managed || step.Skipped || step.Action != Delete && step.Action != Replace {
			continue
		}
		r := w.snapshot.Records[step.Key]
		if r.Gone {
			continue
		}
		if r.Protect || step.Protect {
			w.refuse(step, Refuse(Protected, "it is protected, and the plan would %s it", step.Action), lift)
		}
		if w.losesName(step, r) {
			lost[r.Object.Identity] = step
		}
	}
	w.checkNotUsed(lost)
}

// losesName reports whether, once a step has deleted or replaced a record's object, none has that identity.
func (w *whole) losesName(step *Step, r *state.Record) bool {
	switch successor := w.byIdentity[r.Object.Identity]; {
	case w.retains(r):
		return false
	case step.Maybe && step.nameIsUnknown(): // it may turn out to be the same
		return false
	case w.held[r.Key] && !w.evicted[r.Key]:
		return false
	default:
		return successor == nil || successor.Skipped
	}
}

// checkNotUsed refuses the steps that read or use one of the lost objects, given by identity.
func (w *whole) checkNotUsed(lost map[string]*Step) {
	for _, step := range w.Steps {
		if identity := step.Object.Identity; step.Kind == goal.External && identity != "" && lost[identity] != nil {
			w.refuse(step, Refuse(StillUsed, "the program reads this object, and the plan deletes it as %s", lost[identity].URN.Label()),
				"to stop managing it and keep it, run `purlin state rm` on that resource")
		}
		for _, need := range step.Object.Needs {
			if owner := lost[need.Identity]; owner != nil && need.Bound && !step.Absent() {
				id := w.snapshot.Records[owner.Key].Object.ID
				w.refuse(step, Refuse(StillUsed, "it uses %s, which the plan deletes as %s", id, owner.URN.Label()),
					"refer to that resource through its outputs, or stop using it; to stop managing it and keep it, run `purlin state rm` on it")
			}
		}
	}
}

// checkNotEmptied refuses a program that declares no cloud object, for a stack that has some.
// That is most often an early return or a missing setting.
func (w *whole) checkNotEmptied() {
	if w.Mode != Up || len(w.Selection.Targets) > 0 || len(w.hints.PutOff) > 0 {
		return
	}
	if slices.ContainsFunc(w.Steps, func(s *Step) bool { return s.Kind == goal.Managed }) {
		return
	}
	if slices.ContainsFunc(w.Deletes, (*Step).Notable) {
		w.problems = append(w.problems, &diag.Error{
			Cause: Refuse(Emptied, "the program declares no resource, so the plan would empty the stack"),
			Next:  "check the program for an early return, and the settings that it reads; to delete everything, run `purlin destroy`",
		})
	}
}

// suggestAliases points out a create that looks like a deleted resource under a new name.
func (w *whole) suggestAliases() {
	const mostCompared = 50 // for each create, so that the search stays linear
	deleted := map[string][]*Step{}
	for _, step := range w.Deletes {
		if step.Notable() && step.Object.AutoNamed && !w.snapshot.Records[step.Key].Doomed {
			deleted[step.URN.Type()] = append(deleted[step.URN.Type()], step)
		}
	}
	for _, step := range w.Steps {
		if !step.Makes() || step.Key != 0 || !step.Object.AutoNamed {
			continue
		}
		candidates := deleted[step.URN.Type()]
		i := slices.IndexFunc(candidates[:min(len(candidates), mostCompared)], func(old *Step) bool { return alike(old, step) })
		if i < 0 {
			continue
		}
		step.Warnings = append(step.Warnings, fmt.Sprintf(
			"this looks like %s, which the plan deletes; if it was renamed or moved, "+
				"give it the Aliases option with its old name and parent to keep the object", candidates[i].URN.Label()))
		candidates[i] = candidates[0]
		deleted[step.URN.Type()] = candidates[1:]
	}
}

// alike reports whether two objects differ in one known input at most, their name.
func alike(old, made *Step) bool {
	changes := value.Diff(old.Object.Inputs.Value(), made.Object.Inputs.Value())
	return len(slices.DeleteFunc(changes, func(c value.Change) bool { return c.New.IsUnknown() })) <= 1
}
