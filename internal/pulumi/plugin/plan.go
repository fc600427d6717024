package plugin

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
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
	w, err := r.wish(req.GetNews(), nil)
	if err != nil {
		return nil, err
	}
	var old *provider.Object
	if len(req.GetOlds().GetFields()) > 0 {
		if old, err = r.load("", req.GetOlds(), nil); err != nil {
			return nil, err
		}
	}
	checked, err := r.through.Check(r.ctx, provider.CheckRequest{URN: r.urn, Inputs: w.goal.Inputs, Old: old, Suffix: suffix(req.GetRandomSeed())})
	if err != nil {
		return nil, err
	}
	r.warn(checked.Warnings)
	return r.dialect.Completed(r.urn, w.given, checked.Object)
}

// suffix returns the end of an automatic name. The seed makes an update plan repeat it.
func suffix(seed []byte) string {
	if len(seed) == 0 {
		seed = []byte(rand.Text())
	}
	sum := sha256.Sum256(seed)
	return hex.EncodeToString(sum[:])[:7]
}

// target returns the object that inputs from Check describe. Old is nil for a create.
func (r *request) target(w wish, old *provider.Object) (*provider.Object, error) {
	inputs := w.goal.Inputs
	if old != nil {
		ignored, err := plan.Paths("ignoreChanges", w.goal.IgnoreChanges)
		if err != nil {
			return nil, err
		}
		inputs = plan.Ignore(inputs, old.Inputs, ignored)
	}
	checked, err := r.through.Check(r.ctx, provider.CheckRequest{URN: r.urn, Inputs: inputs, Old: old, Suffix: suffix(nil)})
	checked.AutoNamed = checked.AutoNamed || googlenative.IsAutoNamed(w.given)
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
	w, err := r.wish(req.GetNews(), req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	w, content := r.withoutContent(w)
	next, err := r.target(w, old)
	if err != nil {
		return nil, err
	}
	// A change that cannot be made is left for Update to refuse, even in a preview,
	// since the engine may yet turn it into a replacement.
	diff, refusal := r.through.Plan(r.ctx, provider.PlanRequest{URN: r.urn, Old: old, New: next, Effort: provider.ChangesOnly})
	if refusal != nil && (len(diff.Changes) == 0 || slices.ContainsFunc(diff.Changes, replaces)) {
		return nil, refusal
	}
	r.warn(diff.Warnings)
	response := describe(append(diff.Changes, content...), r.spell)
	response.DeleteBeforeReplace = diff.Clash != "" || !next.AutoNamed && (next.Identity == "" || next.Identity == old.Identity)
	return response, nil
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
