// Package adopt brings objects that exist already under a stack. Every way to adopt goes
// through one pipeline:
//
//	source -> records -> generated code -> trial plan -> one write
//
// All before the write happens on a draft of the state, in memory. So an adoption that
// fails or is killed leaves the state as it was, and no adoption can change a cloud.
// Where the objects come from is the business of a Source, in the folders below.
package adopt

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
)

// Source is where an adoption's resources come from. Its methods are called once each, in
// this order, while the stack is locked.
type Source interface {
	// Records adds the resources to the draft. It may return some as Imports instead.
	Records(ctx context.Context, draft *Draft) ([]Import, error)
	// WriteCode writes whatever the program lacks to declare them.
	WriteCode(ctx context.Context) error
	// Undo is called only if the adoption fails after WriteCode has begun.
	Undo(ctx context.Context) error
}

// Reviser is a Source that can do without those of its resources that fail their trial.
// Its methods are called once for each try, and Records returns no Imports.
type Reviser interface {
	Source
	// Judge fails unless a trial plan changes nothing but the state.
	Judge(*plan.Plan) error
	// Keep is called when a trial has passed, before the state is written.
	Keep() error
	// Revise is called, after Undo, with a try's error and its plan, if it got that far. It reports whether to try again.
	Revise(trial *plan.Plan, err error) bool
}

// ErrNotEmpty is the cause of the error for a trial plan with changes that nobody accepted.
var ErrNotEmpty = errors.New("the plan is not empty")

// Pipeline adopts resources into one stack.
type Pipeline struct {
	Stack *engine.Stack
	// Command names the adoption in the stack's lock and history.
	Command string
	// Trial is the run that compares the draft with the program. With no Program there is no
	// trial: `purlin import` prints its code, so the program cannot have it yet.
	Trial engine.Request
	// Accept, if set, sees a trial plan that has changes, and may let the adoption go on.
	Accept func(*plan.Plan) error
	// TakesCharts lets the program make the records of its charts, which the source does not have.
	TakesCharts bool
	// Stored, if set, is called once the state is written.
	Stored func()
}

// Run adopts the source's resources in one write, or leaves the state as it was. It returns
// the last trial plan if it got that far, even with an error.
func (p Pipeline) Run(ctx context.Context, source Source) (trial *plan.Plan, err error) {
	holder := state.NewHolder(p.Command)
	writer, err := p.Stack.Lock(ctx, p.Command, p.Trial.Stop)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()

	for {
		trial, err = p.runOnce(ctx, source, writer, holder)
		reviser, ok := source.(Reviser)
		if err == nil || !ok || ctx.Err() != nil || !reviser.Revise(trial, err) {
			return trial, err
		}
	}
}

func (p Pipeline) runOnce(ctx context.Context, source Source, writer state.Writer, holder state.Holder) (trial *plan.Plan, err error) {
	draft, err := newDraft(ctx, p.Stack)
	if err != nil {
		return nil, err
	}
	imports, err := source.Records(ctx, draft)
	if err != nil {
		return nil, err
	}
	err = source.WriteCode(ctx)
	if err == nil {
		trial, err = p.try(ctx, draft, source, imports)
	}
	// What is left to do outlasts an interrupt.
	ctx = context.WithoutCancel(ctx)
	if err == nil {
		err = p.write(ctx, writer, holder, draft)
	}
	if err != nil {
		return trial, errors.Join(err, source.Undo(ctx))
	}
	return trial, nil
}

// try plans the program against the draft, once that has the imports too.
func (p Pipeline) try(ctx context.Context, draft *Draft, source Source, imports []Import) (*plan.Plan, error) {
	if p.Trial.Program == nil {
		return nil, nil
	}
	if reviser, ok := source.(Reviser); ok {
		return complete(ctx, draft, p.Trial, reviser)
	}
	if len(imports) > 0 {
		if trial, err := importAll(ctx, draft, p.Trial, imports); err != nil {
			return trial, err
		}
	}
	trial, err := p.preview(ctx, draft)
	if err != nil || !trial.HasChanges() {
		return trial, err
	}
	if p.Accept == nil {
		return trial, NotEmpty()
	}
	return trial, p.Accept(trial)
}

func (p Pipeline) preview(ctx context.Context, draft *Draft) (*plan.Plan, error) {
	if p.TakesCharts {
		return previewWithCharts(ctx, draft, p.Trial)
	}
	return draft.Stack.Preview(ctx, p.Trial)
}

// complete applies the program to the draft if the source allows its plan. That gives the records the
// dependencies and options of the code, and the stack its components and outputs.
func complete(ctx context.Context, draft *Draft, req engine.Request, source Reviser) (trial *plan.Plan, err error) {
	req.Show, req.Approve, req.Expect = func(p *plan.Plan) { trial = p }, source.Judge, CheckSettled
	if _, err := draft.Stack.Apply(ctx, req); err != nil {
		return trial, err
	}
	return trial, source.Keep()
}

// NotEmpty returns the error for a trial plan with changes.
func NotEmpty() error {
	return &diag.Error{
		Cause: ErrNotEmpty,
		Next:  "make the program match the cloud, or apply the stack's other changes, and run this again",
	}
}

// write stores all that the draft has gained, as one entry.
func (p Pipeline) write(ctx context.Context, writer state.Writer, holder state.Holder, draft *Draft) error {
	if !draft.changed() {
		return nil
	}
	entry, err := seal(p.Stack, changes(draft.original, draft.State(), holder))
	if err != nil {
		return err
	}
	if err := writer.Append(ctx, entry); err != nil {
		return err
	}
	if p.Stored != nil {
		p.Stored()
	}
	return nil
}
