// Package plan decides what a run will do: state, goals and providers' diffs go
// in, and ordered steps come out. It does no I/O. Asking providers, and carrying
// the steps out, are the engine's jobs.
package plan

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Action is what a step does in the cloud.
type Action string

// The actions.
const (
	Same    Action = "same"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Mode is the purpose of a run.
type Mode string

// The modes.
const (
	Up      Mode = "up"
	Destroy Mode = "destroy"
	Refresh Mode = "refresh" // its updates and deletes change state only
)

// Step is the plan for one resource.
type Step struct {
	// Goal is as the program stated it. A deletion has only URN and Kind.
	goal.Goal
	Action Action
	// Key is the record that the step starts from, if there is one.
	Key state.Key
	// Object is the checked goal, or for a deletion the stored object.
	Object  provider.Object
	Changes []Change
	// Before is the live object that the step starts from, if the plan compared the goal with one.
	Before *provider.Object
	// Predicted are the outputs that the provider is certain of, after a create or an update.
	Predicted value.Object
	// OldPlanned is the provider's plan for the deletion of the object that the step starts from.
	OldPlanned provider.Planned

	MovedFrom urn.URN // the record's URN, if it differs
	Import    bool
	Vanished  bool   // the object was deleted outside this run
	Repairs   string // the problem that an update is to cure
	// Maybe is set on a replacement that depends on a value not yet known.
	Maybe bool
	// DeleteFirst is set when the old object goes before the new one is made.
	DeleteFirst bool
	// MakesWayFor is the resource whose replacement forces this one's.
	MakesWayFor urn.URN
	// Requested is set when the selection asks for a replacement.
	Requested bool
	// KeepsOld is set when RetainOnDelete leaves the old object in its cloud.
	KeepsOld bool
	// DataLoss says what the step loses for good, if anything. It then needs consent.
	DataLoss  string
	Consented bool
	// ConsentName is the shortest pattern that gives consent to this step alone.
	ConsentName string
	// names are those by which consent may be given: its own and its parents', old and new.
	names []urn.URN
	// Options describes changes to Protect, RetainOnDelete and Disposable.
	Options []string
	// Rewrites is set when the record changes although the object does not.
	Rewrites bool

	// Skipped is set when the selection leaves the step out.
	Skipped            bool
	Targeted, Excluded bool

	// Implied are dependencies that the provider found. After are further steps to
	// wait for in this run only.
	Implied, After []urn.URN
	// Evicts are the objects to delete before the create.
	Evicts []Removal

	Missing  map[string]error
	Warnings []string
}

// Change is one changed input.
type Change struct {
	provider.Change
	// Drift is set when the cloud's value is not the one that was last applied.
	Drift bool
}

// Removal is the deletion of one record, after that of others.
type Removal struct {
	Key   state.Key
	After []state.Key
}

// Plan is all that a run may do.
type Plan struct {
	Mode      Mode
	Selection Selection
	// Seed and Serial identify the state that the plan starts from.
	Seed   string
	Serial int64
	// Unmade is set when the stack does not exist, and the seed is stored nowhere.
	Unmade bool
	// Steps are the declared resources, in the program's order.
	Steps []*Step
	// Deletes are the records that go, dependents first.
	Deletes []*Step
	// OutputChanges are the changes to the stack's outputs.
	OutputChanges []value.Change
	// Warnings concern the run as a whole.
	Warnings []string
	// Review is what the policies say.
	Review Review
	// Subjects, one for each step and deletion, and StoredOutputs are set if the request asks for a description.
	Subjects      []Subject
	StoredOutputs value.Object
}

// All returns the steps and then the deletions.
func (p *Plan) All() []*Step { return slices.Concat(p.Steps, p.Deletes) }

// Makes reports whether the step makes a new object.
func (s *Step) Makes() bool {
	return s.Kind == goal.Managed && !s.Skipped && (s.Action == Create || s.Action == Replace)
}

// Waits returns the resources that the program says come before s.
func (s *Step) Waits() []urn.URN {
	waits := append([]urn.URN{s.Parent, s.Provider}, s.Dependencies...)
	return slices.DeleteFunc(waits, func(u urn.URN) bool { return u == "" })
}

// nameIsUnknown reports whether the program names the object by a value that is not yet known.
func (s *Step) nameIsUnknown() bool { return s.Object.Identity == "" && !s.Object.AutoNamed }

// predecessors returns all that s waits for: what the program says, and what the plan has added.
func (s *Step) predecessors() []urn.URN { return slices.Concat(s.Waits(), s.Implied, s.After) }

// Notable reports whether the step changes something that a user should review.
func (s *Step) Notable() bool {
	return !s.Skipped && s.Kind == goal.Managed && (s.Action != Same || s.MovedFrom != "" || s.Import || len(s.Options) > 0)
}

// HasChanges reports whether any step is notable.
func (p *Plan) HasChanges() bool { return slices.ContainsFunc(p.All(), (*Step).Notable) }

// HasWork reports whether applying p would write anything, if only to state.
func (p *Plan) HasWork() bool {
	return len(p.OutputChanges) > 0 || slices.ContainsFunc(p.All(), func(s *Step) bool {
		return s.MovedFrom != "" || !s.Skipped && (s.Action != Same || s.Rewrites || s.Import)
	})
}

// Summary counts steps on managed resources.
type Summary struct {
	Create  int `json:"create"`
	Update  int `json:"update"`
	Replace int `json:"replace"`
	Delete  int `json:"delete"`
	Same    int `json:"same"`
}

// Add counts one step.
func (s *Summary) Add(action Action) {
	switch action {
	case Create:
		s.Create++
	case Update:
		s.Update++
	case Replace:
		s.Replace++
	case Delete:
		s.Delete++
	case Same:
		s.Same++
	}
}

// Counts reports whether a summary counts the step.
func (s *Step) Counts() bool { return s.Kind == goal.Managed && !s.Skipped }

// Summary counts the plan's steps.
func (p *Plan) Summary() Summary {
	var summary Summary
	for _, step := range p.All() {
		if step.Counts() {
			summary.Add(step.Action)
		}
	}
	return summary
}
