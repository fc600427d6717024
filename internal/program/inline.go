package program

import (
	"context"
	"io"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk"
)

// Inline returns a program that runs in this process, over in-memory pipes. Any
// number may run at once. What it prints is not captured, and since a goroutine cannot
// be killed, a cancelled run returns without waiting for the function.
func Inline(function func(*purlin.Context) error) goal.Program { return inline(function) }

type inline func(*purlin.Context) error

func (function inline) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	fromEngine, toProgram := io.Pipe()
	fromProgram, toEngine := io.Pipe()
	hangUp := func() {
		_ = toProgram.Close()
		_ = fromProgram.Close()
	}
	defer context.AfterFunc(ctx, hangUp)()
	go func() {
		defer toEngine.Close()
		sdk.Serve(fromEngine, toEngine, func(c *sdk.Context) error { return function((*purlin.Context)(c)) }, func() {})
	}()

	s := newSession(monitor, toProgram)
	err := s.serve(ctx, info, fromProgram)
	hangUp()
	s.out.Close()
	monitor.Settings(goal.SettingUse{Asked: s.asked})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err == nil {
		s.export()
	}
	return err
}
