// Package plandoc is the whole of a plan as one JSON document for outside tools. Its form is a
// public contract: within a version, fields are only added. It holds no secret, and is never read back.
package plandoc

import (
	"encoding/json"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/planview"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Format is the version of the document.
const Format = 1

// Document is a plan. Its lists are empty rather than null.
type Document struct {
	Format  int       `json:"format"`
	Project string    `json:"project"`
	Stack   string    `json:"stack"`
	Mode    plan.Mode `json:"mode"`
	// OK is false if the preview failed. Resources may then be missing.
	OK        bool         `json:"ok"`
	Errors    []Problem    `json:"errors"`
	Warnings  []string     `json:"warnings"`
	Targets   []string     `json:"targets"`
	Excludes  []string     `json:"excludes"`
	Summary   plan.Summary `json:"summary"`
	Resources []Resource   `json:"resources"`
	Outputs   Outputs      `json:"outputs"`
	Policies  Policies     `json:"policies"`
}

// Problem is one error.
type Problem struct {
	URN     urn.URN `json:"urn,omitempty"`
	Source  string  `json:"source,omitempty"`
	Field   string  `json:"field,omitempty"`
	Message string  `json:"message"`
	Next    string  `json:"next,omitempty"`
}

// Outputs are the stack's.
type Outputs struct {
	Before Tree `json:"before"`
	After  Tree `json:"after"`
}

// Policies holds the names of the rules in force, and each result other than a pass.
type Policies struct {
	Rules   []string       `json:"rules"`
	Results []plan.Finding `json:"results"`
}

// Resource is a declared resource, or one that is deleted.
type Resource struct {
	URN     urn.URN     `json:"urn"`
	Type    string      `json:"type"`
	Token   string      `json:"token"`
	Name    string      `json:"name"`
	Kind    goal.Kind   `json:"kind"`
	Action  plan.Action `json:"action"`
	Skipped bool        `json:"skipped"`
	Source  string      `json:"source,omitempty"`

	Parent       urn.URN   `json:"parent,omitempty"`
	Provider     urn.URN   `json:"provider,omitempty"`
	Dependencies []urn.URN `json:"dependencies"`
	Options      Options   `json:"options"`

	// Before is null for a create, and After for a deletion. Both are for what is no cloud object.
	Before  *Object        `json:"before"`
	After   *Object        `json:"after"`
	Changes []Change       `json:"changes"`
	Marks   planview.Marks `json:"marks"`
}

// Options are those of a declaration.
type Options struct {
	Protect             bool     `json:"protect"`
	RetainOnDelete      bool     `json:"retainOnDelete"`
	Disposable          bool     `json:"disposable"`
	DeleteBeforeReplace bool     `json:"deleteBeforeReplace"`
	IgnoreChanges       []string `json:"ignoreChanges"`
	ReplaceOnChanges    []string `json:"replaceOnChanges"`
	SecretOutputs       []string `json:"secretOutputs"`
	TimeoutSeconds      float64  `json:"timeoutSeconds,omitempty"`
}

// Object is a cloud object on one side of its step.
type Object struct {
	ID      string          `json:"id,omitempty"`
	Inputs  json.RawMessage `json:"inputs"`
	Outputs json.RawMessage `json:"outputs"`
	// PartialOutputs is set if an output that is missing is unknown, rather than absent.
	PartialOutputs bool `json:"partialOutputs"`
	Markers
}

// Tree is a value with its markers.
type Tree struct {
	Values json.RawMessage `json:"values"`
	Markers
}

// Markers list the places where null stands for an unknown value or a secret.
type Markers struct {
	Unknown []Path `json:"unknown"`
	Secret  []Path `json:"secret"`
}

// Path is a list of keys and indexes.
type Path []any

// Change is a changed input.
type Change struct {
	Path    Path `json:"path"`
	Replace bool `json:"replace"`
	Drift   bool `json:"drift"`
}

// Of returns the document of a preview. The plan is nil if the preview did not get as far.
func Of(project, stack string, mode plan.Mode, p *plan.Plan, err error) Document {
	if p == nil {
		p = new(plan.Plan)
	}
	d := Document{
		Format: Format, Project: project, Stack: stack, Mode: mode, OK: err == nil, Errors: []Problem{}, Warnings: list(p.Warnings),
		Targets: list(p.Selection.Targets), Excludes: list(p.Selection.Excludes), Summary: p.Summary(), Resources: []Resource{},
		Policies: Policies{Rules: list(p.Review.Rules), Results: list(p.Review.Findings)},
	}
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		d.Errors = append(d.Errors, Problem{parts.Resource, parts.Source, parts.Field, parts.Cause.Error(), parts.Next})
	}
	for _, subject := range p.Subjects {
		d.Resources = append(d.Resources, resourceOf(subject))
	}
	before, after := p.StoredOutputs.Clone(), p.StoredOutputs.Clone()
	for _, change := range p.OutputChanges {
		before, after = before.With(change.Path, change.Old), after.With(change.Path, change.New)
	}
	d.Outputs = Outputs{Before: treeOf(before), After: treeOf(after)}
	return d
}

