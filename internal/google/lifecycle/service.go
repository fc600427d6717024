package lifecycle

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// serviceOf returns the identity of the service that an object's API must have enabled, if that is known.
func (k *apiType) serviceOf(object *provider.Object) string {
	if k == nil || object == nil || k.resource.Lifecycle == schema.Service {
		return ""
	}
	project := object.Inputs["project"].Text()
	if name, ok := k.placeOf(object); ok && name.Project() != "" {
		project = name.Project()
	}
	if project == "" || object.Inputs["project"].IsSecret() {
		return ""
	}
	return resname.Name{Service: "serviceusage", Segments: []string{"projects", project, "services", k.service + ".googleapis.com"}}.Identity()
}

// needService orders an object after the enabling of its API, if the program declares that.
func (k *apiType) needService(object *provider.Object) {
	if need := (provider.Need{Identity: k.serviceOf(object)}); need.Identity != "" && !slices.Contains(object.Needs, need) {
		object.Needs = append(slices.Clone(object.Needs), need)
	}
}

// service turns an API on for a project.
type service struct {
	kind   *apiType
	recent *recentWrites
}

func (p service) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	name, checked, err := p.kind.place(ctx, p.kind.self, req)
	if err != nil || name.Segments == nil {
		return checked, err
	}
	if !strings.Contains(name.Last(), ".") || strings.ContainsAny(name.Last(), "/ ") {
		return checked, fieldError(p.kind.rest.IDArg, "write it like compute.googleapis.com", "%q is not the name of a service", name.Last())
	}
	checked.Object = p.objectAt(name, checked.Inputs, nil)
	p.recent.declare(checked.Identity, p.kind.rules().Settles)
	return checked, nil
}

func (p service) objectAt(name resname.Name, inputs, live value.Object) provider.Object {
	project := resname.Name{Service: "cloudresourcemanager", Segments: name.Segments[:2]}
	object := provider.Object{
		ID: p.kind.version + resname.Join(name.Segments), Identity: name.Identity(), Inputs: inputs, Private: placed(name),
		Needs: []provider.Need{{Identity: project.Identity(), Bound: true}},
	}
	if !inputs["disableOnDestroy"].Bool() {
		object.Private[model.DeleteWarningKey] = value.String("the service stays enabled")
	}
	if live != nil { // the rest of its configuration is large, and none of the project's
		object.Outputs = over(without(live, "config"), inputs).With(value.Keys("config", "name"), live.Get("config", "name"))
	}
	return object
}

func (p service) Compare(_ context.Context, req provider.PlanRequest) (provider.Plan, error) {
	stored := changes(req, false, "disableDependentServices", "disableOnDestroy")
	return provider.Plan{Changes: append(p.kind.placeChanges(p.kind.self, req), stored...)}, nil
}

func (p service) Predict(_ context.Context, req provider.PlanRequest, _ []provider.Change) (provider.Plan, error) {
	if req.Old != nil {
		return provider.Plan{Outputs: p.kind.updated(*req.Old, *req.New).Outputs}, nil
	}
	return provider.Plan{Outputs: req.New.Inputs}, nil
}

// enabled returns the object, or nil if the service is off.
func (p service) enabled(ctx context.Context, name resname.Name, inputs value.Object) (*provider.Object, error) {
	live, err := p.kind.fetchTwice(ctx, p.kind.request(p.kind.rest.Get, name))
	if live["state"].Text() != "ENABLED" {
		return nil, err
	}
	object := p.objectAt(name, inputs, live)
	return &object, nil
}

// isTurned reports whether the service is on, or off.
func (p service) isTurned(ctx context.Context, name resname.Name, on bool) (bool, error) {
	object, err := p.enabled(ctx, name, nil)
	return err == nil && (object != nil) == on, err
}

func (p service) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	name, err := p.kind.storedPlace(p.kind.self, &stored.Object)
	if err != nil || p.kind.host.Offline() {
		return &stored.Object, err
	}
	return p.enabled(ctx, name, stored.Object.Inputs)
}

func (p service) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	name, err := p.kind.named(p.kind.self, req.ID)
	if err != nil {
		return nil, err
	}
	if req.Like != nil && req.Like.Identity == name.Identity() {
		return p.enabled(ctx, name, req.Like.Inputs)
	}
	return p.enabled(ctx, name, value.Object{"project": value.String(name.Project()), p.kind.rest.IDArg: value.String(name.Last())})
}

