package plan

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/state"
)

// makeWay finds, for each step that makes an object, what must be deleted first:
// the holder of its name, and before that the holder's dependents that go anyway
// or cannot stay while it is away.
func (w *whole) makeWay() {
	boundUsers := map[string][]state.Key{}
	for _, r := range w.records {
		for _, need := range r.Object.Needs {
			if need.Bound && r.Exists() {
				boundUsers[need.Identity] = append(boundUsers[need.Identity], r.Key)
			}
		}
	}
	for _, step := range w.Steps {
		if !step.Makes() && !step.Import {
			continue
		}
		e := eviction{whole: w, step: step, boundUsers: boundUsers, visited: map[state.Key][]state.Key{}}
		if step.Action == Replace && step.DeleteBeforeReplace {
			e.visit(w.snapshot.Records[step.Key])
		}
		switch holder := w.holder(step.Object.Identity); {
		case holder == nil, holder.Key == step.Key && step.Vanished:
		case holder.Key != step.Key && !w.vacates(holder) || step.Import:
			if w.byIdentity[step.Object.Identity] == step {
				w.refuse(step, Refuse(NameTaken, "%s still belongs to %s", step.Object.ID, holder.URN.Label()),
					"apply the change to that resource first, or choose another name")
			}
		case w.retains(holder):
			w.refuse(step, Refuse(NameRetained, "the replacement needs the name of the old object, which RetainOnDelete keeps"),
				"give the replacement another name, or remove RetainOnDelete in a run of its own")
		default:
			e.visit(holder)
		}
	}
}

type eviction struct {
	*whole
	step       *Step
	boundUsers map[string][]state.Key
	// visited holds, for each record, the removals that end with it.
	visited map[state.Key][]state.Key
}

// visit adds the removal of r after those of its dependents. A record that is no
// object passes its dependents' removals through.
func (e *eviction) visit(r *state.Record) []state.Key {
	if last, seen := e.visited[r.Key]; seen {
		return last
	}
	e.visited[r.Key] = nil
	var after []state.Key
	for _, key := range slices.Concat(e.dependents()[r.Key], e.boundUsers[r.Object.Identity]) {
		if user := e.snapshot.Records[key]; !user.Exists() || e.mustGo(user, r) {
			after = append(after, e.visit(user)...)
		}
	}
	slices.Sort(after)
	after = slices.Compact(after)
	if r.Exists() {
		e.step.Evicts = append(e.step.Evicts, Removal{Key: r.Key, After: after})
		e.markEvicted(r)
		after = []state.Key{r.Key}
	}
	e.visited[r.Key] = after
	return after
}

func (e *eviction) markEvicted(r *state.Record) {
	e.evicted[r.Key] = true
	if user := e.pinned[r.Key]; user != "" {
		e.refuse(e.step, Refuse(LeftOut, "%s must be deleted first, and an unsettled step of %s may be using it", r.URN.Label(), user.Label()),
			"settle that step first, or leave this resource out with --exclude")
	}
	if owner := e.byKey[r.Key]; owner != nil {
		owner.DeleteFirst = owner.Action == Replace
	} else if e.Selection.excludes(e.snapshot, r) {
		e.refuse(e.step, Refuse(LeftOut, "%s must be deleted first, but is excluded", r.URN.Label()), "exclude both or neither")
	}
}

// mustGo reports whether user is deleted before used. If it has to be and the plan
// does not yet say so, it is forced.
func (e *eviction) mustGo(user, used *state.Record) bool {
	owner, identity := e.byKey[user.Key], used.Object.Identity
	bound := used.Exists() && boundTo(user.Object.Needs, identity)
	switch {
	case e.leaving(user), owner == e.step:
		return true
	case !bound:
		return false
	case owner.Skipped:
		cause := Refuse(LeftOut, "replacing it deletes %s first, which %s uses, and that is left out of this run",
			used.URN.Label(), user.URN.Label())
		e.refuse(e.step, cause, "include both in the run, or give the replacement another name")
		return false
	case owner.Action != Replace && !boundTo(owner.Object.Needs, identity) && e.order(owner, e.step):
		// The user is updated first, so it no longer refers to the old object when that is deleted.
		return false
	case !e.order(e.step, owner) && (e.step.Maybe || boundTo(owner.Object.Needs, identity)):
		e.refuse(e.step, Refuse(NoOrder, "it must be deleted before it is replaced, but it waits for %s, which uses it", user.URN.Label()),
			"give the replacement another name, or make the change in two runs")
		return false
	}
	if force, ok := e.hints.Forced[user.Key]; !ok || force.Maybe && !e.step.Maybe {
		e.hints.Forced[user.Key], e.hinted = Force{For: e.step.URN, Maybe: e.step.Maybe}, true
	}
	return true
}
