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
	w, err := r.wish(req.GetProperties(), nil)
	if err != nil {
		return nil, err
	}
	if isElided(w.given[googlenative.SourceKey]) {
		return nil, &diag.Error{Field: googlenative.SourceKey, Cause: errors.New("only its hash is known"), Next: "take it out of ignoreChanges"}
	}
	next, err := r.target(w, nil)
	if err != nil {
		return nil, err
	}
	if req.GetPreview() {
		// The engine does not say whether the name's holder is about to be deleted.
		outputs, err := r.preview(provider.PlanRequest{New: next, Vacating: true})
		return &rpc.CreateResponse{Properties: outputs}, err
	}
	m := r.mutation(nil, next)
	object, err := r.through.Create(r.ctx, m.Mutation)
	if err != nil {
		return nil, r.failed(m, w, err)
	}
	_, outputs, err := r.save(object, w.given, next.Inputs)
	return &rpc.CreateResponse{Id: object.ID, Properties: encode(outputs)}, err
}

func (r *request) preview(req provider.PlanRequest) (*structpb.Struct, error) {
	req.URN = r.urn
	preview, err := r.through.Plan(r.ctx, req)
	if req.Old != nil && !req.InPlace(preview.Changes) { // there is nothing to update
		preview.Outputs = req.Old.Outputs
	}
	r.warn(preview.Warnings)
	return encode(r.dialect.Result(goal.Goal{URN: r.urn}, goal.Result{Outputs: preview.Outputs, ToBeCreated: req.Old == nil}).Outputs), err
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
	w, err := r.wish(req.GetNews(), req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	next, changes, err := r.inPlace(w, old)
	if err != nil {
		return nil, err
	}
	if req.GetPreview() {
		outputs, err := r.preview(provider.PlanRequest{Old: old, New: next})
		return &rpc.UpdateResponse{Properties: outputs}, err
	}
	object := *old
	if object.Inputs = next.Inputs; len(changes) > 0 || old.Problem != "" {
		m := r.mutation(old, next)
		m.Changes = changes
		if object, err = r.through.Update(r.ctx, m.Mutation); err != nil {
			return nil, r.failed(m, w, err)
		}
	}
	_, outputs, err := r.save(object, w.given, next.Inputs)
	return &rpc.UpdateResponse{Properties: encode(outputs)}, err
}

func (r *request) reread(old *provider.Object) (*provider.Object, error) {
	live, err := r.through.Read(r.ctx, provider.Stored{URN: r.urn, Object: *old})
	if live == nil && err == nil {
		err = &diag.Error{Cause: fmt.Errorf("%s no longer exists", old.ID), Next: "run `pulumi refresh`, and the next update makes it again"}
	}
	return live, err
}

// inPlace returns the way from an object to a wish, and fails if it is no update.
func (r *request) inPlace(w wish, old *provider.Object) (*provider.Object, []provider.Change, error) {
	next, err := r.target(w, old)
	if err != nil {
		return nil, nil, err
	}
	diff, err := r.through.Plan(r.ctx, provider.PlanRequest{URN: r.urn, Old: old, New: next, Effort: provider.ChangesOnly})
	if i := slices.IndexFunc(diff.Changes, replaces); i >= 0 && err == nil {
		err = &diag.Error{
			Field: r.spell(diff.Changes[i].Path).String(), Cause: errors.New("it differs from what the state says, and only a replacement could change it"),
			Next: "run `pulumi refresh` to see the new plan",
		}
	}
	return next, diff.Changes, err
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
	// Only the warnings count here, and they hold even with an error.
	plan, _ := r.through.Plan(r.ctx, provider.PlanRequest{URN: r.urn, Old: old})
	r.warn(plan.Warnings)
	return &emptypb.Empty{}, r.through.Delete(r.ctx, r.mutation(old, nil).Mutation)
}
