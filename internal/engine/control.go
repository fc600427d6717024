package engine

import (
	"context"

	"github.com/purlin-iac/purlin/internal/provider"
)

// control says whether a run may go on, and how many calls it may have in flight.
type control struct {
	// writeCtx bounds writes, which a stop lets finish. askCtx bounds questions, which it drops.
	writeCtx, askCtx context.Context
	endQuestions     context.CancelFunc
	stop             <-chan struct{}
	journal          *journal
	calls            *provider.Run
}

func newControl(ctx context.Context, stop <-chan struct{}, j *journal, parallel int) *control {
	c := &control{writeCtx: ctx, stop: stop, journal: j, calls: provider.NewRun(parallel)}
	c.askCtx, c.endQuestions = context.WithCancel(ctx)
	go func() {
		select {
		case <-stop:
			c.endQuestions()
		case <-c.askCtx.Done():
		}
	}()
	return c
}

// stopped reports whether the run was asked to stop.
func (c *control) stopped() bool {
	select {
	case <-c.stop:
		return true
	default:
		return c.writeCtx.Err() != nil
	}
}

// halted reports whether no further step may start.
func (c *control) halted() bool { return c.stopped() || c.journal.broken() }

func (c *control) newPool() *pool {
	return &pool{limit: c.calls.Parallel(), byName: map[string]*lane{}}
}
