package rig

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// Preview returns what the plan for the inputs would do, and changes nothing.
func (r *Resource) Preview(ctx context.Context, inputs value.Object) (plan.Action, error) {
	p, err := r.stack.Preview(ctx, r.request(inputs))
	if err != nil {
		return "", err
	}
	if len(p.Steps) != 1 {
		return "", fmt.Errorf("the plan has %d steps", len(p.Steps))
	}
	return p.Steps[0].Action, nil
}
