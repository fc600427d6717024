// Package hosted measures Purlin beside OpenTofu, with both running one binary of the provider hashicorp/local. That
// provider waits for no server, so the difference is the tools' own. The files that it writes show that the work was done.
package hosted

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/conda"
)

const count = 1000

// Run measures a create and a no-change plan. The tools take turns, so that a slow spell of the machine weighs on both.
func Run(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	prefix, err := conda.Cached(ctx, "opentofu-local", "opentofu=1.11", "terraform-provider-local=2")
	if err != nil {
		return nil, err
	}
	ours, err := newPurlin(ctx, s, prefix)
	if err != nil {
		return nil, err
	}
	theirs, err := newTofu(ctx, s, prefix)
	if err != nil {
		return nil, err
	}
	rows := []measure.Row{
		{Name: "create 1,000 hosted", Must: 1.5, Aim: 2},
		{Name: "no-change plan, 1,000 hosted", Must: 1.5, Aim: 2},
	}
	for run := range s.Runs {
		ourSteps, err := ours.round(ctx, run)
		if err != nil {
			return nil, err
		}
		theirSteps, err := theirs.round(ctx, run)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			row := &rows[i]
			row.Peer, row.Unit, row.Lead = "OpenTofu", "s", true
			row.Ours = append(row.Ours, ourSteps[i].Wall.Seconds())
			row.Theirs = append(row.Theirs, theirSteps[i].Wall.Seconds())
			s.Logf("%s: Purlin %.2f s, OpenTofu %.2f s", row.Name, row.Ours[run], row.Theirs[run])
		}
	}
	return rows, nil
}

// round times a create from an empty state, and then a plan.
func (t tool) round(ctx context.Context, run int) ([]measure.Usage, error) {
	own, err := os.MkdirTemp(filepath.Dir(t.dir), "round")
	if err != nil {
		return nil, err
	}
	create, plan, err := t.steps(run, own)
	if err != nil {
		return nil, err
	}
	var usages []measure.Usage
	for _, args := range [][]string{create, plan} {
		usage, err := t.run(ctx, own, args...)
		if err != nil {
			return nil, err
		}
		if err := measure.CheckFiles(filepath.Join(own, "files"), count); err != nil {
			return nil, fmt.Errorf("after %s %s: %w", filepath.Base(t.program), args[0], err)
		}
		usages = append(usages, usage)
	}
	return usages, nil
}
