package display

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/planview"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// JSON is the display for programs: one event a line, and the summary last.
type JSON struct {
	Out io.Writer
	mu  sync.Mutex
}

// event holds the fields of every type of event. They are a public contract.
type event struct {
	Type   string      `json:"type"`
	URN    urn.URN     `json:"urn,omitempty"`
	Action plan.Action `json:"action,omitempty"`
	ID     string      `json:"id,omitempty"`

	Inputs  json.RawMessage `json:"inputs,omitempty"`
	Changes []change        `json:"changes,omitempty"`
	planview.Marks

	Replacing bool            `json:"replacing,omitempty"`
	Seconds   float64         `json:"seconds,omitempty"`
	Message   string          `json:"message,omitempty"`
	Source    string          `json:"source,omitempty"`
	Field     string          `json:"field,omitempty"`
	Next      string          `json:"next,omitempty"`
	Outputs   json.RawMessage `json:"outputs,omitempty"`

	Policy *plan.Finding `json:"policy,omitempty"`

	*plan.Summary
}

type change struct {
	Path    value.Path      `json:"path"`
	Old     json.RawMessage `json:"old"`
	New     json.RawMessage `json:"new"`
	Replace bool            `json:"replace,omitempty"`
	Drift   bool            `json:"drift,omitempty"`
	Note    string          `json:"note,omitempty"`
}

// Masked returns v as JSON, with "[secret]" and "[unknown]" in the places of those.
func Masked(v value.Value) json.RawMessage { return json.RawMessage(v.String()) }

func (j *JSON) send(e event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = WriteJSON(j.Out, e) // a closed pipe must not stop a run
}

// WriteJSON writes v as one line. It escapes the control characters that JSON would
// allow bare, which changes no value.
func WriteJSON(w io.Writer, v any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(w, Clean(text.String()))
	return err
}

// Plan implements Display.
func (j *JSON) Plan(p *plan.Plan) {
	for _, warning := range p.Warnings {
		j.send(event{Type: "warning", Message: warning})
	}
	for _, step := range p.All() {
		switch {
		case step.Kind != goal.Managed:
		case step.Skipped:
			j.send(event{Type: "skip", URN: step.URN})
		case step.Notable() || len(step.Warnings) > 0:
			j.send(stepEvent(step))
		}
	}
	for _, finding := range p.Review.Findings {
		j.send(event{Type: "policy", URN: finding.URN, Policy: &finding})
	}
}

func stepEvent(planned *plan.Step) event {
	step := planview.StepOf(planned)
	e := event{Type: "plan", URN: step.URN, Action: step.Action, ID: step.ID, Source: step.Source, Marks: step.Marks}
	if planned.Makes() {
		e.Inputs = Masked(step.Inputs)
	}
	for _, c := range step.Changes {
		e.Changes = append(e.Changes, change{
			Path: c.Path, Old: Masked(c.Old), New: Masked(c.New), Replace: c.Replace, Drift: c.Drift, Note: c.Note,
		})
	}
	return e
}

// Event implements Display.
func (j *JSON) Event(e engine.Event) {
	j.send(event{Type: string(e.Type), URN: e.URN, Action: e.Action, Replacing: e.Replacing, Message: e.Text, Seconds: e.Elapsed.Seconds()})
}

// End implements Display.
func (j *JSON) End(e Ending) {
	for _, problem := range diag.Split(e.Err) {
		told := event{Type: "error", Message: problem.Error(), Next: diag.Next(problem)}
		if tied, ok := errors.AsType[*diag.Error](problem); ok {
			told.URN, told.Source, told.Field = tied.Resource, tied.Source, tied.Field
		}
		j.send(told)
	}
	if e.Applied && e.Err == nil && len(e.Outputs) > 0 {
		j.send(event{Type: "outputs", Outputs: Masked(e.Outputs.Value())})
	}
	j.send(event{Type: "summary", Summary: &e.Summary})
}
