package rig

import (
	"context"
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const logicalName = "sample"

// Resource is a stack whose program declares one resource.
type Resource struct {
	// Object is what the state held after the last successful Up or Import.
	Object provider.Object

	stack *engine.Stack
	kind  string
}

func (r *Resource) token() string { return schema.Google + ":" + r.kind }

func (r *Resource) request(inputs value.Object) engine.Request {
	address := urn.New(r.stack.Name, r.stack.Project, "", r.token(), logicalName)
	return engine.Request{Mode: plan.Up, Program: program{URN: address, Kind: goal.Managed, Inputs: inputs, Timeout: time.Minute}}
}

// Up applies the inputs, provided that the plan is to do what is wanted.
func (r *Resource) Up(ctx context.Context, want plan.Action, inputs value.Object) error {
	req := r.request(inputs)
	req.Approve = func(p *plan.Plan) error { return expect(p, want) }
	if _, err := r.stack.Apply(ctx, req); err != nil {
		return err
	}
	snapshot, err := r.stack.Load(ctx)
	if err != nil {
		return err
	}
	for _, record := range snapshot.Records {
		r.Object = record.Object
	}
	return nil
}

// Settled fails unless the plan for the inputs is empty.
func (r *Resource) Settled(ctx context.Context, inputs value.Object) error {
	p, err := r.stack.Preview(ctx, r.request(inputs))
	if err != nil {
		return err
	}
	return expect(p, plan.Same)
}

func expect(p *plan.Plan, want plan.Action) error {
	steps := p.All()
	if len(steps) != 1 {
		return fmt.Errorf("the plan has %d steps", len(steps))
	}
	if steps[0].Action == want {
		return nil
	}
	var changed []string
	for _, c := range steps[0].Changes {
		changed = append(changed, fmt.Sprintf("%s: %s to %s", c.Path, c.Old, c.New))
	}
	return fmt.Errorf("the plan is %s, not %s: %q", steps[0].Action, want, changed)
}

// Import adopts an object, and fails unless the inputs found for it plan nothing.
func (r *Resource) Import(ctx context.Context, id string) error {
	err := r.stack.Edit(ctx, "import", true, func(e *engine.Editor) error {
		entry, err := e.ImportEntry(r.token(), logicalName, id)
		if err != nil {
			return err
		}
		r.Object = entry.Put[0].Object
		return e.Commit(entry)
	})
	if err != nil {
		return err
	}
	return r.Settled(ctx, r.Object.Inputs)
}

// Destroy deletes the resource, and fails if the state keeps anything.
func (r *Resource) Destroy(ctx context.Context) error {
	if _, err := r.stack.Apply(ctx, engine.Request{Mode: plan.Destroy}); err != nil {
		return err
	}
	snapshot, err := r.stack.Load(ctx)
	if err == nil && len(snapshot.Records)+len(snapshot.Intents) > 0 {
		return fmt.Errorf("the state still holds %s", r.Object.ID)
	}
	return err
}

type program goal.Goal

func (p program) Run(_ context.Context, _ goal.Info, monitor goal.Monitor) error {
	if err := monitor.Declare([]urn.URN{p.URN}); err != nil {
		return err
	}
	answered := make(chan struct{})
	monitor.Register(goal.Goal(p), func(goal.Result) { close(answered) })
	<-answered
	return nil
}
