package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

const (
	defaultLockTimeout = 5 * time.Minute
	defaultGrace       = 10 * time.Second
)

// Options adjust one run. The zero value covers the whole stack and approves any plan.
type Options struct {
	// Approve sees the plan, under the stack's lock, before any of its steps. An error
	// refuses it, and is returned by the run. The run then does nothing that the plan
	// did not show. Preview does not call it.
	Approve func(*Plan) error
	// Events is called for one event at a time, and never after the run has returned.
	// The run waits for it. A panic in Events or Approve stops the run with an error.
	Events func(Event)

	// Targets and Excludes narrow the run. Each is a resource's name, type, TYPE::NAME
	// or URN, with * for any text. One that matches nothing is an error.
	Targets, Excludes []string
	// Replace has Preview and Up replace these resources, given as for Targets, even if they have not changed.
	Replace []string
	// AllowDataLoss agrees to the loss of these resources' stored data, given as for Targets.
	// Without it, a run that would lose any fails with [ErrDataLoss] before its first step,
	// whatever Approve says. Destroy needs none, and Preview only marks the steps.
	AllowDataLoss []string
	// TrustState reads from the cloud only what the program changes, and so misses
	// other drift. It applies to Preview and Up.
	TrustState bool
	// ForceConflicts takes Kubernetes fields that other managers own.
	ForceConflicts bool

	// Parallel is how many calls to clouds may run at once. Zero means 64.
	Parallel int
	// LockTimeout is how long to wait for another run on the stack before failing with
	// [ErrLocked]. Zero means five minutes, and a negative value no wait.
	LockTimeout time.Duration
	// Grace is how long running steps may go on once the context has ended. Zero means
	// ten seconds, and a negative value no time.
	Grace time.Duration
}

// Result is what a run did. A run that fails returns as much as it came to.
type Result struct {
	// Plan is nil if the run failed before it had one.
	Plan *Plan
	// Summary counts the steps that were performed.
	Summary Summary
	// Outputs are the stack's outputs afterwards.
	Outputs map[string]Value
}

// Preview returns what Up would do, drift included, and changes no cloud. A plan that
// cannot be applied, such as one that deletes a protected resource, comes with an error.
// It waits for no lock.
func (s Stack) Preview(ctx context.Context, options Options) (*Plan, error) {
	result, err := s.run(ctx, plan.Up, options, func(st *engine.Stack, ctx context.Context, req engine.Request) (engine.Outcome, error) {
		_, err := st.Preview(ctx, req)
		return engine.Outcome{}, err
	})
	return result.Plan, err
}

// Up makes the cloud match the program.
func (s Stack) Up(ctx context.Context, options Options) (Result, error) {
	return s.run(ctx, plan.Up, options, (*engine.Stack).Apply)
}

// Refresh accepts into state what has changed in the cloud. Its plan's updates and
// deletes change state only, and the call is approval to forget what is gone, unless that
// held data or was protected. For a stack that was never made it fails with [ErrNoStack].
func (s Stack) Refresh(ctx context.Context, options Options) (Result, error) {
	return s.run(ctx, plan.Refresh, options, (*engine.Stack).Apply)
}

// Destroy deletes the stack's resources. The empty stack stays until [Stack.Remove]. For
// a stack that was never made it fails with [ErrNoStack].
func (s Stack) Destroy(ctx context.Context, options Options) (Result, error) {
	return s.run(ctx, plan.Destroy, options, (*engine.Stack).Apply)
}

type operation func(*engine.Stack, context.Context, engine.Request) (engine.Outcome, error)

func (s Stack) run(ctx context.Context, mode plan.Mode, options Options, operate operation) (Result, error) {
	switch {
	case mode == plan.Up && s.Program == nil:
		return Result{}, &Error{
			Field: "Stack.Program", Cause: errors.New("the stack has no program"), Next: "set it, or call Destroy to delete every resource",
		}
	case options.Parallel < 0:
		return Result{}, &Error{
			Field: "Options.Parallel", Cause: fmt.Errorf("%d is negative", options.Parallel), Next: "leave it zero for the default",
		}
	}
	r := &run{Options: options}
	r.wanted, r.stop = context.WithCancelCause(conda.WithInstalls(ctx, false))
	defer r.stop(nil)
	req := r.request(mode)
	req.Consent = engine.Consent{Patterns: options.AllowDataLoss, All: s.Project.Sandbox != nil && s.Project.Sandbox.Disposable}
	if s.Program != nil {
		req.Program = program.Inline(s.Program)
	}
	runOptions := workspace.RunOptions{
		Parallel: options.Parallel, LockTimeout: cmp.Or(options.LockTimeout, defaultLockTimeout), Events: r.emit,
		Force: func() bool { return options.ForceConflicts },
	}
	err := s.open(ctx, runOptions, func(w *workspace.Workspace) error {
		working, end := outlast(r.wanted, cmp.Or(options.Grace, defaultGrace))
		defer end()
		outcome, err := operate(w.Stack, working, req)
		r.result.Summary, r.result.Outputs = Summary(outcome.Summary), valuesOf(outcome.Outputs)
		return err
	})
	return r.result, r.explain(ctx, err)
}

// run carries one call's plan and events from the engine to the caller's functions.
type run struct {
	Options
	// wanted ends when no new step may start.
	wanted context.Context
	stop   context.CancelCauseFunc

	result Result
	// refusal and eventPanic are kept aside, so that the engine does not reword them.
	refusal, eventPanic error
}

var errRefused = errors.New("the plan was not approved")

func (r *run) request(mode plan.Mode) engine.Request {
	req := engine.Request{
		Mode: mode, Selection: plan.Selection{Targets: r.Targets, Excludes: r.Excludes}, TrustState: r.TrustState && mode == plan.Up,
		Stop: r.wanted.Done(), Show: func(p *plan.Plan) { r.result.Plan = planOf(p) }, Approve: r.approve,
	}
	if mode == plan.Up {
		req.Selection.Replaces = r.Replace
	} else {
		req.Expect = func(*state.Snapshot) error { return nil } // so that a missing stack is not made
	}
	return req
}

func (r *run) approve(*plan.Plan) error {
	if r.Approve != nil {
		r.refusal = guard("Approve", func() error { return r.Approve(r.result.Plan) })
		if r.refusal != nil {
			return errRefused
		}
	}
	return r.wanted.Err()
}

func (r *run) emit(event engine.Event) {
	if r.Events == nil || r.eventPanic != nil || !isPublic(event) {
		return
	}
	r.eventPanic = guard("Events", func() error {
		r.Events(eventOf(event))
		return nil
	})
	if r.eventPanic != nil {
		r.stop(r.eventPanic)
	}
}

// explain adds to a run's error what only the caller's side knows.
func (r *run) explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		for _, reason := range []error{ctx.Err(), context.Cause(ctx)} {
			if !errors.Is(err, reason) {
				err = errors.Join(err, reason)
			}
		}
	}
	if r.refusal != nil {
		err = errors.Join(err, r.refusal)
	}
	return errors.Join(err, r.eventPanic)
}

// guard keeps a panic in the caller's function from ending other stacks' runs.
func guard(name string, call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in Options.%s: %v\n%s", name, cause, debug.Stack())
		}
	}()
	return call()
}

// outlast returns a context that ends a while after its parent.
func outlast(parent context.Context, while time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	context.AfterFunc(parent, func() {
		select {
		case <-time.After(while):
			cancel()
		case <-ctx.Done():
		}
	})
	return ctx, cancel
}
