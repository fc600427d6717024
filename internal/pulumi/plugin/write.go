package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
)

// Create makes an object, or predicts it.
func (s *Server) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	r, err := s.begin(ctx, req.GetUrn(), req.GetTimeout())
	if err != nil {
		return nil, err
	}
	defer r.end()
	want, err := r.desired(req.GetProperties(), nil)
	if err != nil {
		return nil, err
	}
	if isElided(want.given[googlenative.SourceKey]) {
		return nil, &diag.Error{Field: googlenative.SourceKey, Cause: errors.New("only its hash is known"), Next: "take it out of ignoreChanges"}
	}
	next, err := r.target(want, nil)
	if err != nil {
		return nil, err
	}
	// The engine does not say whether the name's holder is about to be deleted.
	planned, err := r.provider.Plan(r.ctx, provider.PlanRequest{URN: r.urn, New: next, Effort: effort(req.GetPreview()), Vacating: true})
	if err != nil {
		return nil, err
	}
	r.warn(planned.Warnings)
	if req.GetPreview() {
		return &rpc.CreateResponse{Properties: r.predicted(goal.Result{Outputs: planned.Outputs, ToBeCreated: true})}, nil
	}
	m := r.mutation(nil, next, planned)
	object, err := r.provider.Create(r.ctx, m.Mutation)
	if err != nil {
		return nil, r.failed(m, want, err)
	}
	_, outputs, err := r.save(object, want.given, next.Inputs)
	return &rpc.CreateResponse{Id: object.ID, Properties: encode(outputs)}, err
}

// effort spends requests on a preview only: a write finds its own faults.
func effort(isPreview bool) provider.Effort {
	if isPreview {
		return provider.Thorough
	}
	return provider.ChangesOnly
}

// predicted returns a preview's outputs in Pulumi's form.
func (r *request) predicted(result goal.Result) *structpb.Struct {
	return encode(r.dialect.Result(goal.Goal{URN: r.urn}, result).Outputs)
}

// Update changes an object in place, or predicts that. It starts from a fresh read,
// so it also puts back inputs that have drifted, but for those to ignore.
func (s *Server) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	r, err := s.begin(ctx, req.GetUrn(), req.GetTimeout())
	if err != nil {
		return nil, err
	}
	defer r.end()
	old, err := r.load(req.GetId(), req.GetOldInputs(), req.GetOlds())
	if err == nil && !req.GetPreview() {
		old, err = r.reread(old)
	}
	if err != nil {
		return nil, err
	}
	want, err := r.desired(req.GetNews(), req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	next, err := r.target(want, old)
	if err != nil {
		return nil, err
	}
	update := provider.PlanRequest{URN: r.urn, Old: old, New: next, Effort: effort(req.GetPreview())}
	planned, err := r.planInPlace(update)
	if err != nil {
		return nil, err
	}
	needsWrite := update.InPlace(planned.Changes)
	if req.GetPreview() {
		outputs := old.Outputs
		if needsWrite {
			outputs = planned.Outputs
		}
		return &rpc.UpdateResponse{Properties: r.predicted(goal.Result{Outputs: outputs})}, nil
	}
	object := *old
	object.Inputs = next.Inputs
	if needsWrite {
		m := r.mutation(old, next, planned)
		if object, err = r.provider.Update(r.ctx, m.Mutation); err != nil {
			return nil, r.failed(m, want, err)
		}
	}
	_, outputs, err := r.save(object, want.given, next.Inputs)
	return &rpc.UpdateResponse{Properties: encode(outputs)}, err
}

func (r *request) reread(old *provider.Object) (*provider.Object, error) {
	live, err := r.provider.Read(r.ctx, provider.Stored{URN: r.urn, Object: *old})
	if live == nil && err == nil {
		err = &diag.Error{Cause: fmt.Errorf("%s no longer exists", old.ID), Next: "run `pulumi refresh`, and the next update makes it again"}
	}
	return live, err
}

// planInPlace plans an update, and fails if it would take a replacement.
func (r *request) planInPlace(update provider.PlanRequest) (provider.Plan, error) {
	planned, err := r.provider.Plan(r.ctx, update)
	if err != nil {
		return planned, err
	}
	if i := slices.IndexFunc(planned.Changes, replaces); i >= 0 {
		return planned, &diag.Error{
			Field: r.spell(planned.Changes[i].Path).String(),
			Cause: errors.New("it differs from what the state says, and only a replacement could change it"),
			Next:  "run `pulumi refresh` to see the new plan",
		}
	}
	r.warn(planned.Warnings)
	return planned, nil
}

// Delete removes an object. One that is gone already is no error.
func (s *Server) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	r, err := s.begin(ctx, req.GetUrn(), req.GetTimeout())
	if err != nil {
		return nil, err
	}
	defer r.end()
	old, err := r.load(req.GetId(), req.GetOldInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	// Pulumi asks no consent, so only the warnings count here, and they hold even with an error.
	planned, _ := r.provider.Plan(r.ctx, provider.PlanRequest{URN: r.urn, Old: old, Effort: provider.ChangesOnly})
	r.warn(planned.Warnings)
	return &emptypb.Empty{}, r.provider.Delete(r.ctx, r.mutation(old, nil, planned).Mutation)
}
