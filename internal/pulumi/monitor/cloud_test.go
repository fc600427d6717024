package monitor_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/value"
)

const thing = "toy:core/v1:Thing"

// cloud holds things by their id, REGION/NAME. Creating one named "broken" fails.
type cloud struct {
	mu     sync.Mutex
	things map[string]provider.Object
}

func (c *cloud) ids() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.things))
}

func (c *cloud) get(id string) *provider.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	if object, ok := c.things[id]; ok {
		return &object
	}
	return nil
}

// region is the cloud's provider.
type region struct {
	provider.InProcess
	*cloud
	name value.Value
}

func (r region) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	id := r.name.Text() + "/" + req.Inputs["name"].Text()
	return provider.Checked{Object: provider.Object{ID: id, Identity: id, Inputs: req.Inputs}}, nil
}

func (region) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, _ error) {
	if req.New == nil {
		return plan, nil
	}
	if req.Old != nil {
		for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
			plan.Changes = append(plan.Changes, provider.Change{Change: change})
		}
	}
	plan.Outputs = value.Object{"name": req.New.Inputs["name"], "status": value.Object{"ip": value.Unknown()}.Value()}
	return plan, nil
}

func (region) Recover(context.Context, provider.Mutation) (*provider.Object, error) {
	return nil, errors.New("no write to this cloud has an unknown outcome")
}

func (r region) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	return r.get(stored.Object.ID), nil
}

func (r region) Lookup(_ context.Context, req provider.LookupRequest) (*provider.Object, error) {
	return r.get(r.name.Text() + "/" + req.ID), nil
}

func (r region) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := *m.New
	if object.Inputs["name"].Text() == "broken" {
		return object, provider.Failed(errors.New("out of stock"), nil)
	}
	object.Outputs = object.Inputs.Value().Reveal().Fields().Clone()
	object.Outputs["status"] = value.Object{"ip": value.String("10.0.0.1")}.Value()
	object.Outputs["token"] = value.String("minted-for-" + object.ID)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.things[object.ID] = object
	return object, nil
}

func (r region) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return r.Create(ctx, m)
}

func (r region) Delete(_ context.Context, m provider.Mutation) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.things, m.Old.ID)
	return nil
}

// toy is the cloud's dialect. Its setting "flavour" is for Goal alone.
type toy struct{ dialect.Dialect }

func (toy) Settings(settings value.Object) (value.Object, error) {
	return settings.With(value.Keys("flavour"), value.Value{}), nil
}

func (toy) Goal(g goal.Goal, settings value.Object) (goal.Goal, error) {
	if g.Kind == goal.Managed {
		g.Inputs = g.Inputs.With(value.Keys("name"), value.String(g.URN.Name())).With(value.Keys("flavour"), settings["flavour"])
	}
	return g, nil
}

func (toy) Result(_ goal.Goal, result goal.Result) goal.Result {
	result.Outputs = result.Outputs.With(value.Keys("translated"), value.Bool(true))
	return result
}

func (toy) Invoke(ctx context.Context, call dialect.Invocation) (value.Object, error) {
	switch call.Token {
	case "toy:core/v1:getThing":
		return call.Lookup(ctx, thing, call.Args["name"].Text())
	case thing + "/address":
		return value.Object{"ip": call.Self.Get("status", "ip"), "arguments": value.Int(int64(len(call.Args)))}, nil
	}
	return nil, errors.New("no such function")
}
