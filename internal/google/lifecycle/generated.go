package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// generated manages what one call makes or else returns, and no call reads or deletes, such as a service's own account.
type generated struct{ kind *apiType }

func (p generated) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	name, checked, err := p.kind.place(ctx, p.kind.self, req)
	if err != nil || name.Segments == nil {
		return checked, err
	}
	project := resname.Name{Service: "cloudresourcemanager", Segments: name.Segments[:2]}
	checked.ID, checked.Identity = p.kind.version+resname.Join(name.Segments), name.Identity()+"#"+p.kind.resource.Name
	checked.Needs = []provider.Need{{Identity: project.Identity(), Bound: true}, {Identity: name.Identity()}}
	checked.Private[model.DeleteWarningKey] = value.String("Google has no way to delete it, so Purlin only forgets it")
	return checked, nil
}

func (p generated) Compare(_ context.Context, req provider.PlanRequest) (provider.Plan, error) {
	return provider.Plan{Changes: p.kind.placeChanges(p.kind.self, req)}, nil
}

func (p generated) Predict(_ context.Context, req provider.PlanRequest, _ []provider.Change) (provider.Plan, error) {
	if req.Old != nil {
		return provider.Plan{Outputs: p.kind.updated(*req.Old, *req.New).Outputs}, nil
	}
	return provider.Plan{Outputs: req.New.Inputs}, nil
}

func (p generated) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	return &stored.Object, nil
}

func (p generated) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	return nil, &diag.Error{
		Cause: fmt.Errorf("no call reads a %s without making it", p.kind.resource.Name),
		Next:  "declare the resource without an import: its create returns the one that exists",
	}
}

func (p generated) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	a := p.kind.host.Begin(m)
	made, err := p.generate(ctx, a)
	if err != nil {
		return provider.Object{}, provider.Failed(rest.Advise(err), nil) // whatever became of the call, it can be made again
	}
	object := *m.New
	object.Outputs = over(object.Inputs, without(made, "@type"))
	if email := made["email"].Text(); email != "" {
		object.Outputs["member"] = value.String("serviceAccount:" + email)
	}
	return object, nil
}

func (p generated) generate(ctx context.Context, a *rest.Attempt) (made value.Object, err error) {
	name, err := p.kind.storedPlace(p.kind.self, a.Mutation.New)
	if err != nil {
		return nil, err
	}
	err = a.Run(ctx, rest.Call{Try: func() error {
		operation, err := a.Send(ctx, p.kind.request(p.kind.rest.Write, name))
		if err == nil {
			operation, err = p.kind.await(ctx, a, operation)
		}
		made = operation.Get("response").Fields()
		return err
	}})
	return made, err
}

func (p generated) Update(_ context.Context, m provider.Mutation) (provider.Object, error) {
	if m.Old.Identity != m.New.Identity {
		return provider.Object{}, provider.Failed(errors.New("it cannot be moved"), nil)
	}
	return p.kind.updated(*m.Old, *m.New), nil
}

func (p generated) Delete(context.Context, provider.Mutation) error { return nil }

// Recover leaves a create to the next plan, since a second one returns the same.
func (p generated) Recover(_ context.Context, m provider.Mutation) (*provider.Object, error) {
	return m.Old, nil
}
