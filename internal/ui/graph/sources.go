package graph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/urn"
)

// OfState returns the graph of a stack as it is stored.
func OfState(title string, snapshot *state.Snapshot) *Graph {
	records := repair.Resources(snapshot)
	nodes, byKey := make([]*node, len(records)), map[state.Key]*node{}
	for i, r := range records {
		nodes[i] = recordNode(r, snapshot.Intents[r.Key])
		byKey[r.Key] = nodes[i]
	}
	for i, r := range records {
		nodes[i].linkAs(r, byKey)
	}
	return newGraph(title, nodes)
}

func (n *node) linkAs(r *state.Record, byKey map[state.Key]*node) {
	n.parent, n.needs = byKey[r.Parent], append(lookUp(byKey, r.Dependencies), byKey[r.Provider])
}

// unmanagedNode has no detail: a provider's settings may be credentials, and the id of
// an object that is only read may be a secret.
func unmanagedNode(u urn.URN, kind goal.Kind) *node {
	return &node{urn: u, kind: kind, look: unmanaged, word: string(kind)}
}

func recordNode(r *state.Record, intent *state.Intent) *node {
	if r.Kind != goal.Managed {
		return unmanagedNode(r.URN, r.Kind)
	}
	n := &node{urn: r.URN, kind: r.Kind, look: troubled}
	switch {
	case intent != nil:
		n.word = "unfinished"
	case r.Doomed:
		n.word = "old copy"
	case r.Gone:
		n.word = "gone"
	case r.Object.Problem != "":
		n.word = "needs repair"
	case r.Protect:
		n.look, n.word = stored, "protected"
	default:
		n.look = stored
	}
	var inputs bytes.Buffer
	if len(r.Object.Inputs) > 0 {
		_ = json.Indent(&inputs, display.Masked(r.Object.Inputs.Value()), "", "  ") // it is always JSON
	}
	n.detail = lines(r.Object.ID, r.Object.Problem, inputs.String())
	return n
}

// OfPlan returns the graph of a plan. The state that it starts from gives the edges of
// what it deletes.
func OfPlan(title string, p *plan.Plan, snapshot *state.Snapshot) *Graph {
	steps := p.All()
	nodes, byKey, byURN := make([]*node, len(steps)), map[state.Key]*node{}, map[urn.URN]*node{}
	for i, step := range steps {
		nodes[i] = stepNode(step, p.Mode)
		if step.Key != 0 {
			byKey[step.Key] = nodes[i]
		}
	}
	for i, step := range p.Steps {
		byURN[step.URN] = nodes[i]
	}
	for i, step := range steps {
		if i < len(p.Steps) {
			nodes[i].parent = byURN[step.Parent]
			nodes[i].needs = append(lookUp(byURN, slices.Concat(step.Dependencies, step.Implied)), byURN[step.Provider])
		} else if r := snapshot.Records[step.Key]; r != nil {
			nodes[i].linkAs(r, byKey)
		}
	}
	g := newGraph(title, nodes)
	g.warnings = p.Warnings
	if len(p.OutputChanges) > 0 {
		names := make([]string, len(p.OutputChanges))
		for i, change := range p.OutputChanges {
			names[i] = change.Path.String()
		}
		g.warnings = append(slices.Clip(g.warnings), "These outputs of the stack change: "+strings.Join(names, ", "))
	}
	return g
}

func stepNode(step *plan.Step, mode plan.Mode) *node {
	if step.Kind != goal.Managed {
		return unmanagedNode(step.URN, step.Kind)
	}
	n := &node{urn: step.URN, kind: step.Kind, detail: lines(step.Object.ID, step.Source)}
	n.look, n.word = lookOf(step)
	if step.DataLoss != "" {
		n.word = cmp.Or(n.word, string(step.Action)) + ", data loss"
	}
	if step.Notable() || len(step.Warnings) > 0 && !step.Skipped {
		n.detail = lines(unindent(display.StepText(step, mode)), step.Source)
	}
	return n
}

func lookOf(step *plan.Step) (look, string) {
	switch {
	case step.Skipped:
		return skipped, ""
	case step.Action == plan.Create:
		return created, ""
	case step.Action == plan.Update && step.Import:
		return updated, "import, update"
	case step.Action == plan.Update:
		return updated, ""
	case step.Action == plan.Replace && step.Maybe:
		return replaced, "may replace"
	case step.Action == plan.Replace:
		return replaced, ""
	case step.Action == plan.Delete && (step.Vanished || step.RetainOnDelete):
		return deleted, "forget"
	case step.Action == plan.Delete:
		return deleted, ""
	case step.Import:
		return recorded, "import"
	case step.MovedFrom != "":
		return recorded, "move"
	case step.Notable():
		return recorded, "options"
	}
	return unchanged, ""
}

func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// unindent drops the margins that a step has in a terminal.
func unindent(step string) string {
	return strings.TrimSpace(strings.ReplaceAll(step, "\n      ", "\n"))
}
