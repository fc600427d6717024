package auto

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/planview"
	"github.com/purlin-iac/purlin/internal/ui/display"
)

// Action is what a step does.
type Action string

// The actions.
const (
	Same    Action = "same"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Summary counts steps on cloud resources. A replacement counts once.
type Summary struct {
	Create  int `json:"create"`
	Update  int `json:"update"`
	Replace int `json:"replace"`
	Delete  int `json:"delete"`
	Same    int `json:"same"`
}

// Plan is all that a run may do. It is a copy: to edit it changes nothing.
type Plan struct {
	// Steps has one step for each cloud resource that the run covers, unchanged ones
	// too, with those that are no longer declared last.
	Steps   []Step
	Summary Summary
	// OutputChanges are the changes to the stack's outputs.
	OutputChanges []Change
	// Warnings concern the run as a whole.
	Warnings []string

	hasChanges bool
	text       string
}

// HasChanges reports whether there is anything to review: a step that is not [Same], or
// one that moves or imports a resource or sets or lifts Protect, RetainOnDelete or
// Disposable. A change to the outputs alone does not count.
func (p *Plan) HasChanges() bool { return p.hasChanges }

// String returns the plan as the purlin command shows it, with secrets masked.
func (p *Plan) String() string { return p.text }

// Step is the plan for one resource.
type Step struct {
	URN    URN
	Action Action
	// ID is the object's id in its cloud, if that is known.
	ID string
	// Source is the file and line of the declaration.
	Source string
	// Inputs are the resource's arguments, by their wire names. For a deletion they are
	// the stored ones.
	Inputs Value
	// Changes are the arguments that differ, in an update or a replacement.
	Changes []Change

	// MovedFrom is the resource's URN until now, if that differs.
	MovedFrom URN
	// MakesWayFor is the resource whose replacement forces this one's.
	MakesWayFor URN
	// Requested is set on a replacement that Options.Replace asks for.
	Requested bool
	// Import is set when an existing object is taken over.
	Import bool
	// Vanished is set when the object was deleted outside Purlin.
	Vanished bool
	// Maybe is set on a replacement that depends on a value not yet known.
	Maybe bool
	// DeleteFirst is set when the old object goes before the new one is made.
	DeleteFirst bool
	// Retain is set when a deletion would leave the object in the cloud.
	Retain bool
	// DataLoss says, in words for people, what stored data the step loses for good, if any.
	DataLoss string
	// NeedsConsent is set while nothing allows that loss, so that Up would refuse the plan.
	NeedsConsent bool
	// Repairs is the problem that an update is to cure, though no argument changed.
	Repairs string
	// OptionChanges says, in words for people, which of Protect, RetainOnDelete and
	// Disposable are set or lifted.
	OptionChanges []string
	Warnings      []string
}

// Change is one changed field.
type Change struct {
	// Path is written as for [purlin.IgnoreChanges], such as labels.team or disks[0].type.
	Path string
	// Old is null for an addition, and New for a removal.
	Old, New Value
	// Replace is set when the change needs a new object.
	Replace bool
	// Drift is set when the cloud's value is not the one that was last applied.
	Drift bool
}

func planOf(p *plan.Plan) *Plan {
	var text strings.Builder
	(&display.Text{Out: &text}).Plan(p)
	public := &Plan{Summary: Summary(p.Summary()), Warnings: slices.Clone(p.Warnings), hasChanges: p.HasChanges(), text: text.String()}
	for _, step := range p.All() {
		if step.Counts() {
			public.Steps = append(public.Steps, stepOf(planview.StepOf(step)))
		}
	}
	for _, c := range p.OutputChanges {
		public.OutputChanges = append(public.OutputChanges, Change{Path: c.Path.String(), Old: wrap(c.Old), New: wrap(c.New)})
	}
	return public
}

func stepOf(s planview.Step) Step {
	step := Step{
		URN: URN(s.URN), Action: Action(s.Action), ID: s.ID, Source: s.Source, Inputs: wrap(s.Inputs),
		MovedFrom: URN(s.MovedFrom), MakesWayFor: URN(s.MakesWayFor), Import: s.Import, Vanished: s.Vanished, Maybe: s.Maybe,
		Requested:   s.Requested,
		DeleteFirst: s.DeleteFirst, Retain: s.Retain, Repairs: s.Repairs, DataLoss: s.DataLoss, NeedsConsent: s.NeedsConsent,
		OptionChanges: s.OptionChanges, Warnings: s.Warnings,
	}
	for _, c := range s.Changes {
		step.Changes = append(step.Changes, Change{Path: c.Path.String(), Old: wrap(c.Old), New: wrap(c.New), Replace: c.Replace, Drift: c.Drift})
	}
	return step
}
