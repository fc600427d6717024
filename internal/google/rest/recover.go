package rest

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/provider"
)

// Recover is as in provider.Provider.
func (c *Plain) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	if len(m.Progress) == 0 { // each call is saved before it is sent
		return m.Old, nil
	}
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return nil, err
	}
	defer end()

	var left *provider.Object
	switch {
	case m.Old == nil:
		left, err = w.creation().create(ctx)
	case m.New == nil:
		err = w.deletion().remove(ctx)
	default:
		left, err = w.recoverUpdate(ctx)
	}
	if ambiguous, ok := errors.AsType[*provider.AmbiguousError](err); ok {
		return nil, ambiguous
	}
	if err == nil || m.Old == nil && left == nil && !IsUnsettled(err) {
		return left, nil // of a create that made nothing, the next plan shows all there is to say
	}
	return nil, w.Conclude(err, left)
}

// recoverUpdate finishes the call that was in flight. Later ones are left to the next plan.
func (w *write) recoverUpdate(ctx context.Context) (*provider.Object, error) {
	u := w.beginUpdate(*w.Mutation.Old, w.compare.Differ().Edits(*w.Mutation.Old, w.Mutation.New.Inputs))
	current := slices.IndexFunc(u.plan.Steps, func(s model.Step) bool { return s.Name == w.progress.Step })
	u.plan.Done = max(current, 0)
	if current < 0 && w.progress.Operation != "" { // the call undid drift, which the record knows nothing of
		return u.awaitStray(ctx)
	}
	return u.run(ctx, current+1)
}

// awaitStray waits for the operation of a call that the recorded inputs do not explain.
func (u *updating) awaitStray(ctx context.Context) (*provider.Object, error) {
	m := u.kind.API.Methods[u.kind.REST.Create]
	if general := u.kind.Routes.Updater(); general != nil && general.Operation != "" {
		m = general.Method
	}
	_, failure := u.write.resume(ctx, m)
	if IsUnsettled(failure) && !u.write.onlyReadsTell(failure) {
		return nil, failure
	}
	object, err := u.run(ctx, 0)
	if object == nil || !model.IsOperationFailure(failure) {
		return object, err
	}
	u.plan.MarkFailed(object, failure, model.Step{Edits: u.write.compare.Differ().WithRepairs(nil, u.plan.New.Inputs)}.Paths())
	return object, errors.Join(failure, err)
}
