// Package adoption measures taking over what exists, beside OpenTofu's import blocks with -generate-config-out. Both read one
// emulator, which takes 50 ms over each call. Purlin starts in an empty folder and ends with a program that it has built, an
// empty plan and a state. OpenTofu is timed for its plan alone: its init, and the apply that would store the state, are left out.
package adoption

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/bench/measure"
)

const (
	count = 1000
	// warmUp is enough to fill Go's cache with the standard library, as any user's is, and to page the provider in.
	warmUp = 5
)

// Run measures 1,000 resources beside OpenTofu, and 10,000 beside 1,000. The three take turns.
func Run(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	if _, err := timeOne(ctx, s, "warm-up", warmUp, adoptWithPurlin); err != nil {
		return nil, err
	}
	if _, err := timeOne(ctx, s, "warm-tofu", warmUp, importWithTofu); err != nil {
		return nil, err
	}
	beside := measure.Row{Name: "adopt 1,000 at 50 ms", Peer: "OpenTofu", Unit: "s", Lead: true, Must: 5, Aim: 10}
	scaled := measure.Row{Name: "adopt 10,000 at 50 ms", Peer: "1000", Unit: "s", Must: 12, Aim: 10}
	for run := range s.Runs {
		// Each round has other names, so that Go has compiled none of its code before.
		ours, err := timeOne(ctx, s, fmt.Sprint("small-", run), count, adoptWithPurlin)
		if err != nil {
			return nil, err
		}
		large, err := timeOne(ctx, s, fmt.Sprint("large-", run), 10*count, adoptWithPurlin)
		if err != nil {
			return nil, err
		}
		theirs, err := timeOne(ctx, s, fmt.Sprint("tofu-", run), count, importWithTofu)
		if err != nil {
			return nil, err
		}
		beside.Ours, beside.Theirs = append(beside.Ours, ours), append(beside.Theirs, theirs)
		scaled.Ours, scaled.Theirs = append(scaled.Ours, large), append(scaled.Theirs, ours)
	}
	return []measure.Row{beside, scaled}, nil
}

// tool adopts an estate, in a folder of its own. It fails if it did not take every object.
type tool func(ctx context.Context, s measure.Setup, e *estate) (measure.Usage, error)

func timeOne(ctx context.Context, s measure.Setup, name string, size int, adopt tool) (seconds float64, err error) {
	e, err := newEstate(ctx, name, size)
	if err != nil {
		return 0, err
	}
	defer e.server.Close()
	usage, err := adopt(ctx, s, e)
	if err != nil {
		return 0, err
	}
	if writes := e.writes.Load(); writes > 0 {
		return 0, fmt.Errorf("%s made %d writes", name, writes)
	}
	s.Logf("%s, %d resources: %.2f s, %.2f s of CPU, %d calls", name, size, usage.Wall.Seconds(), usage.CPU.Seconds(), e.calls.Load())
	return usage.Wall.Seconds(), nil
}
