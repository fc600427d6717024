package engine

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// settle closes the intent with the object that exists now, or nil. Complete says
// that the mutation did all that it was to.
func (m *mutation) settle(object *provider.Object, complete bool) *provider.Object {
	if object != nil {
		models := []value.Object{m.subject.Object.Inputs}
		if m.old != nil && !complete {
			models = append(models, m.old.Inputs)
		}
		object = conceal(m.mutator.scrubber, *object, models...)
		if m.through != nil { // or else it comes from a lookup, stamped already
			*object = m.through.stamped(m.subject.URN, *object)
		}
		if m.intent.Op == state.Create || complete {
			object.Needs, object.AutoNamed = m.subject.Object.Needs, m.subject.Object.AutoNamed
		}
	}
	m.mutator.journal.append(func(now *state.Snapshot) state.Entry {
		entry := m.result(now, object, complete)
		entry.Close = []state.Key{m.intent.Key}
		if len(entry.Put)+len(entry.Remove) > 0 {
			entry.Notes = []state.Note{m.note(complete)}
		}
		return entry
	})
	return object
}

// result returns what the mutation's outcome does to the records.
func (m *mutation) result(now *state.Snapshot, object *provider.Object, complete bool) (entry state.Entry) {
	intent := m.intent
	careful := !complete || m.outOfOrder
	switch {
	case object == nil && intent.Op == state.Create:
	case object == nil && intent.Op == state.Update:
		// The record stays, so that the next plan looks for itself, and asks before it gives any data up.
	case object == nil && intent.Op == state.Delete && !intent.MakesWay:
		entry.Remove = []state.Key{intent.Key}
	case object == nil:
		entry.Put = []*state.Record{gone(now.Records[intent.Key])}
	case intent.Op == state.Create:
		made := withObject(intent.Goal, object)
		if m.recovering {
			m.followRenames(now, made)
		}
		entry.Put = link(now, made, careful)
		entry.Put = append(entry.Put, m.superseded(now, entry.Put, object)...)
	case complete:
		entry.Put = link(now, withObject(intent.Goal, object), careful)
	default:
		// The object is somewhere between old and new, so it keeps the edges of both.
		next := withObject(now.Records[intent.Key], object)
		if intent.Goal != nil {
			next.Dependencies = slices.Compact(slices.Sorted(slices.Values(slices.Concat(next.Dependencies, intent.Goal.Dependencies))))
		}
		if intent.Op == state.Update && m.failure != nil {
			// The new values may be stored and yet not in force, so no comparison can clear this.
			why, _, _ := strings.Cut(m.mutator.scrubber.ScrubError(m.failure).Error(), "\n")
			next.FailedUpdate = "the last update failed: " + why
		}
		entry.Put = link(now, next, true)
	}
	return entry
}

// followRenames keeps URNs unique, since runs may have renamed records while the create was held
// back. A replacement takes the place that the old record has now. A first create whose URN
// has been taken is doomed.
func (m *mutation) followRenames(now *state.Snapshot, made *state.Record) {
	if old := now.Records[m.intent.Replaces]; old != nil {
		made.URN, made.Doomed = old.URN, old.Doomed
	} else if m.mutator.urnsAtStart()[made.URN] != nil {
		made.Doomed = true
	}
}

// superseded returns the records that a new object changes: the one that it replaces
// is doomed, and one that had its identity must have been deleted behind our back.
func (m *mutation) superseded(now *state.Snapshot, linked []*state.Record, object *provider.Object) []*state.Record {
	var changed []*state.Record
	latest := func(key state.Key) state.Record {
		r := now.Records[key]
		for _, put := range slices.Concat(linked, changed) {
			if put.Key == key {
				r = put
			}
		}
		return *r
	}
	if key := m.intent.Replaces; key != 0 && key != m.intent.Key {
		old := latest(key)
		old.Doomed = true
		changed = append(changed, &old)
	}
	if holder := m.mutator.journal.holderOf(object.Identity); holder != nil && holder.Key != m.intent.Key {
		stale := latest(holder.Key)
		changed = append(changed, gone(&stale))
	}
	return changed
}

func (m *mutation) note(complete bool) state.Note {
	note := state.Note{URN: m.subject.URN, Action: string(m.intent.Op)}
	switch {
	case m.recovering:
		note.Action += " (recovered)"
	case !complete:
		note.Action += " (in part)"
	case m.replacing && m.intent.Op == state.Create:
		note.Action = string(plan.Replace)
	case m.replacing:
		note.Action += " (replaced)"
	}
	for _, change := range m.changes {
		note.Fields = append(note.Fields, change.Path.String())
	}
	return note
}
