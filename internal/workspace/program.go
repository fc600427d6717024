package workspace

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
)

// Program is a project's program, built once, when it is prepared or first run. So the
// engine's reads overlap the build, and a destroy usually needs none.
type Program struct {
	build  func(context.Context) (Built, error)
	once   sync.Once
	cancel context.CancelFunc
	built  chan struct{} // closed once binary and err are set
	binary Built
	err    error
	closed atomic.Bool
}

// Built is a program that is ready to run, until it is closed.
type Built interface {
	goal.Program
	Close() error
}

// Program returns the project's program, which the caller closes.
func (w *Workspace) Program() *Program {
	p := &Program{build: func(ctx context.Context) (Built, error) {
		if err := w.prepareBuild(ctx); err != nil {
			return nil, err
		}
		return program.Build(ctx, w.Project.Dir)
	}}
	if w.Project.PulumiOnly {
		p.build = w.foreign.Build
	}
	w.program.Store(p)
	return p
}

// ProgramAsIf is Program for the project as it would be with some files, by name, at its top.
func (w *Workspace) ProgramAsIf(files map[string][]byte) *Program {
	p := w.Program()
	p.build = func(ctx context.Context) (Built, error) {
		if err := w.prepareBuild(ctx); err != nil {
			return nil, err
		}
		return program.BuildAsIf(ctx, w.Project.Dir, files)
	}
	return p
}

// prepareBuild starts the providers, and finds the libraries. That downloads any that the build would miss.
func (w *Workspace) prepareBuild(ctx context.Context) error {
	w.Packages.prepare(ctx)
	_, err := w.libraries()
	return err
}

// Prepare starts the build now, so that it overlaps the opening of state and keys too.
// Only Run reports a failure.
func (p *Program) Prepare(ctx context.Context) {
	p.once.Do(func() {
		ctx, p.cancel = context.WithCancel(ctx)
		p.built = make(chan struct{})
		go func() {
			defer close(p.built)
			p.binary, p.err = p.build(ctx)
		}()
	})
}

// Run implements goal.Program.
func (p *Program) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	binary, err := p.await(ctx)
	if err != nil {
		return err
	}
	return binary.Run(ctx, info, monitor)
}

// await returns the program once it is built.
func (p *Program) await(ctx context.Context) (Built, error) {
	p.Prepare(ctx)
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-p.built:
		return p.binary, p.err
	}
}

// Close ends a build that is still running, and removes the binary.
func (p *Program) Close() error {
	p.closed.Store(true)
	if p.built == nil {
		return nil
	}
	p.cancel()
	if <-p.built; p.err == nil {
		return p.binary.Close()
	}
	return nil
}
