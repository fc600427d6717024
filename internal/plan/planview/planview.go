// Package planview is a plan as it is told outside the engine. The events of --json, the
// types of package auto and a saved plan all take their facts from here, so they cannot
// disagree on what a step does. Secrets are still in clear: each of them masks or seals.
package planview

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Step is the plan for one resource. It shares no list with the plan.
type Step struct {
	URN    urn.URN
	Action plan.Action
	Source string
	// ID and Identity are the object's, if they are known.
	ID, Identity string
	Provider     urn.URN
	// Inputs are the checked arguments, or for a deletion the stored ones.
	Inputs  value.Value
	Changes []Change

	Protect, Disposable bool
	Marks
}

// Marks are what a reviewer must know of a step besides its action. Their JSON is a public
// contract. Package auto documents each.
type Marks struct {
	MovedFrom     urn.URN  `json:"movedFrom,omitempty"`
	MakesWayFor   urn.URN  `json:"makesWayFor,omitempty"`
	Requested     bool     `json:"replaceRequested,omitempty"`
	Import        bool     `json:"import,omitempty"`
	Vanished      bool     `json:"vanished,omitempty"`
	Maybe         bool     `json:"maybe,omitempty"`
	DeleteFirst   bool     `json:"deleteFirst,omitempty"`
	Retain        bool     `json:"retain,omitempty"`
	DataLoss      string   `json:"dataLoss,omitempty"`
	NeedsConsent  bool     `json:"needsConsent,omitempty"`
	Repairs       string   `json:"repairs,omitempty"`
	OptionChanges []string `json:"options,omitempty"`
	Warnings      []string `json:"warnings,omitempty"`
}

// Change is one changed field.
type Change struct {
	Path           value.Path
	Old, New       value.Value
	Replace, Drift bool
	Note           string
}

// StepOf returns the outward form of a step.
func StepOf(s *plan.Step) Step {
	step := Step{
		URN: s.URN, Action: s.Action, Source: s.Source,
		ID: s.Object.ID, Identity: s.Object.Identity, Provider: s.Provider, Inputs: s.Object.Inputs.Value(),
		Protect: s.Protect, Disposable: s.Disposable,
		Marks: Marks{
			MovedFrom: s.MovedFrom, MakesWayFor: s.MakesWayFor, Import: s.Import, Vanished: s.Vanished,
			Requested: s.Requested && s.Action == plan.Replace,
			Maybe:     s.Maybe, DeleteFirst: s.DeleteFirst, Retain: s.RetainOnDelete,
			DataLoss: s.DataLoss, NeedsConsent: s.NeedsConsent(), Repairs: s.Repairs,
			OptionChanges: slices.Clone(s.Options), Warnings: slices.Clone(s.Warnings),
		},
	}
	for _, c := range s.Changes {
		step.Changes = append(step.Changes, Change{Path: c.Path, Old: c.Old, New: c.New, Replace: c.Replace, Drift: c.Drift, Note: c.Note})
	}
	return step
}
