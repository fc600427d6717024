package google

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// router passes each request to the lifecycle of its type.
type router struct {
	provider.InProcess
	host    Host
	labeler rest.Labeler
	run     *provider.Run
	memory  *lifecycle.Memory
}

var (
	_ provider.BulkReader    = (*router)(nil)
	_ provider.BulkFinder    = (*router)(nil)
	_ provider.StateObserver = (*router)(nil)
	_ provider.Admitter      = (*router)(nil)
	_ provider.Nester        = (*router)(nil)
	_ provider.Timer         = (*router)(nil)
	_ provider.Lister        = (*router)(nil)
	_ provider.Invoker       = (*router)(nil)
)

func (r *router) route(u urn.URN) lifecycle.Route { return r.memory.Route(r.host, u.Type()) }

// Host lends the connection to a caller that needs a call which no resource type makes.
func (r *router) Host() Host { return r.host }

func (r *router) Timeout(token string) time.Duration { return r.host.Timeout(token) }

func (r *router) ObserveStored(stored provider.Stored) { r.memory.Observe(r.host, stored) }

func (r *router) Containers(stored provider.Stored) []string {
	return r.memory.Containers(r.host, stored)
}

func (r *router) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	route := r.route(req.URN)
	var labelNote value.Object
	req.Inputs, labelNote = r.labeler.Add(req)
	checked, err := route.Check(ctx, req)
	if labelNote != nil {
		maps.Copy(labelNote, checked.Private)
		checked.Private = labelNote
	}
	route.NeedService(&checked.Object)
	if checked.Inputs["project"].IsUnknown() { // a parent will give it, and most often gives the default
		likely := provider.Object{Inputs: value.Object{"project": r.host.Default("project")}, Needs: checked.Needs}
		route.NeedService(&likely)
		checked.Needs = likely.Needs
	}
	return checked, err
}

func (r *router) WithoutDefaultLabels(token string, inputs value.Object) value.Object {
	return r.labeler.Strip(token, inputs)
}

func (r *router) Plan(ctx context.Context, req provider.PlanRequest) (provider.Plan, error) {
	if req.New == nil {
		if !req.Vanished {
			rest.NoteDoomed(r.host, *req.Old)
		}
		return lifecycle.PlanDelete(r.host, req)
	}
	route := r.route(req.URN)
	var plan provider.Plan
	if req.Old != nil {
		var err error
		plan, err = route.Compare(ctx, req)
		if err != nil || !req.InPlace(plan.Changes) {
			return plan, err
		}
	}
	if req.Effort == provider.ChangesOnly {
		return plan, nil
	}
	predicted, err := route.Predict(ctx, req, plan.Changes)
	plan.Outputs, plan.Warnings = predicted.Outputs, append(plan.Warnings, predicted.Warnings...)
	return plan, err
}

func (r *router) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	route := r.route(stored.URN)
	object, err := route.Read(ctx, stored)
	route.NeedService(object)
	return object, err
}

func (r *router) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	route := r.route(req.URN)
	object, err := route.Lookup(ctx, req)
	route.NeedService(object)
	return object, err
}

func (r *router) Admit(ctx context.Context, m provider.Mutation) (context.Context, func()) {
	return rest.Admit(ctx, r.host, m)
}

func (r *router) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	route := r.route(m.URN)
	object, err := route.Create(route.Patient(ctx, m), m)
	route.Finish(m, &object, err)
	return object, err
}

func (r *router) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	route := r.route(m.URN)
	object, err := route.Update(route.Patient(ctx, m), m)
	route.Finish(m, &object, err)
	return object, err
}

func (r *router) Delete(ctx context.Context, m provider.Mutation) error {
	route := r.route(m.URN)
	err := route.Delete(route.Patient(ctx, m), m)
	route.Finish(m, nil, err)
	return err
}

func (r *router) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	route := r.route(m.URN)
	object, err := route.Recover(route.Patient(ctx, m), m)
	route.Finish(m, object, err)
	return object, err
}

// ReadAll reads the plain types by list where that pays, the grants by policy, and the others one by one.
func (r *router) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	var plain, grants, others []int
	routes := make([]lifecycle.Route, len(stored))
	for i, s := range stored {
		routes[i] = r.route(s.URN)
		switch {
		case routes[i].ReadsPlainly():
			plain = append(plain, i)
		case routes[i].SharesReads():
			grants = append(grants, i)
		default:
			others = append(others, i)
		}
	}
	results := make([]provider.ReadResult, len(stored))
	together := func(indexes []int, readAll func([]provider.Stored) []provider.ReadResult) {
		some := make([]provider.Stored, len(indexes))
		for n, i := range indexes {
			some[n] = stored[i]
		}
		for n, result := range readAll(some) {
			results[indexes[n]] = routes[indexes[n]].AfterRead(result)
		}
	}
	var reads sync.WaitGroup // all three stay within the run's limit
	reads.Go(func() {
		together(grants, func(some []provider.Stored) []provider.ReadResult {
			return r.memory.ReadGrants(ctx, r.host, r.run, some)
		})
	})
	reads.Go(func() {
		together(plain, func(some []provider.Stored) []provider.ReadResult { return r.host.Plain().ReadAll(ctx, some) })
	})
	r.run.Each(len(others), func(n int) {
		i := others[n]
		results[i].Object, results[i].Err = r.Read(ctx, stored[i])
	})
	reads.Wait()
	return results
}

// LookupListed leaves to Lookup the types that are not plain.
func (r *router) LookupListed(ctx context.Context, requests []provider.LookupRequest) []*provider.Object {
	plain := slices.Clone(requests)
	for i, req := range requests {
		if _, isPlain := r.route(req.URN).Lifecycle.(*rest.Plain); !isPlain {
			plain[i].ID = ""
		}
	}
	objects := r.host.Plain().LookupListed(ctx, plain)
	for i, object := range objects {
		r.route(requests[i].URN).NeedService(object)
	}
	return objects
}

func (r *router) List(ctx context.Context, req provider.ListRequest) ([]provider.Listed, error) {
	if !r.memory.Route(r.host, req.Token).Listable() {
		return nil, fmt.Errorf("%s cannot be listed: %w", req.Token, errors.ErrUnsupported)
	}
	return r.host.Plain().List(ctx, req)
}

// Invoke has one function for each type, which reads an object: compute/v1:getNetwork for compute/v1:Network.
func (r *router) Invoke(ctx context.Context, req provider.InvokeRequest) (value.Object, error) {
	token := strings.Replace(req.Token, ":get", ":", 1)
	if token == req.Token {
		return nil, fmt.Errorf("there is no function %s: %w", req.Token, errors.ErrUnsupported)
	}
	id, err := r.memory.Route(r.host, token).IDFrom(req.Arguments)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", req.Token, err)
	}
	object, err := r.Lookup(ctx, provider.LookupRequest{URN: urn.New("", "", "", token, id), ID: id})
	if err != nil {
		return nil, err
	}
	if object == nil {
		return nil, &diag.Error{Field: "id", Cause: fmt.Errorf("%s does not exist", id), Next: "correct the arguments"}
	}
	return object.Outputs, nil
}
