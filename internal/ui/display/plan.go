package display

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// Past this many creates, their fields would bury the rest of the plan.
const mostDetailed = 50

const indent = "      "

// Plan implements Display.
func (t *Text) Plan(pl *plan.Plan) {
	summary := pl.Summary()
	detailed := t.Verbose || summary.Create <= mostDetailed
	t.write(func(p *page) {
		t.working = false
		p.line(Bold, "%s", t.Title)
		for _, warning := range pl.Warnings {
			p.line(Yellow, "warning: %s", warning)
		}
		for _, step := range pl.All() {
			if step.Notable() || len(step.Warnings) > 0 && !step.Skipped {
				p.step(step, pl.Mode, detailed)
			}
		}
		p.skipped(pl, t.Verbose)
		p.outputs(pl)
		p.losses(pl)
		p.dataLosses(pl)
		if !detailed {
			p.line(Faint, "\n--verbose lists the fields of the new resources.")
		}
		switch {
		case !pl.HasChanges() && len(pl.OutputChanges) > 0:
			p.line(Bold, "\nNo changes to resources: %d unchanged.", summary.Same)
		case !pl.HasChanges():
			p.line(Bold, "\nNo changes: %d unchanged.", summary.Same)
		case pl.Mode == plan.Refresh:
			p.line(Bold, "\nDrift to accept into state: %s.", counts(summary, "", "%d changed", "", "%d gone"))
		default:
			p.line(Bold, "\nPlan: %s.", counts(summary, "%d to create", "%d to update", "%d to replace", "%d to delete"))
		}
	})
}

// losses repeats the replacements and deletions of a plan so long that they could
// have scrolled away among its other steps.
func (p *page) losses(pl *plan.Plan) {
	const longPlan = 10
	s := pl.Summary()
	lost, others := s.Replace+s.Delete, s.Create+s.Update
	if pl.Mode != plan.Up || lost == 0 || others == 0 || lost+others <= longPlan {
		return
	}
	p.line(Bold, "\n  Replaced or deleted")
	for i, step := range slices.DeleteFunc(pl.All(), func(s *plan.Step) bool { return !loses(s) }) {
		if i == longPlan {
			p.line(Plain, indent+"and %d more", lost-i)
			return
		}
		v := VerbsOf(step.Action)
		p.line(v.Color, indent+"%s %s", v.Sign, step.URN.Label())
	}
}

// dataLosses lists all the data that is at stake, however long the plan.
func (p *page) dataLosses(pl *plan.Plan) {
	steps := pl.LosingData()
	if len(steps) == 0 {
		return
	}
	p.line(Bold, "\n  Data that is lost for good")
	for _, step := range steps {
		p.line(Red, indent+"%s", dataLossLine(step))
	}
}

func dataLossLine(step *plan.Step) string {
	if step.NeedsConsent() {
		return step.URN.Label() + "  needs consent: --allow-data-loss " + diag.ShellWord(step.ConsentName)
	}
	return step.URN.Label()
}

// StepText returns one step as a plan shows it, with its fields and no color.
func StepText(step *plan.Step, mode plan.Mode) string {
	var p page
	p.step(step, mode, true)
	return p.String()
}

func (p *page) outputs(pl *plan.Plan) {
	if len(pl.OutputChanges) > 0 {
		p.line(Bold, "\n  Outputs")
	}
	for _, change := range pl.OutputChanges {
		p.fields(p.change("", change, Yellow, ""))
	}
}

