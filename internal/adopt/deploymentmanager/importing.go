package deploymentmanager

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// importing runs a program as if some of its resources had the option Import. So the
// engine stores only what the program declares, and the code keeps no trace of it.
type importing struct {
	program goal.Program
	ids     map[urn.URN]string
}

func (i importing) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	return i.program.Run(ctx, info, importMonitor{monitor, i.ids})
}

type importMonitor struct {
	goal.Monitor
	ids map[urn.URN]string
}

func (m importMonitor) Register(g goal.Goal, reply func(goal.Result)) {
	if id, ok := m.ids[g.URN]; ok && g.Kind == goal.Managed {
		g.ID = value.String(id)
	}
	m.Monitor.Register(g, reply)
}

// importAll imports the members that the stack lacks, if the plan holds nothing else.
func (a *Adoption) importAll(ctx context.Context, program goal.Program) error {
	ids := map[urn.URN]string{}
	for _, m := range a.members {
		if !m.managed {
			ids[m.urn] = m.id
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var planned []*plan.Step
	// An interrupt reaches the engine as Stop, and the undoing must outlast it.
	steady := context.WithoutCancel(ctx)
	_, err := a.w.Stack.Apply(steady, engine.Request{
		Mode: plan.Up, Program: importing{program, ids}, Stop: ctx.Done(), Expect: checkSettled,
		Approve: func(p *plan.Plan) error {
			if err := errors.Join(a.checkEmpty(p, ids), a.checkDeclared(p, ids)); err != nil {
				return err
			}
			planned = p.Steps
			return nil
		},
	})
	if err != nil && planned != nil {
		return errors.Join(err, a.forget(steady, planned))
	}
	return err
}

// checkSettled keeps the engine from finishing another run's writes.
func checkSettled(stored *state.Snapshot) error {
	if len(stored.Intents) > 0 {
		return &diag.Error{Cause: errors.New("an earlier run on the stack did not finish"), Next: "run `purlin up` to settle it, and then this again"}
	}
	return nil
}

// checkEmpty fails if a plan does more than import the given resources as they are.
func (a *Adoption) checkEmpty(p *plan.Plan, ids map[urn.URN]string) error {
	a.Summary = p.Summary()
	if !slices.ContainsFunc(p.All(), func(s *plan.Step) bool { return s.Notable() && (ids[s.URN] == "" || s.Action != plan.Same) }) {
		return nil
	}
	a.Differences = p
	return &diag.Error{Cause: errors.New("the plan is not empty"), Next: "make the program match the cloud, or apply the stack's other changes, and run this again"}
}

func (a *Adoption) checkDeclared(p *plan.Plan, ids map[urn.URN]string) error {
	declared := map[urn.URN]bool{}
	for _, step := range p.Steps {
		declared[step.URN] = step.Import
	}
	var problems []error
	for _, m := range a.members {
		if ids[m.urn] != "" && !declared[m.urn] {
			problems = append(problems, &diag.Error{
				Resource: m.urn, Cause: errors.New("the deployment has it, and the program does not declare it"),
				Next: fmt.Sprintf("get its code from `purlin import %s %q %s`, or delete %s to have that written again", m.token, m.urn.Name(), m.id, a.fileName()),
			})
		}
	}
	return errors.Join(problems...)
}

// forget takes out of state what a failed run imported, and the edges to it.
func (a *Adoption) forget(ctx context.Context, planned []*plan.Step) error {
	return a.w.Stack.Edit(ctx, command, false, func(e *engine.Editor) error {
		var entry state.Entry
		stored := e.State()
		current := stored.Current()
		for _, step := range planned {
			if r := current[step.URN]; r != nil && step.Import {
				entry.Remove, entry.Notes = append(entry.Remove, r.Key), append(entry.Notes, state.Note{URN: r.URN, Action: "forget"})
			}
		}
		removed := func(key state.Key) bool { return slices.Contains(entry.Remove, key) }
		for _, r := range stored.Sorted() {
			if !removed(r.Key) && slices.ContainsFunc(r.Dependencies, removed) {
				kept := *r
				kept.Dependencies = slices.DeleteFunc(slices.Clone(r.Dependencies), removed)
				entry.Put = append(entry.Put, &kept)
			}
		}
		return e.Commit(entry)
	})
}
