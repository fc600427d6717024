package workspace

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
)

// openHandlers starts the project's program for its types that are written in Go. That is the
// very binary that the command plans with, if it has one.
func (w *Workspace) openHandlers(ctx context.Context, project, stack string, printed func(string)) (goal.Handlers, error) {
	if w.Settings.embedded != nil {
		return program.InlineHandlers(ctx, project, stack, printed)
	}
	p := w.program.Load()
	if p == nil || p.closed.Load() {
		p = w.Program()
		w.Packages.onClose(p.Close)
	}
	built, err := p.await(ctx)
	if err != nil {
		return nil, err
	}
	binary, isGo := built.(*program.Binary)
	if !isGo {
		return nil, &diag.Error{
			Cause: errors.New("a program on Pulumi's SDK cannot register types that are written in Go"),
			Next:  "run the command in the project that does, or forget the resource with `purlin state rm`",
		}
	}
	return binary.Handlers(ctx, project, stack, printed)
}
