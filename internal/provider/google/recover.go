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
		if err = w.remove(ctx); err != nil && !isUnsettled(err) {
			return c.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
		}
	default:
		left, err = w.recoverUpdate(ctx)
	}
	if ambiguous, ok := errors.AsType[*provider.AmbiguousError](err); ok {
		return nil, ambiguous
	}
	if isUnsettled(err) {
		return nil, w.conclude(err, nil)
	}
	return left, nil // after a known failure the next plan shows what is left to do
}

// recoverUpdate finishes the call that was in flight. Later ones are left to the next plan.
func (w *write) recoverUpdate(ctx context.Context) (*provider.Object, error) {
	u := update{write: w, old: *w.mutation.Old, new: *w.mutation.New}
	u.plan(w.edits(u.old, u.new.Inputs))
	current := slices.IndexFunc(u.steps, func(s step) bool { return s.name == w.progress.Step })
	u.done = max(current, 0)
	return u.run(ctx, current+1)
}
