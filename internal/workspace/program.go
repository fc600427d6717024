package workspace

import (
	"context"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
)

// Program is a project's program, built once when it is first run. So the engine's
// reads overlap the build, and a destroy usually needs none.
type Program struct {
	dir    string
	once   sync.Once
	binary *program.Binary
	err    error
}

// Program returns the project's program, which the caller closes.
func (w *Workspace) Program() *Program { return &Program{dir: w.Project.Dir} }

// Run implements goal.Program.
func (p *Program) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	if p.once.Do(func() { p.binary, p.err = program.Build(ctx, p.dir) }); p.err != nil {
		return p.err
	}
	return p.binary.Run(ctx, info, monitor)
}

// Close removes the binary.
func (p *Program) Close() error {
	if p.binary == nil {
		return nil
	}
	return p.binary.Close()
}