func list[T any](items []T) []T { return append([]T{}, items...) }

func resourceOf(subject plan.Subject) Resource {
	step := subject.Step
	r := Resource{
		URN: step.URN, Type: urn.ShortType(step.URN.Type()), Token: step.URN.Type(), Name: step.URN.Name(), Kind: step.Kind,
		Action: step.Action, Skipped: step.Skipped, Source: step.Source, Parent: step.Parent, Provider: subject.Provider,
		Dependencies: list(slices.Compact(slices.Sorted(slices.Values(subject.Dependencies)))),
		Changes:      []Change{}, Marks: planview.StepOf(step).Marks,
		Options: Options{
			Protect: subject.Protect, RetainOnDelete: step.RetainOnDelete, Disposable: subject.Disposable,
			DeleteBeforeReplace: step.DeleteBeforeReplace, IgnoreChanges: list(step.IgnoreChanges),
			ReplaceOnChanges: list(step.ReplaceOnChanges), SecretOutputs: list(step.SecretOutputs), TimeoutSeconds: step.Timeout.Seconds(),
		},
	}
	for _, change := range step.Changes {
		r.Changes = append(r.Changes, Change{Path: pathOf(nil, change.Path), Replace: change.Replace, Drift: change.Drift})
	}
	if before := subject.Before; before != nil {
		r.Before = objectOf(before.ID, before.Inputs.Value(), before.Outputs)
	}
	if step.Kind == goal.Managed && step.Action != plan.Delete {
		r.After = afterOf(subject)
	}
	return r
}

func afterOf(subject plan.Subject) *Object {
	step, before := subject.Step, subject.Before
	if step.Action == plan.Same && before != nil {
		return objectOf(before.ID, subject.Inputs, before.Outputs)
	}
	predicted := &state.Record{SecretOutputs: step.SecretOutputs}
	predicted.Object.Outputs = step.Predicted
	if before != nil {
		predicted.Object.Outputs = step.Predicted.Value().SecretLike(before.Outputs.Value()).Fields()
	}
	after := objectOf(step.Object.ID, subject.Inputs, predicted.Concealed().Object.Outputs)
	after.PartialOutputs = true
	return after
}

func objectOf(id string, inputs value.Value, outputs value.Object) *Object {
	o := &Object{ID: id, Markers: Markers{[]Path{}, []Path{}}}
	o.Inputs, o.Outputs = o.mask(Path{"inputs"}, inputs), o.mask(Path{"outputs"}, outputs.Value())
	return o
}

func treeOf(values value.Object) Tree {
	t := Tree{Markers: Markers{[]Path{}, []Path{}}}
	t.Values = t.mask(nil, values.Value())
	return t
}

// mask returns v as JSON with null for each secret and unknown, and notes their places below a prefix.
func (m *Markers) mask(prefix Path, v value.Value) json.RawMessage {
	v.Walk(func(at value.Path, node value.Value) bool {
		isSecret := node.IsSecret() || node.Kind() == value.KindSealed
		if isSecret {
			m.Secret = append(m.Secret, pathOf(prefix, at))
		}
		if node.IsUnknown() || isSecret && node.HasUnknown() {
			m.Unknown = append(m.Unknown, pathOf(prefix, at))
		}
		return !isSecret
	})
	return v.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		return value.Unknown(), node.IsSecret() // JSON writes that as null, and keeps its key
	}).JSON()
}

func pathOf(prefix Path, at value.Path) Path {
	path := append(Path{}, prefix...)
	for _, step := range at {
		if i, isIndex := step.Index(); isIndex {
			path = append(path, i)
		} else {
			key, _ := step.Key()
			path = append(path, key)
		}
	}
	return path
}
