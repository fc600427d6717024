package google

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
)

// Recover implements provider.Provider.
func (c *cloud) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if len(m.Progress) == 0 { // each call is saved before it is sent
		return m.Old, nil
	}
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return nil, err
	}
	defer end()
	w.unsure = true
	var left *provider.Object
	switch {
	case m.Old == nil:
		left, err = w.create(ctx)
	case m.New == nil:
		err = w.remove(ctx)
	default:
		left, err = w.recoverUpdate(ctx)
	}
	if ambiguous, ok := errors.AsType[*provider.AmbiguousError](err); ok {
		return nil, ambiguous
	}
	if err == nil || m.Old == nil && left == nil && !isUnsettled(err) {
		return left, nil // of a create that made nothing, the next plan shows all there is to say
	}
	return nil, w.conclude(err, left)
}

// recoverUpdate finishes the call that was in flight. Later ones are left to the next plan.
func (w *write) recoverUpdate(ctx context.Context) (*provider.Object, error) {
	u := update{write: w, old: *w.mutation.Old, new: *w.mutation.New}
	u.plan(w.edits(u.old, u.new.Inputs))
	current := slices.IndexFunc(u.steps, func(s step) bool { return s.name == w.progress.Step })
	u.done = max(current, 0)
	if current < 0 && w.progress.Operation != "" { // the call undid drift, which the record knows nothing of
		return u.awaitStray(ctx)
	}
	return u.run(ctx, current+1)
}

// awaitStray waits for the operation of a call that the recorded inputs do not explain.
func (u *update) awaitStray(ctx context.Context) (*provider.Object, error) {
	m := u.api.Methods[u.rest.Create]
	if general := u.updater(); general != nil && general.Operation != "" {
		m = general.Method
	}
	_, failure := u.resume(ctx, m)
	if isUnsettled(failure) && !u.onlyReadsTell(failure) {
		return nil, failure
	}
	object, err := u.run(ctx, 0)
	if object == nil || !isOperationFailure(failure) {
		return object, err
	}
	u.markFailed(object, failure, step{edits: u.withRepairs(nil, u.new.Inputs)}.paths())
	return object, errors.Join(failure, err)
}
