package display

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
)

// mostMarkdown is in bytes. It leaves a workflow room for lines of its own under
// GitHub's limit of 65,536 characters in a comment.
const mostMarkdown = 60_000

// Markdown is the display of a preview for a pull request, written once the run ends.
// All text that is not Purlin's own stands in code, where no markup has a meaning.
type Markdown struct {
	Out io.Writer
	// Log is told of events as they happen.
	Log Display
	// Title names the stack.
	Title string
	// Verbose summarizes no change. The whole is still cut to fit a comment.
	Verbose bool

	mu      sync.Mutex
	plan    *plan.Plan
	notices []string
	printed []string
}

// Plan implements Display.
func (m *Markdown) Plan(p *plan.Plan) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.plan = p
}

// Event implements Display.
func (m *Markdown) Event(e engine.Event) {
	m.Log.Event(e)
	m.mu.Lock()
	defer m.mu.Unlock()
	switch e.Type {
	case engine.Printed:
		m.printed = append(m.printed, item(Plain, e.Text))
	case engine.Notice:
		m.notices = append(m.notices, item(Plain, "note: "+e.Text))
	}
}

// End implements Display.
func (m *Markdown) End(e Ending) {
	m.Log.End(Ending{}) // it may hold lines back
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.plan
	if p == nil {
		p = &plan.Plan{}
	}
	var problems []string
	for _, problem := range diag.Split(e.Err) {
		problems = append(problems, item(Plain, strings.TrimSpace(problem.Error())))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "### Purlin plan%s\n\n%s\n", codeSpan(": ", m.Title), verdict(p, e.Err))
	for _, s := range []section{
		{title: "Errors", items: problems, most: mostMarkdown / 4},
		{title: "Data that is lost for good", items: dataLosses(p), most: mostMarkdown / 5},
		{title: "Replacements and deletions", items: losses(p), most: mostMarkdown / 3},
		{title: "Warnings", items: warnings(p), most: mostMarkdown / 10},
		{title: "Changes", items: changes(p, m.Verbose), folded: true, most: mostMarkdown, spare: mostMarkdown / 10},
		{title: "Skipped", items: skips(p), folded: true, most: mostMarkdown / 30},
		{title: "Notes, and what the program printed", items: append(m.notices, m.printed...), folded: true, most: mostMarkdown},
	} {
		out.WriteString(s.render(min(s.most, mostMarkdown-out.Len()-s.spare)))
	}
	_, _ = io.WriteString(m.Out, out.String()) // a closed pipe must not stop a run
}

func verdict(p *plan.Plan, err error) string {
	summary := p.Summary()
	tally := counts(summary, "%d to create", "%d to update", "%d to replace", "%d to delete")
	switch {
	case err != nil && p.HasChanges():
		return "**The plan failed, and may be incomplete.** So far: " + tally + "."
	case err != nil:
		return "**The plan failed.**"
	case !p.HasChanges() && len(p.OutputChanges) > 0:
		return "**No changes to resources:** " + tally + ". Outputs change."
	case !p.HasChanges():
		return "**No changes:** " + tally + "."
	case len(p.LosingData()) > 0:
		return "**" + tally + ".**\n\n> [!CAUTION]\n> This plan loses stored data."
	case summary.Replace+summary.Delete > 0:
		return "**" + tally + ".**\n\n> [!CAUTION]\n> This plan replaces or deletes resources."
	}
	return "**" + tally + ".**"
}

func loses(step *plan.Step) bool {
	return step.Notable() && (step.Action == plan.Replace || step.Action == plan.Delete)
}

// losses lists each replacement, with the fields that force it, and each deletion.
func losses(p *plan.Plan) (items []string) {
	for _, step := range p.All() {
		if !loses(step) {
			continue
		}
		text, separator := step.URN.Label()+"  "+headline(step, p.Mode), ", because of "
		for _, change := range step.Changes {
			if change.Replace {
				text, separator = text+separator+change.Path.String(), ", "
			}
		}
		items = append(items, item(VerbsOf(step.Action).Color, text))
	}
	return items
}

func dataLosses(p *plan.Plan) (items []string) {
	for _, step := range p.LosingData() {
		items = append(items, item(Red, dataLossLine(step)+"\n"+step.DataLoss))
	}
	return items
}

func warnings(p *plan.Plan) (items []string) {
	for _, warning := range p.Warnings {
		items = append(items, item(Yellow, warning))
	}
	for _, step := range p.All() {
		for _, warning := range step.Warnings {
			if !step.Skipped {
				items = append(items, item(Yellow, step.URN.Label()+": "+warning))
			}
		}
	}
	return items
}

// changes has the riskiest steps first, so that those are the last to be cut.
func changes(p *plan.Plan, verbose bool) (items []string) {
	for _, action := range []plan.Action{plan.Replace, plan.Delete, plan.Update, plan.Same, plan.Create} {
		for _, step := range p.All() {
			if step.Notable() && step.Action == action {
				diff := page{diff: true, verbose: verbose}
				diff.step(step, p.Mode, true)
				items = append(items, diff.String())
			}
		}
	}
	if len(p.OutputChanges) > 0 {
		diff := page{diff: true, verbose: verbose}
		diff.outputs(p)
		items = append(items, diff.String())
	}
	return items
}

func skips(p *plan.Plan) (items []string) {
	for _, step := range skippedSteps(p) {
		items = append(items, item(Plain, step.URN.Label()))
	}
	return items
}
