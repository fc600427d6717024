package engine

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// newStep starts the step for a goal and its record, if it has one.
func newStep(g goal.Goal, old *state.Record) *plan.Step {
	step := &plan.Step{Goal: g, Action: plan.Create}
	if old != nil {
		step.Action, step.Key, step.Vanished = plan.Same, old.Key, old.Gone
		if old.URN != g.URN {
			step.MovedFrom = old.URN
		}
	}
	return step
}

// recordFor returns the record that a step leaves, given the keys of the others.
func (s *session) recordFor(step *plan.Step, key state.Key, keyOf func(urn.URN) state.Key) *state.Record {
	r := &state.Record{Key: key, URN: step.URN, Kind: step.Kind, Parent: keyOf(step.Parent), Provider: keyOf(step.Provider)}
	for _, u := range slices.Concat(step.Dependencies, step.Implied) {
		if dependency := keyOf(u); dependency != 0 {
			r.Dependencies = append(r.Dependencies, dependency)
		}
	}
	slices.Sort(r.Dependencies)
	r.Dependencies = slices.Compact(r.Dependencies)
	switch step.Kind {
	case goal.Managed:
		r.Object, r.Protect, r.Retain, r.Timeout = step.Object, step.Protect, step.RetainOnDelete, step.Timeout
		r.SecretOutputs, r.Disposable = step.SecretOutputs, step.Disposable
	case goal.Provider:
		r.Object.Inputs, r.Withheld = s.storable(step.Goal)
	}
	return r
}

// differs reports whether next is worth writing over old. Outputs alone are not:
// they change all the time, and every plan reads them afresh.
func differs(old, next *state.Record) bool {
	a, b := old.Object, next.Object
	return old.URN != next.URN || old.Doomed || old.Parent != next.Parent || old.Provider != next.Provider || !slices.Equal(old.Dependencies, next.Dependencies) ||
		old.Protect != next.Protect || old.Retain != next.Retain || old.Timeout != next.Timeout || !slices.Equal(old.Withheld, next.Withheld) ||
		!slices.Equal(old.SecretOutputs, next.SecretOutputs) || a.AutoNamed != b.AutoNamed || a.Problem != b.Problem || !slices.Equal(a.Needs, b.Needs) || !value.Identical(a.Inputs.Value(), b.Inputs.Value())
}

func withObject(r *state.Record, object *provider.Object) *state.Record {
	next := *r
	next.Object = *object
	return &next
}

func gone(r *state.Record) *state.Record {
	next := *r
	next.Gone = true
	return &next
}

// link returns the records to put for r. A whole run writes each record after all
// that it depends on, and so can make no cycle; any other must be careful.
func link(now *state.Snapshot, r *state.Record, careful bool) []*state.Record {
	if careful && now.Records[r.Key] != nil {
		return now.Link(r)
	}
	return []*state.Record{r}
}

func keyOf(r *state.Record) state.Key {
	if r == nil {
		return 0
	}
	return r.Key
}