// Create takes a service that is on already as it is, since projects start with many.
func (p service) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a := p.kind.host.Begin(m)
	object, err := p.enable(ctx, a)
	if err != nil {
		return provider.Object{}, a.Conclude(err, nil)
	}
	return *object, nil
}

func (p service) enable(ctx context.Context, a *rest.Attempt) (*provider.Object, error) {
	wanted := a.Mutation.New
	name, err := p.kind.storedPlace(p.kind.self, wanted)
	if err != nil {
		return nil, a.InDoubt(err)
	}
	if object, err := p.enabled(ctx, name, wanted.Inputs); object != nil || err != nil {
		return object, a.InDoubt(err)
	}
	if err := p.turn(ctx, a, name, true, value.Object{}); err != nil {
		return nil, err
	}
	for pace := p.kind.host.Polling(accountLag); ; {
		if object, err := p.enabled(ctx, name, wanted.Inputs); object != nil || err != nil {
			return object, a.InDoubt(err)
		}
		if pace.Spent() {
			return nil, fieldError(p.kind.rest.IDArg, "try again later", "the call to enable %s succeeded, but it is still off", name.Last())
		}
		if err := pace.Pause(ctx); err != nil {
			return nil, a.InDoubt(err)
		}
	}
}

// Update makes no call: all that can change is what a delete does.
func (p service) Update(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := p.kind.updated(*m.Old, *m.New)
	object.Private = m.New.Private
	return object, nil
}

// updated returns an object with new arguments, and its other outputs as they were.
func (k *apiType) updated(old, next provider.Object) provider.Object {
	old.Outputs, old.Inputs = over(without(old.Outputs, old.Inputs.Keys()...), next.Inputs), next.Inputs
	return old
}

func (p service) Delete(ctx context.Context, m provider.Mutation) error {
	if !m.Old.Inputs["disableOnDestroy"].Bool() {
		return nil
	}
	a := p.kind.host.Begin(m)
	live, err := p.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
	if live == nil || err != nil {
		return a.Conclude(a.InDoubt(err), nil)
	}
	name, _ := p.kind.placeOf(m.Old)
	body := value.Object{}.With(value.Keys("disableDependentServices"), m.Old.Inputs["disableDependentServices"])
	return a.Conclude(p.turn(ctx, a, name, false, body), nil)
}

func (p service) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	return redo(ctx, p, m)
}

// turn enables or disables a service, and waits for the operation. The call is safe to repeat.
func (p service) turn(ctx context.Context, a *rest.Attempt, name resname.Name, on bool, body value.Object) error {
	waiting := func() { a.Status("waiting for other services of " + name.Project()) }
	release, err := p.kind.host.Client().Limits.Acquire(ctx, "services "+name.Project(), p.kind.rules().Limits.Parent, waiting)
	if err != nil {
		return a.InDoubt(err)
	}
	defer release()
	if err := a.Save(ctx, sending()); err != nil {
		return err
	}
	method := p.kind.rest.Delete
	if on {
		method = p.kind.rest.Write
	}
	req := p.kind.request(method, name)
	req.Body = body.Value()
	return a.Run(ctx, rest.Call{
		Try: func() error {
			operation, err := a.Send(ctx, req)
			if err != nil {
				return err
			}
			_, err = p.kind.await(ctx, a, operation)
			if rest.CannotFollow(err) && p.becomes(ctx, name, on) {
				return nil
			}
			return err
		},
		Settle: func(failure error) error {
			if turned, err := p.isTurned(ctx, name, on); turned || err != nil {
				return a.InDoubt(err)
			}
			return failure
		},
	})
}

// await returns the last state of a long-running operation.
func (k *apiType) await(ctx context.Context, a *rest.Attempt, operation value.Value) (value.Value, error) {
	if operation.Get("done").Bool() {
		return operation, model.Outcome(quirks.Conventions{}, schema.LongRunning, operation)
	}
	name := operation.Get("name").Text()
	poll := transport.Request{Verb: http.MethodGet, URL: k.url(resname.Join(strings.Split(name, "/")))}
	return a.Await(ctx, rest.Operation{Name: name, Style: schema.LongRunning, Poll: poll, Pace: new(transport.Pace)})
}

// becomes waits for the service to be on, or off, where its operation cannot be read.
func (p service) becomes(ctx context.Context, name resname.Name, on bool) bool {
	for pace := p.kind.host.Polling(accountLag); ; {
		if turned, _ := p.isTurned(ctx, name, on); turned {
			return true
		}
		if pace.Spent() || pace.Pause(ctx) != nil {
			return false
		}
	}
}
