package display

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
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
		p.line(bold, "%s", t.Title)
		for _, warning := range pl.Warnings {
			p.line(yellow, "warning: %s", warning)
		}
		for _, step := range pl.All() {
			if step.Notable() || len(step.Warnings) > 0 && !step.Skipped {
				p.step(step, pl.Mode, detailed)
			}
		}
		p.skipped(pl, t.Verbose)
		p.outputs(pl)
		if !detailed {
			p.line(faint, "\n--verbose lists the fields of the new resources.")
		}
		switch {
		case !pl.HasChanges() && len(pl.OutputChanges) > 0:
			p.line(bold, "\nNo changes to resources: %d unchanged.", summary.Same)
		case !pl.HasChanges():
			p.line(bold, "\nNo changes: %d unchanged.", summary.Same)
		case pl.Mode == plan.Refresh:
			p.line(bold, "\nDrift to accept into state: %s.", counts(summary, "", "%d changed", "", "%d gone"))
		default:
			p.line(bold, "\nPlan: %s.", counts(summary, "%d to create", "%d to update", "%d to replace", "%d to delete"))
		}
	})
}

func (p *page) outputs(pl *plan.Plan) {
	if len(pl.OutputChanges) > 0 {
		p.line(bold, "\n  Outputs")
	}
	for _, change := range pl.OutputChanges {
		p.change(change, "")
	}
}

func (p *page) step(step *plan.Step, mode plan.Mode, detailed bool) {
	v := verbsOf(step.Action)
	if detailed {
		p.line(none, "")
	}
	p.line(v.color, "  %s %s  %s", v.sign, step.URN.Label(), headline(step, mode))
	for _, remark := range remarks(step) {
		p.line(none, indent+"%s", remark)
	}
	switch {
	case step.Action == plan.Create && detailed:
		p.change(value.Change{New: step.Object.Inputs.Value()}, "")
	case step.Action == plan.Delete && step.Object.ID != "":
		p.line(faint, indent+"%s", step.Object.ID)
	}
	for _, change := range step.Changes {
		p.change(change.Change.Change, changeNote(change))
	}
	for _, warning := range step.Warnings {
		p.line(yellow, indent+"warning: %s", warning)
	}
}

func headline(step *plan.Step, mode plan.Mode) string {
	order := " (the new one is made first)"
	if step.DeleteFirst {
		order = " (the old one is deleted first)"
	}
	switch {
	case mode == plan.Refresh && step.Action == plan.Update:
		return "changed outside Purlin"
	case step.Action == plan.Delete && step.Vanished:
		return "forget (it is gone already)"
	case step.Action == plan.Delete && step.RetainOnDelete:
		return "forget (RetainOnDelete keeps the object)"
	case step.Action == plan.Delete && step.DeleteFirst:
		return "delete (first, to make way)"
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
	if step.MakesWayFor != "" {
		remarks = append(remarks, "it cannot stay while "+step.MakesWayFor.Label()+" is deleted and made again")
	}
	if step.Repairs != "" {
		remarks = append(remarks, "repairs: "+step.Repairs)
	}
	if step.Action == plan.Replace && step.RetainOnDelete {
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

// change writes one line for each leaf that changes, and long text by line.
func (p *page) change(c value.Change, note string) {
	switch whole := c.New; {
	case c.Old.IsNull() || c.New.IsNull():
		v := verbsOf(plan.Create)
		if whole.IsNull() {
			v, whole = verbsOf(plan.Delete), c.Old
		}
		leaves(c.Path, whole, func(at value.Path, leaf value.Value) {
			if !isLongText(leaf) {
				p.line(v.color, indent+"%s %s: %s%s", v.sign, at, show(leaf), note)
				return
			}
			p.line(v.color, indent+"%s %s:%s", v.sign, at, note)
			for line := range strings.Lines(leaf.Text()) {
				p.line(v.color, indent+"    %s", strings.TrimSuffix(line, "\n"))
			}
		})
	case isText(c.Old) && isText(c.New) && (isLongText(c.Old) || isLongText(c.New)):
		p.line(yellow, indent+"~ %s:%s", c.Path, note)
		for _, line := range lineDiff(c.Old.Text(), c.New.Text()) {
			p.line(map[byte]color{'+': green, '-': red, '@': faint}[line[0]], indent+"    %s", line)
		}
	default:
		p.line(yellow, indent+"~ %s: %s → %s%s", c.Path, show(c.Old), show(c.New), note)
	}
}

func lineDiff(before, after string) []string {
	const headerLines = 3
	lines := strings.Split(strings.TrimSuffix(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n"), "\n")
	return lines[min(headerLines, len(lines)):]
}

func leaves(at value.Path, v value.Value, visit func(value.Path, value.Value)) {
	nested := slices.ContainsFunc(v.Items(), func(item value.Value) bool { return item.Kind() == value.KindObject })
	switch {
	case v.IsSecret() || len(v.Fields()) == 0 && !nested:
		if len(at) > 0 {
			visit(at, v)
		}
	case nested:
		for i, item := range v.Items() {
			leaves(at.Append(value.Index(i)), item, visit)
		}
	default:
		for _, key := range v.Fields().Keys() {
			leaves(at.Append(value.Key(key)), v.Fields()[key], visit)
		}
	}
}

func isText(v value.Value) bool { return v.Kind() == value.KindString && !v.IsSecret() }

func isLongText(v value.Value) bool {
	return isText(v) && strings.Contains(strings.TrimSuffix(v.Text(), "\n"), "\n")
}

func show(v value.Value) string {
	switch {
	case v.IsUnknown():
		return "(known after apply)"
	case v.IsSecret():
		return secrets.Mask
	}
	return v.String()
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
	p.line(bold, "\n  Skipped")
	for i, step := range steps {
		if i == mostDetailed && !all {
			p.line(faint, indent+"and %d more", len(steps)-i)
			return
		}
		p.line(faint, indent+"%s", step.URN.Label())
	}
}
