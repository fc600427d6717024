package workspace

import (
	"context"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/provider"
)

// Transfer runs a move of resources to the stack of another workspace, and gives that project the files that go with them.
func (w *Workspace) Transfer(ctx context.Context, move engine.Transfer, target *Workspace) error {
	approve := move.Approve
	move.From, move.To = w.Stack, target.Stack
	move.Approve = func(report *transfer.Report) error {
		if err := approve(report); err != nil {
			return err
		}
		return w.copyPins(report, target) // before the state, so that a run which only finishes the move need not
	}
	if err := move.Run(ctx); err != nil {
		return err
	}
	stored, err := target.Stack.Load(ctx)
	if err == nil && !stored.IsEmpty() {
		target.Store.Note()
	}
	return err
}

func (w *Workspace) copyPins(report *transfer.Report, target *Workspace) error {
	if w.Project.Dir == target.Project.Dir {
		return nil
	}
	objects := map[string][]provider.Stored{}
	for _, r := range report.Resources {
		pkg := goal.PackageOf(r.From.Type())
		objects[pkg] = append(objects[pkg], provider.Stored{URN: r.From, Object: r.Object})
	}
	for _, pkg := range slices.Sorted(maps.Keys(objects)) {
		entry := w.Packages.Registry.Find(pkg)
		if entry == nil || entry.Transfer.CopyPins == nil {
			continue
		}
		warnings, err := entry.Transfer.CopyPins(w.Project.Dir, target.Project.Dir, objects[pkg])
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			target.Store.notice("warning: " + warning)
		}
		report.Warnings = append(report.Warnings, warnings...)
	}
	return nil
}
