package display

import (
	"io"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/plandoc"
)

// Document is the display of a preview for outside tools: one JSON document, written once the run ends.
type Document struct {
	Out io.Writer
	// Log is told of events as they happen.
	Log            Display
	Project, Stack string

	plan *plan.Plan
}

// Plan implements Display.
func (d *Document) Plan(p *plan.Plan) { d.plan = p }

// Event implements Display.
func (d *Document) Event(e engine.Event) { d.Log.Event(e) }

// End implements Display.
func (d *Document) End(e Ending) {
	d.Log.End(Ending{}) // it may hold lines back

	_ = WriteJSON(d.Out, plandoc.Of(d.Project, d.Stack, e.Mode, d.plan, e.Err)) // a closed pipe must not stop a run
}
