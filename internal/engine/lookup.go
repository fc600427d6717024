package engine

import (
	"context"
	"fmt"
	"path"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// finder reads, by id, objects that are not in state.
type finder struct {
	providers *providers
	base      *baseline
	control   *control
	scrubber  *secrets.Scrubber
}

// find reads an object that must exist.
func (f *finder) find(through *instance, req provider.LookupRequest) (*provider.Object, error) {
	return f.findWithin(f.control.askCtx, through, req)
}

func (f *finder) findWithin(ctx context.Context, through *instance, req provider.LookupRequest) (object *provider.Object, err error) {
	req.Suffix = plan.Suffix(f.base.Snapshot, req.URN)
	f.control.calls.Do(func() {
		object, err = through.provider.Lookup(ctx, req)
		if object == nil && err == nil { // one 404 is no proof, and a program may branch on it
			object, err = through.provider.Lookup(ctx, req)
		}
	})
	switch {
	case err != nil:
		return nil, err
	case object == nil:
		return nil, &diag.Error{
			Cause: fmt.Errorf("%w with the id %q", goal.ErrNotFound, req.ID),
			Next:  "check the id, and the project or cluster that it is looked for in",
		}
	case req.Like != nil:
		return conceal(f.scrubber, through.stamped(req.URN, *object), req.Like.Inputs), nil
	}
	return conceal(f.scrubber, through.stamped(req.URN, *object)), nil
}

// readExternal answers a GetX, and returns the identity of what it read.
func (f *finder) readExternal(g goal.Goal) (string, goal.Result, error) {
	if g.ID.IsUnknown() {
		return "", unknownResult(), nil
	}
	through, err := f.providers.forGoal(g)
	if err != nil {
		return "", goal.Result{}, err
	}
	// A URL may hold the parts of an id apart.
	f.scrubber.Learn(value.List(g.ID, value.String(path.Base(g.ID.Text())).SecretIf(g.ID.IsSecret())))
	object, err := f.find(through, provider.LookupRequest{URN: g.URN, ID: g.ID.Text(), Plugin: g.Plugin, Given: g.Inputs})
	if err != nil {
		return "", goal.Result{}, err
	}
	result := resultOf(object)
	if g.ID.IsSecret() {
		result.ID, result.Outputs = result.ID.Secret(), result.Outputs.Clone()
		for name, output := range result.Outputs {
			result.Outputs[name] = output.Secret()
		}
	}
	return object.Identity, result, nil
}

func resultOf(object *provider.Object) goal.Result {
	return goal.Result{ID: object.IDValue(), Outputs: object.Outputs}
}

func unknownResult() goal.Result { return goal.Result{ID: value.Unknown(), Partial: true} }

// storedResult answers a goal from its record alone.
func storedResult(r *state.Record) goal.Result {
	if r == nil || !r.Exists() {
		return unknownResult()
	}
	return resultOf(&r.Object)
}
