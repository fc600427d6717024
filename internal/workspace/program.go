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
	build  func(context.Context) (Built, error)
	once   sync.Once
	binary Built
	err    error
}

// Built is a program that is ready to run, until it is closed.
type Built interface {
	goal.Program
	Close() error
}

// Program returns the project's program, which the caller closes.
func (w *Workspace) Program() *Program {
	if w.Project.IsGuest {
		return &Program{build: w.guest.Build}
	}
	return &Program{build: func(ctx context.Context) (Built, error) { return program.Build(ctx, w.Project.Dir) }}
}

// Run implements goal.Program.
func (p *Program) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	if p.once.Do(func() { p.binary, p.err = p.build(ctx) }); p.err != nil {
		return p.err
	}
	return p.binary.Run(ctx, info, monitor)
}

// Close removes the binary.
func (p *Program) Close() error {
	if p.binary != nil && p.err == nil {
		return p.binary.Close()
	}
	return nil
}
