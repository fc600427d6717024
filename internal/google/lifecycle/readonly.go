package lifecycle

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// readOnly looks up what no program can create, such as a machine type.
type readOnly struct{ kind *apiType }

func (p readOnly) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	name, err := p.kind.named(p.kind.self, req.ID)
	if err != nil {
		return nil, err
	}
	return p.read(ctx, name)
}

func (p readOnly) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	name, err := p.kind.storedPlace(p.kind.self, &stored.Object)
	if err != nil || p.kind.host.Offline() {
		return &stored.Object, err
	}
	return p.read(ctx, name)
}

func (p readOnly) read(ctx context.Context, name resname.Name) (*provider.Object, error) {
	live, err := p.kind.get(ctx, name)
	if live == nil {
		return nil, err
	}
	object := &provider.Object{
		ID: p.kind.version + resname.Join(name.Segments), Identity: name.Identity(),
		Inputs: value.Object{}, Outputs: model.MarkSecrets(p.kind.api, p.kind.resource, live), Private: placed(name),
	}
	if link := live["selfLink"].Text(); link != "" {
		object.ID = link
	}
	return object, nil
}

func (p readOnly) refuse() error {
	return &diag.Error{
		Cause: fmt.Errorf("a %s can only be looked up", p.kind.resource.Name),
		Next:  fmt.Sprintf("use Get%[1]s or Lookup%[1]s", p.kind.resource.Name),
	}
}

func (p readOnly) Check(context.Context, provider.CheckRequest) (provider.Checked, error) {
	return provider.Checked{}, p.refuse()
}

func (p readOnly) Compare(context.Context, provider.PlanRequest) (provider.Plan, error) {
	return provider.Plan{}, p.refuse()
}

func (p readOnly) Predict(context.Context, provider.PlanRequest, []provider.Change) (provider.Plan, error) {
	return provider.Plan{}, p.refuse()
}

func (p readOnly) Create(context.Context, provider.Mutation) (provider.Object, error) {
	return provider.Object{}, provider.Failed(p.refuse(), nil)
}

func (p readOnly) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.Create(ctx, m)
}

func (p readOnly) Delete(context.Context, provider.Mutation) error {
	return provider.Failed(p.refuse(), nil)
}

func (p readOnly) Recover(_ context.Context, m provider.Mutation) (*provider.Object, error) {
	return m.Old, nil
}
