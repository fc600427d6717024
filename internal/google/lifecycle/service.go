package lifecycle

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// declaredServices holds the identities of the services that the program enables.
type declaredServices struct{ sync.Map }

// serviceOf returns the identity of the service that an object's API must have enabled, if that is known.
func (k *kind) serviceOf(object *provider.Object) string {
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
func (k *kind) needService(object *provider.Object) {
	if need := (provider.Need{Identity: k.serviceOf(object)}); need.Identity != "" && !slices.Contains(object.Needs, need) {
		object.Needs = append(slices.Clone(object.Needs), need)
	}
}

// awaited reports whether a create made nothing because a declared service is not on everywhere yet.
func (d *declaredServices) awaited(k *kind, object *provider.Object, err error) bool {
	failure, known := errors.AsType[*provider.Failure](err)
	refused, answered := errors.AsType[*transport.Error](err)
	if !known || failure.Left != nil || !answered || refused.Code != http.StatusForbidden {
		return false
	}
	_, declared := d.Load(k.serviceOf(object))
	return declared && (slices.Contains(refused.Reasons, "SERVICE_DISABLED") || slices.Contains(refused.Reasons, "accessNotConfigured") ||
		strings.Contains(refused.Message, "has not been used in project")) // not every service gives a reason
}

// service turns an API on for a project.
type service struct {
	*kind
	declared *declaredServices
}

func (p service) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	name, checked, err := p.place(ctx, p.self, req)
	if err != nil || name.Segments == nil {
		return checked, err
	}
	if !strings.Contains(name.Last(), ".") || strings.ContainsAny(name.Last(), "/ ") {
		return checked, fieldError(p.rest.IDArg, "write it like compute.googleapis.com", "%q is not the name of a service", name.Last())
	}
	checked.Object = p.objectAt(name, checked.Inputs, nil)
	p.declared.Store(checked.Identity, true)
	return checked, nil
}

func (p service) objectAt(name resname.Name, inputs, live value.Object) provider.Object {
	project := resname.Name{Service: "cloudresourcemanager", Segments: name.Segments[:2]}
	object := provider.Object{
		ID: p.version + resname.Join(name.Segments), Identity: name.Identity(), Inputs: inputs, Private: placed(name),
		Needs: []provider.Need{{Identity: project.Identity(), Bound: true}},
	}
	if !inputs["disableOnDestroy"].Bool() {
		object.Private[provider.DeleteWarningKey] = value.String("the service stays enabled")
	}
	if live != nil { // the rest of its configuration is large, and none of the project's
		object.Outputs = over(without(live, "config"), inputs).With(value.Keys("config", "name"), live.Get("config", "name"))
	}
	return object
}

func (p service) Diff(_ context.Context, req provider.DiffRequest) (provider.Diff, error) {
	return provider.Diff{Changes: append(p.moved(p.self, req), changes(req, false, "disableDependentServices", "disableOnDestroy")...)}, nil
}

func (p service) Preview(_ context.Context, req provider.PreviewRequest) (provider.Preview, error) {
	if req.Old != nil {
		return provider.Preview{Outputs: p.updated(*req.Old, req.New).Outputs}, nil
	}
	return provider.Preview{Outputs: req.New.Inputs}, nil
}

// enabled returns the object, or nil if the service is off.
func (p service) enabled(ctx context.Context, name resname.Name, inputs value.Object) (*provider.Object, error) {
	live, err := p.fetchTwice(ctx, p.request(p.rest.Get, name))
	if live["state"].Text() != "ENABLED" {
		return nil, err
	}
	object := p.objectAt(name, inputs, live)
	return &object, nil
}

// isTurned returns a test of whether the service is on, or off.
func (p service) isTurned(ctx context.Context, name resname.Name, on bool) func() (bool, error) {
	return func() (bool, error) {
		object, err := p.enabled(ctx, name, nil)
		return err == nil && (object != nil) == on, err
	}
}

func (p service) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	name, err := p.storedPlace(p.self, &stored.Object)
	if err != nil || p.host.Offline() {
		return &stored.Object, err
	}
	return p.enabled(ctx, name, stored.Object.Inputs)
}

func (p service) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	name, err := p.named(p.self, req.ID)
	if err != nil {
		return nil, err
	}
	if req.Like != nil && req.Like.Identity == name.Identity() {
		return p.enabled(ctx, name, req.Like.Inputs)
	}
	return p.enabled(ctx, name, value.Object{"project": value.String(name.Project()), p.rest.IDArg: value.String(name.Last())})
}

// Create takes a service that is on already as it is, since projects start with many.
func (p service) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a := p.begin(m)
	name, err := p.storedPlace(p.self, m.New)
	for sent, pace := false, p.host.Polling(accountLag); err == nil; sent = true {
		var object *provider.Object
		switch object, err = p.enabled(ctx, name, m.New.Inputs); {
		case object != nil:
			return *object, nil
		case err != nil:
		case !sent:
			err = a.operate(ctx, p.rest.Write, name, value.Object{}, p.isTurned(ctx, name, true))
		case pace.Spent():
			err = refusal{fieldError(p.rest.IDArg, "try again later", "the call to enable %s succeeded, but it is still off", name.Last())}
		default:
			err = pace.Pause(ctx)
		}
	}
	return provider.Object{}, a.conclude(err)
}

// Update makes no call: all that can change is what a delete does.
func (p service) Update(_ context.Context, m provider.Mutation) (provider.Object, error) {
	object := p.updated(*m.Old, *m.New)
	object.Private = m.New.Private
	return object, nil
}

// updated returns an object with new arguments, and its other outputs as they were.
func (k *kind) updated(old, next provider.Object) provider.Object {
	old.Outputs, old.Inputs = over(without(old.Outputs, old.Inputs.Keys()...), next.Inputs), next.Inputs
	return old
}

func (p service) Delete(ctx context.Context, m provider.Mutation) error {
	if !m.Old.Inputs["disableOnDestroy"].Bool() {
		return nil
	}
	a := p.begin(m)
	live, err := p.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
	if name, _ := p.placeOf(m.Old); live != nil && err == nil {
		body := value.Object{}.With(value.Keys("disableDependentServices"), m.Old.Inputs["disableDependentServices"])
		err = a.operate(ctx, p.rest.Delete, name, body, p.isTurned(ctx, name, false))
	}
	return a.conclude(err)
}

func (p service) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	return redo(ctx, p, m)
}
