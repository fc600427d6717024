// Package google measures the real binary on the emulator, against raw requests at
// the same concurrency. The emulator is asked after each step whether the work was
// done. Nothing here leaves loopback.
package google

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/bench/measure"
)

const (
	count  = 1000
	opTime = 2 * time.Second
	// stagger keeps one run's start, its only busy moment, apart from the next one's.
	stagger = 1100 * time.Millisecond
)

// Run measures the create and the destroy. A run is over a minute of waiting for
// operations, so all runs of both sides overlap, each with an emulator of its own.
func Run(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	project, err := NewProject(ctx, s)
	if err != nil {
		return nil, err
	}
	steps := []Step{Steps()[0], Steps()[2]}
	rows := make([]measure.Row, len(steps))
	for i, step := range steps {
		rows[i] = measure.Row{
			Name: step.Name + " 1,000 on the emulator, 2 s an operation", Peer: "raw requests", Unit: "s",
			Ours: make(measure.Series, s.Runs), Theirs: make(measure.Series, s.Runs), Must: 1.3, Aim: 1.1,
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for run := range s.Runs {
		group.Go(func() error {
			stack, err := project.NewStack(Graph{Count: count}, opTime)
			if err != nil {
				return err
			}
			return stack.live(steps, func(step Step) error {
				_, err := measure.Time(stack.Command(ctx, step))
				return err
			}, func(step int, seconds float64) { rows[step].Ours[run] = seconds })
		})
		group.Go(func() error {
			floor, err := newCloud(Graph{Count: count}, opTime)
			if err != nil {
				return err
			}
			return floor.live(steps, func(step Step) error { return floor.raw(ctx, step) },
				func(step int, seconds float64) { rows[step].Theirs[run] = seconds })
		})
		time.Sleep(stagger)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return rows, nil
}

// live times and verifies each step, and then closes the emulator.
func (c *cloud) live(steps []Step, take func(Step) error, note func(step int, seconds float64)) error {
	defer c.Close()
	for i, step := range steps {
		start := time.Now()
		err := take(step)
		note(i, time.Since(start).Seconds())
		if err := errors.Join(err, c.Verify(step)); err != nil {
			return err
		}
	}
	return nil
}
