package plugin

import (
	"context"
	"crypto/rand"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/value"
)

// Check validates a program's inputs, and adds the place and the automatic name.
func (s *Server) Check(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	r, err := s.begin(ctx, req.GetUrn(), 0)
	if err != nil {
		return nil, err
	}
	defer r.end()
	inputs, err := r.complete(req)
	if err != nil {
		return &rpc.CheckResponse{Inputs: req.GetNews(), Failures: failures(err, r.spell)}, nil
	}
	return &rpc.CheckResponse{Inputs: encode(inputs)}, nil
}

func (r *request) complete(req *rpc.CheckRequest) (value.Object, error) {
	want, err := r.desired(req.GetNews(), nil)
	if err != nil {
		return nil, err
	}
	var old *provider.Object
	if len(req.GetOlds().GetFields()) > 0 {
		if old, err = r.load("", req.GetOlds(), nil); err != nil {
			return nil, err
		}
	}
	checked, err := r.provider.Check(r.ctx, provider.CheckRequest{
		URN: r.urn, Inputs: want.goal.Inputs, Old: old, Suffix: suffix(req.GetRandomSeed()),
	})
	if err != nil {
		return nil, err
	}
	r.warn(checked.Warnings)
	return r.dialect.Completed(r.urn, want.given, checked.Object)
}

// suffix returns the end of an automatic name. The seed makes an update plan repeat it.
func suffix(seed []byte) string {
	if len(seed) == 0 {
		seed = []byte(rand.Text())
	}
	return autoname.Suffix(seed)
}

// target returns the object that inputs from Check describe. Old is nil for a create.
func (r *request) target(want desired, old *provider.Object) (*provider.Object, error) {
	inputs := want.goal.Inputs
	if old != nil {
		ignored, err := plan.Paths("ignoreChanges", want.goal.IgnoreChanges)
		if err != nil {
			return nil, err
		}
		inputs = plan.Ignore(inputs, old.Inputs, ignored)
	}
	checked, err := r.provider.Check(r.ctx, provider.CheckRequest{URN: r.urn, Inputs: inputs, Old: old, Suffix: suffix(nil)})
	checked.AutoNamed = checked.AutoNamed || googlenative.IsAutoNamed(want.given)
	return &checked.Object, err
}

// Diff compares new inputs with those of the last write or refresh.
func (s *Server) Diff(ctx context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	r, err := s.begin(ctx, req.GetUrn(), 0)
	if err != nil {
		return nil, err
	}
	defer r.end()
	old, err := r.load(req.GetId(), req.GetOldInputs(), req.GetOlds())
	if err != nil {
		return nil, err
	}
	want, err := r.desired(req.GetNews(), req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	want, content := r.withoutContent(want)
	next, err := r.target(want, old)
	if err != nil {
		return nil, err
	}
	planned, err := r.provider.Plan(r.ctx, provider.PlanRequest{URN: r.urn, Old: old, New: next, Effort: provider.ChangesOnly})
	// An update that cannot be made is left for Update to refuse, even in a preview,
	// since the engine may yet turn it into a replacement.
	isUpdate := len(planned.Changes) > 0 && !slices.ContainsFunc(planned.Changes, replaces)
	leftForUpdate := isUpdate && provider.IsNotInPlace(err)
	if err != nil && !leftForUpdate {
		return nil, err
	}
	r.warn(planned.Warnings)
	response := describe(append(planned.Changes, content...), r.spell)
	response.DeleteBeforeReplace = planned.Clash != "" || mayKeepName(old, next)
	return response, nil
}

// mayKeepName reports whether a replacement may need the name that the old object holds.
func mayKeepName(old, next *provider.Object) bool {
	if next.AutoNamed {
		return false
	}
	return next.Identity == "" || next.Identity == old.Identity
}

func replaces(change provider.Change) bool { return change.Replace }

// describe puts changes in the engine's terms.
func describe(changes []provider.Change, spell func(value.Path) value.Path) *rpc.DiffResponse {
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true, DetailedDiff: map[string]*rpc.PropertyDiff{}}
	for _, change := range changes {
		path := spell(change.Path)
		response.Changes = rpc.DiffResponse_DIFF_SOME
		response.DetailedDiff[path.String()] = &rpc.PropertyDiff{Kind: kindOf(change), InputDiff: true}
		if !slices.Contains(response.Diffs, path.Top()) {
			response.Diffs = append(response.Diffs, path.Top())
		}
		if change.Replace && !slices.Contains(response.Replaces, path.Top()) {
			response.Replaces = append(response.Replaces, path.Top())
		}
	}
	return response
}

func kindOf(change provider.Change) rpc.PropertyDiff_Kind {
	inPlace, anew := rpc.PropertyDiff_UPDATE, rpc.PropertyDiff_UPDATE_REPLACE
	switch {
	case change.Old.IsNull() && !change.New.IsNull():
		inPlace, anew = rpc.PropertyDiff_ADD, rpc.PropertyDiff_ADD_REPLACE
	case change.New.IsNull():
		inPlace, anew = rpc.PropertyDiff_DELETE, rpc.PropertyDiff_DELETE_REPLACE
	}
	if change.Replace {
		return anew
	}
	return inPlace
}
