package adopt

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Import is an object whose record is made from the program's declaration of it, as if that
// had the option purlin.Import. So the record has the dependencies and options of the code,
// even where the user has edited it.
type Import struct {
	URN urn.URN
	ID  string
	// IfUndeclared is the error for a program that does not declare the resource.
	IfUndeclared error
}

// CheckSettled fails if a run has left steps open. A source with Imports calls it before it
// writes any code, since the program cannot be applied to such a draft.
func CheckSettled(stored *state.Snapshot) error {
	if len(stored.Intents) == 0 {
		return nil
	}
	return &diag.Error{
		Cause: errors.New("an earlier run on the stack did not finish"),
		Next:  "run `purlin up` to settle it, and then this again",
	}
}

// importAll applies the program to the draft, if its plan does nothing but the imports.
func importAll(ctx context.Context, draft *Draft, req engine.Request, imports []Import) (trial *plan.Plan, err error) {
	ids := make(map[urn.URN]string, len(imports))
	for _, i := range imports {
		ids[i.URN] = i.ID
	}
	req.Program, req.Expect = importingProgram{req.Program, ids}, CheckSettled
	req.Approve = func(p *plan.Plan) error {
		trial = p
		return errors.Join(checkOnlyImports(p, ids), checkDeclared(p, imports))
	}
	_, err = draft.Stack.Apply(ctx, req)
	return trial, err
}

// checkOnlyImports fails if a plan does more than import the given resources as they are.
func checkOnlyImports(p *plan.Plan, ids map[urn.URN]string) error {
	doesMore := func(step *plan.Step) bool {
		if ids[step.URN] != "" && step.Action == plan.Same {
			return false
		}
		return step.Notable()
	}
	if slices.ContainsFunc(p.All(), doesMore) {
		return NotEmpty()
	}
	return nil
}

func checkDeclared(p *plan.Plan, imports []Import) error {
	imported := map[urn.URN]bool{}
	for _, step := range p.Steps {
		imported[step.URN] = step.Import
	}
	var problems []error
	for _, i := range imports {
		if !imported[i.URN] {
			problems = append(problems, i.IfUndeclared)
		}
	}
	return errors.Join(problems...)
}

// importingProgram gives some of a program's resources the option Import, so that the code
// keeps no trace of the adoption.
type importingProgram struct {
	program goal.Program
	ids     map[urn.URN]string
}

func (p importingProgram) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	return p.program.Run(ctx, info, importingMonitor{monitor, p.ids})
}

type importingMonitor struct {
	goal.Monitor
	ids map[urn.URN]string
}

func (m importingMonitor) Register(g goal.Goal, reply func(goal.Result)) {
	if id, ok := m.ids[g.URN]; ok && g.Kind == goal.Managed {
		g.ID = value.String(id)
	}
	m.Monitor.Register(g, reply)
}
