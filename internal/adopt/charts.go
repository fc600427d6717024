package adopt

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
)

// previewWithCharts plans the draft. If all that it lacks are the records of its charts and their objects, which
// only a render can give, it gets them first.
func previewWithCharts(ctx context.Context, draft *Draft, req engine.Request) (*plan.Plan, error) {
	quiet := req
	quiet.Show = nil
	trial, err := draft.Stack.Preview(ctx, quiet)
	if err != nil || !trial.HasChanges() || checkOnlyCharts(trial) != nil {
		if trial != nil && req.Show != nil {
			req.Show(trial)
		}
		return trial, err
	}
	quiet.Approve = checkOnlyCharts
	if _, err := draft.Stack.Apply(ctx, quiet); err != nil && !errors.Is(err, ErrNotEmpty) { // the last preview shows a further round
		return trial, err
	}
	return draft.Stack.Preview(ctx, req)
}

func checkOnlyCharts(p *plan.Plan) error {
	if slices.ContainsFunc(p.All(), isMoreThanAChartsRecord) {
		return NotEmpty()
	}
	return nil
}

func isMoreThanAChartsRecord(step *plan.Step) bool {
	switch token := step.URN.Type(); {
	case !step.Notable():
		return false
	case token == goal.ChartRelease:
		return step.Action != plan.Create
	case IsChartRecord(token): // it warns of each hook that it runs
		return step.Action != plan.Create || len(step.Warnings) > 0
	}
	return step.Action != plan.Same || step.Parent == "" || step.Parent.Type() != "kubernetes:helm.sh/v3:Release"
}
