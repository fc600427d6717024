// Package adoption measures taking over what exists, beside OpenTofu's import blocks with -generate-config-out. Both read one
// emulator, which takes 50 ms over each call. Purlin starts in an empty folder and ends with a program that it has built, an
// empty plan and a state. OpenTofu is timed for its plan and the apply of that, which stores its state, and not for its init.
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
	planAlone := measure.Row{Name: "the same, beside the plan alone", Peer: "OpenTofu", Unit: "s", Lead: true, Must: 5, Aim: 10}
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
		beside.Ours, beside.Theirs = append(beside.Ours, ours.all), append(beside.Theirs, theirs.all)
		planAlone.Ours, planAlone.Theirs = beside.Ours, append(planAlone.Theirs, theirs.first)
		scaled.Ours, scaled.Theirs = append(scaled.Ours, large.all), beside.Ours
	}
	return []measure.Row{beside, planAlone, scaled}, nil
}

// tool adopts an estate, in a folder of its own. It returns what each of its commands took, and fails if it missed an object.
type tool func(ctx context.Context, s measure.Setup, e *estate) ([]measure.Usage, error)

// seconds are those of a tool's first command, and of all.
type seconds struct{ first, all float64 }

func timeOne(ctx context.Context, s measure.Setup, name string, size int, adopt tool) (took seconds, err error) {
	e, err := newEstate(ctx, name, size)
	if err != nil {
		return took, err
	}
	defer e.server.Close()
	usages, err := adopt(ctx, s, e)
	if err != nil {
		return took, err
	}
	if writes := e.writes.Load(); writes > 0 {
		return took, fmt.Errorf("%s made %d writes", name, writes)
	}
	var cpu float64
	for _, usage := range usages {
		took.all, cpu = took.all+usage.Wall.Seconds(), cpu+usage.CPU.Seconds()
	}
	took.first = usages[0].Wall.Seconds()
	s.Logf("%s, %d resources: %.2f s, %.2f s of CPU, %d calls", name, size, took.all, cpu, e.calls.Load())
	return took, nil
}
