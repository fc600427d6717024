package engine

import (
	"maps"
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
func recordFor(step *plan.Step, keyOf func(urn.URN) state.Key, providers *providers) *state.Record {
	r := &state.Record{Key: step.Key, URN: step.URN, Kind: step.Kind, Parent: keyOf(step.Parent), Provider: keyOf(step.Provider)}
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
		r.SecretOutputs, r.Disposable, r.Renewed = step.SecretOutputs, step.Disposable, step.Requested
	case goal.Provider:
		providers.fillRecord(r, step.Goal)
	}
	return r
}

// differs reports whether next is worth writing over old. Outputs alone are not:
// they change all the time, and every plan reads them afresh.
func differs(old, next *state.Record) bool {
	return !samePosition(old, next) || !sameOptions(old, next) || !sameObject(old.Object, next.Object)
}

func samePosition(a, b *state.Record) bool {
	sameEdges := a.Parent == b.Parent && a.Provider == b.Provider && slices.Equal(a.Dependencies, b.Dependencies)
	return a.URN == b.URN && a.Doomed == b.Doomed && a.ArrivedFrom == b.ArrivedFrom && sameEdges
}

func sameOptions(a, b *state.Record) bool {
	sameGuards := a.Protect == b.Protect && a.Retain == b.Retain && a.Disposable == b.Disposable
	sameProvider := slices.Equal(a.Withheld, b.Withheld) && maps.Equal(a.Defaults, b.Defaults)
	return sameGuards && sameProvider && a.Timeout == b.Timeout && slices.Equal(a.SecretOutputs, b.SecretOutputs)
}

func sameObject(a, b provider.Object) bool {
	sameTrees := value.Identical(a.Inputs.Value(), b.Inputs.Value()) && value.Identical(a.Private.Value(), b.Private.Value())
	sameSchema := a.Version.Schema == b.Version.Schema // a new release alone is not worth a write
	if a.Version.Location != b.Version.Location {
		return false
	}
	return sameTrees && sameSchema && a.AutoNamed == b.AutoNamed && a.Problem == b.Problem && slices.Equal(a.Needs, b.Needs)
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
