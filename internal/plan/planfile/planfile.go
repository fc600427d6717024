// Package planfile saves a plan for review and later checks a fresh plan against it.
// A saved plan is never executed: the apply plans again, and goes on only if that
// gives the same steps from the same state and schemas. Secrets in it are sealed.
package planfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/planview"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Format is the version of the file.
const Format = 1

// File is a saved plan.
type File struct {
	Format int `json:"format"`
	Origin
	Seed      string         `json:"seed"`
	Serial    int64          `json:"serial"`
	Unmade    bool           `json:"unmade,omitempty"` // the stack did not exist
	Selection plan.Selection `json:"selection,omitzero"`
	Summary   plan.Summary   `json:"summary"`
	Envelope  string         `json:"envelope,omitempty"`
	// DataLoss lists the steps that lose data, with the consent that the preview was given.
	DataLoss []Loss `json:"dataLoss,omitempty"`
	// Steps holds what each notable step does, by URN.
	Steps value.Object `json:"steps"`
}

// Loss is one step that loses data.
type Loss struct {
	URN       urn.URN `json:"urn"`
	What      string  `json:"what"`
	Consented bool    `json:"consented"`
}

// Consented returns the resources whose loss the preview had consent for.
func (f *File) Consented() (resources []urn.URN) {
	for _, loss := range f.DataLoss {
		if loss.Consented {
			resources = append(resources, loss.URN)
		}
	}
	return resources
}

// Origin is what a plan depends on besides state, program and cloud.
type Origin struct {
	Project    string `json:"project"`
	Stack      string `json:"stack"`
	Schemas    string `json:"schemas"` // the hash of the gen folder's schemas
	TrustState bool   `json:"trustState,omitempty"`
	Force      bool   `json:"force,omitempty"`
	// Providers holds the version of each hosted provider, by package.
	Providers map[string]string `json:"providers,omitempty"`
}

// Save writes a plan. The vault is asked for its key only if the plan has secrets.
func Save(path string, p *plan.Plan, origin Origin, vault *secrets.Vault) error {
	file := File{Format: Format, Origin: origin, Seed: p.Seed, Serial: p.Serial, Unmade: p.Unmade,
		Selection: p.Selection, Summary: p.Summary(), Steps: describe(p)}
	for _, step := range p.LosingData() {
		file.DataLoss = append(file.DataLoss, Loss{URN: step.URN, What: step.DataLoss, Consented: step.Consented})
	}
	if file.Steps.Value().HasSecret() {
		box, err := vault.Box()
		if err != nil {
			return err
		}
		file.Envelope = box.Envelope()
	}
	var err error
	if file.Steps, err = vault.Seal(file.Steps); err != nil {
		return err
	}
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Write(path, append(data, '\n'), 0o644)
}

// Load reads a saved plan and opens its secrets.
func Load(path string, keyring *secrets.Keyring) (*File, error) {
	data, err := textfile.Read(path, state.MaxExportBytes)
	if err != nil {
		return nil, err
	}
	var header struct{ Format int }
	if json.Unmarshal(data, &header) == nil && header.Format > Format {
		return nil, &diag.Error{Source: path, Next: "upgrade Purlin",
			Cause: fmt.Errorf("the plan has format %d, and this Purlin reads up to format %d", header.Format, Format)}
	}
	var file File
	err = json.Unmarshal(data, &file)
	whole := file.Format > 0 && file.Seed != "" && file.Steps != nil
	if err != nil || !whole {
		cause := errors.New("this is not a whole saved plan")
		if err != nil {
			cause = fmt.Errorf("%w: %w", cause, textfile.JSONError(err))
		}
		return nil, &diag.Error{Source: path, Cause: cause, Next: "make one with `purlin preview --out FILE`"}
	}
	file.Steps, err = keyring.Vault(file.Envelope).Open(file.Steps)
	return &file, err
}

func stale(u urn.URN, field, why string) error {
	return &diag.Error{Resource: u, Field: field, Cause: errors.New("the saved plan is stale: " + why + "; nothing was changed"),
		Next: "make a new one with `purlin preview --out FILE`"}
}