func (p *page) step(step *plan.Step, mode plan.Mode, detailed bool) {
	v := VerbsOf(step.Action)
	if detailed {
		p.line(Plain, "")
	}
	if step.Action == plan.Delete && !p.diff {
		v.Color = alarm
	}
	p.line(v.Color, "  %s %s  %s", v.Sign, step.URN.Label(), headline(step, mode))
	if step.DataLoss != "" {
		p.line(Red, indent+"data loss: %s", step.DataLoss)
	}
	for _, remark := range remarks(step) {
		p.line(Plain, indent+"%s", remark)
	}
	var fields []field
	switch {
	case step.Action == plan.Create && detailed:
		fields = p.change(step.URN.Type(), value.Change{New: step.Object.Inputs.Value()}, Yellow, "")
	case step.Action == plan.Delete && step.Object.ID != "":
		p.line(Faint, indent+"%s", step.Object.ID)
	}
	for _, change := range step.Changes {
		color := Yellow
		if change.Replace {
			color = Magenta
		}
		fields = append(fields, p.change(step.URN.Type(), change.Change.Change, color, changeNote(change))...)
	}
	p.fields(fields)
	for _, warning := range step.Warnings {
		p.line(Yellow, indent+"warning: %s", warning)
	}
}

func deleteHeadline(step *plan.Step) string {
	switch {
	case step.Vanished:
		return "forget (it is gone already)"
	case step.RetainOnDelete:
		return "forget (RetainOnDelete keeps the object)"
	case step.DeleteFirst:
		return "delete (first, to make way)"
	}
	return string(plan.Delete)
}

func headline(step *plan.Step, mode plan.Mode) string {
	order := " (the new one is made first)"
	if step.DeleteFirst {
		order = " (the old one is deleted first)"
	}
	switch {
	case mode == plan.Refresh && step.Action == plan.Update:
		return "changed outside Purlin"
	case step.Action == plan.Delete:
		return deleteHeadline(step)
	case step.Action == plan.Create && step.Vanished:
		return "create (the earlier object is gone)"
	case step.Action == plan.Replace && step.Maybe:
		return "may replace" + order
	case step.Action == plan.Replace:
		return "replace" + order
	case step.Import && step.Action == plan.Update:
		return "import and update"
	case step.Import:
		return "import"
	case step.Action == plan.Same && step.MovedFrom != "":
		return "move (in state only)"
	case step.Action == plan.Same:
		return "no change in the cloud"
	}
	return string(step.Action)
}

func remarks(step *plan.Step) []string {
	var remarks []string
	switch from := step.MovedFrom; {
	case from == "":
	case from.Label() == step.URN.Label():
		remarks = append(remarks, "moved from "+string(from))
	default:
		remarks = append(remarks, "moved from "+from.Label())
	}
	if step.Import {
		remarks = append(remarks, "adopts "+step.ID.Text())
	}
	if step.Requested {
		remarks = append(remarks, "--replace asks for it")
	}
	if step.MakesWayFor != "" {
		remarks = append(remarks, "it cannot stay while "+step.MakesWayFor.Label()+" is deleted and made again")
	}
	if step.Repairs != "" {
		remarks = append(remarks, "repairs: "+step.Repairs)
	}
	if step.Action == plan.Replace && step.KeepsOld {
		remarks = append(remarks, "RetainOnDelete keeps the old object")
	}
	return append(remarks, step.Options...)
}

func changeNote(change plan.Change) string {
	var notes []string
	if change.Drift {
		notes = append(notes, "drift")
	}
	switch {
	case change.Replace && change.New.HasUnknown():
		notes = append(notes, "may force replacement")
	case change.Replace:
		notes = append(notes, "forces replacement")
	}
	if change.Note != "" {
		notes = append(notes, change.Note)
	}
	if len(notes) == 0 {
		return ""
	}
	return "  (" + strings.Join(notes, "; ") + ")"
}

func skippedSteps(pl *plan.Plan) []*plan.Step {
	return slices.DeleteFunc(pl.All(), func(s *plan.Step) bool { return !s.Skipped || s.Kind != goal.Managed })
}

// skipped lists what --target and --exclude leave out.
func (p *page) skipped(pl *plan.Plan, all bool) {
	steps := skippedSteps(pl)
	if len(steps) == 0 {
		return
	}
	p.line(Bold, "\n  Skipped")
	for i, step := range steps {
		if i == mostDetailed && !all {
			p.line(Faint, indent+"and %d more", len(steps)-i)
			return
		}
		p.line(Faint, indent+"%s", step.URN.Label())
	}
}
