package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
)

// sparingTwins returns approve, made to refuse first a plan that deletes what a twin of the stack manages too.
func (st *Stack) sparingTwins(ctx context.Context, stored *state.Snapshot, approve func(*plan.Plan) error) func(*plan.Plan) error {
	if len(stored.Twins) == 0 {
		return approve
	}
	return func(p *plan.Plan) error {
		for _, name := range stored.Twins {
			twin, err := st.loadTwin(ctx, name)
			if err != nil {
				return err
			}
			if shared := twin.Shared(deletedBy(p, stored)); len(shared) > 0 {
				return &diag.Error{
					Resource: shared[0].URN,
					Cause:    fmt.Errorf("the plan deletes it, and since a state import stack %q manages it too; nothing was changed", name),
					Next: "remove the stack that you no longer want with `purlin stack rm NAME --force`, which deletes no resource; " +
						"or forget the resource in one of the two with `purlin state rm`",
				}
			}
		}
		if approve == nil {
			return nil
		}
		return approve(p)
	}
}

// loadTwin returns the state of one of the stack's twins, which is empty if that was removed.
func (st *Stack) loadTwin(ctx context.Context, name string) (*state.Snapshot, error) {
	twin, err := st.Store.Load(ctx, name)
	if errors.Is(err, state.ErrNoStack) || err == nil && !slices.Contains(twin.Twins, st.Name) {
		return state.NewSnapshot(), nil
	}
	return twin, err
}

// deletedBy returns the records whose objects a plan deletes or replaces.
func deletedBy(p *plan.Plan, stored *state.Snapshot) (records []*state.Record) {
	for _, step := range p.All() {
		r := stored.Records[step.Key]
		if r == nil || r.Retain || step.Skipped || step.Vanished {
			continue
		}
		if step.Action == plan.Delete || step.Action == plan.Replace {
			records = append(records, r)
		}
	}
	return records
}