// CheckOrigin fails unless the plan was made for this stack and these schemas.
func (f *File) CheckOrigin(now Origin) error {
	switch {
	case f.Project != now.Project || f.Stack != now.Stack:
		return &diag.Error{
			Cause: fmt.Errorf("the saved plan is for stack %q of project %q", f.Stack, f.Project), Next: "run it there, with --stack",
		}
	case f.Schemas != now.Schemas:
		return stale("", "", "the types in the gen folder have changed")
	}
	for _, name := range slices.Sorted(maps.Keys(f.Providers)) {
		if planned := f.Providers[name]; planned != now.Providers[name] {
			return stale("", "", "it was made with version "+planned+" of "+name+", which the project no longer pins")
		}
	}
	return nil
}

// NewSeed returns the seed to make the stack with, if the plan is for one that did not exist.
func (f *File) NewSeed() string {
	if f.Unmade {
		return f.Seed
	}
	return ""
}

// CheckState fails unless the state is the one that the plan started from.
func (f *File) CheckState(snapshot *state.Snapshot) error {
	switch {
	case snapshot.Seed != f.Seed && f.Unmade:
		return stale("", "", "the stack did not exist then, and has been made since")
	case snapshot.Seed != f.Seed:
		return stale("", "", "it was made from another state")
	case snapshot.Serial != f.Serial:
		return stale("", "", "the stack has changed since it was made")
	}
	excluding := plan.Selection{Excludes: f.Selection.Excludes}
	for _, intent := range snapshot.OpenIntents() {
		if subject := snapshot.Subject(intent); excluding.Covers(snapshot, subject) {
			return &diag.Error{Resource: subject.URN,
				Cause: errors.New("an earlier run did not finish, so no saved plan can be applied; nothing was changed"),
				Next:  "settle it with `purlin refresh` or `purlin up`, then make a new plan; or make one that leaves it out with --exclude"}
		}
	}
	return nil
}

// CheckPlan fails unless a fresh plan does just what the saved one does.
func (f *File) CheckPlan(fresh *plan.Plan) error {
	now := describe(fresh)
	for _, change := range value.Diff(withoutUnknowns(f.Steps), withoutUnknowns(now)) {
		u := urn.URN(change.Path.Top())
		switch {
		case len(change.Path) > 1:
			return stale(u, change.Path[1:].String(), fmt.Sprintf("it has %s, and a new plan has %s", change.Old, change.New))
		case change.Old.IsNull():
			return stale(u, "", "a new plan has a step for this resource, and it has none")
		default:
			return stale(u, "", "a new plan has no step for this resource, and it has one")
		}
	}
	return nil
}

// withoutUnknowns lets an unknown equal an unknown.
func withoutUnknowns(steps value.Object) value.Value {
	return steps.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		return value.Object{"\x00unknown": value.Bool(true)}.Value(), v.IsUnknown()
	})
}

func describe(p *plan.Plan) value.Object {
	steps := value.Object{}
	for _, step := range p.All() {
		renamed := step.Kind == goal.Managed && step.MovedFrom != "" // even if the selection skips it
		if !step.Notable() && !renamed {
			continue
		}
		// A replaced copy shares its URN with the resource's own step.
		name := string(step.Action)
		if step.Action == plan.Delete {
			name = fmt.Sprintf("delete %d", step.Key)
		}
		facts := describeStep(planview.StepOf(step))
		if location := step.Object.Version.Location; location != "" { // only hosted types have one
			facts["location"] = value.String(location)
		}
		steps[string(step.URN)] = steps[string(step.URN)].With(value.Keys(name), facts.Value())
	}
	return steps
}

// describeStep returns the facts that format 1 holds of a step. A fresh plan is compared with
// them, so one fact more or less would make every saved plan stale.
func describeStep(step planview.Step) value.Object {
	facts := value.Object{
		"id":          value.String(step.ID),
		"identity":    value.String(step.Identity),
		"provider":    value.String(string(step.Provider)),
		"movedFrom":   value.String(string(step.MovedFrom)),
		"makesWayFor": value.String(string(step.MakesWayFor)),
		"import":      value.Bool(step.Import),
		"maybe":       value.Bool(step.Maybe),
		"deleteFirst": value.Bool(step.DeleteFirst),
		"protect":     value.Bool(step.Protect),
		"retain":      value.Bool(step.Retain),
		"vanished":    value.Bool(step.Vanished),
		"disposable":  value.Bool(step.Disposable),
	}
	if step.Action != plan.Delete {
		facts["inputs"] = step.Inputs
	}
	before := value.Object{}
	for _, change := range step.Changes {
		before[change.Path.String()] = value.List(change.Old)
	}
	facts["before"] = before.Value()
	for name, fact := range facts {
		if fact.IsZero() {
			delete(facts, name)
		}
	}
	return facts
}
