// Package build compares the CPU that the fleet example takes to build with that of
// the same resources on Pulumi's Go SDKs.
//
// Purlin's figure is a whole `purlin preview` that selects nothing: the command, its
// build and the program's run. Pulumi's is a plain `go build` alone. Neither includes
// a download or a call to a service.
package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
)

const (
	unit     = "CPU-s"
	mostRuns = 3 // each takes about 20 s
)

// Suite measures a build from an empty cache, then what Rebuild does. Pulumi's side of
// the first takes ten CPU-minutes and 5 GB, so without coldPeer it is left out, and
// Purlin's figure is only logged.
func Suite(coldPeer bool) measure.Suite {
	return func(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
		ours, theirs, err := prepare(ctx, s)
		if err != nil {
			return nil, err
		}
		cold := measure.Row{Name: "cold build", Peer: "Pulumi", Unit: unit, Lead: true, Must: 25, Aim: 35}
		if !coldPeer {
			if cold.Ours, err = fromEmpty(ctx, &ours, 1); err != nil {
				return nil, err
			}
			s.Logf("cold build: Purlin took %.1f %s; it has no row, since only -cold builds Pulumi's SDKs afresh", cold.Ours[0], unit)
			return rebuild(ctx, s, ours, theirs)
		}
		if cold.Ours, err = fromEmpty(ctx, &ours, min(s.Runs, mostRuns)); err != nil {
			return nil, err
		}
		s.Logf("cold build: Pulumi's takes about ten CPU-minutes, and runs once")
		if cold.Theirs, err = fromEmpty(ctx, &theirs, 1); err != nil {
			return nil, err
		}
		rows, err := rebuild(ctx, s, ours, theirs)
		return append([]measure.Row{cold}, rows...), err
	}
}

// Rebuild measures a build after a one-line edit, in the user's own build cache.
func Rebuild(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	ours, theirs, err := prepare(ctx, s)
	if err != nil {
		return nil, err
	}
	return rebuild(ctx, s, ours, theirs)
}

// fromEmpty builds in a new cache for each run, and leaves the program using the last.
func fromEmpty(ctx context.Context, p *program, runs int) (series measure.Series, err error) {
	for range runs {
		if p.cache, err = os.MkdirTemp(filepath.Dir(p.dir), "cache"); err != nil {
			return nil, err
		}
		cpu, err := p.build(ctx)
		if err != nil {
			return nil, err
		}
		series = append(series, cpu)
	}
	return series, nil
}

func rebuild(ctx context.Context, s measure.Setup, ours, theirs program) ([]measure.Row, error) {
	s.Logf("rebuild: filling Go's cache, which takes ten CPU-minutes if it lacks Pulumi's SDKs")
	if _, err := ours.build(ctx); err != nil {
		return nil, err
	}
	if err := theirs.compileImports(ctx); err != nil {
		return nil, err
	}
	plain := measure.Row{Name: "rebuild", Peer: "Pulumi", Unit: unit, Lead: true, Must: 20, Aim: 50}
	for run := range min(s.Runs, mostRuns) {
		edit := fmt.Sprintf("edit-%d", run)
		ourCPU, err := ours.editAndBuild(ctx, edit)
		if err != nil {
			return nil, err
		}
		theirCPU, err := theirs.editAndBuild(ctx, edit)
		if err != nil {
			return nil, err
		}
		plain.Ours, plain.Theirs = append(plain.Ours, ourCPU), append(plain.Theirs, theirCPU)
	}
	cpu, err := stripped(theirs).editAndBuild(ctx, "last-edit")
	if err != nil {
		return nil, err
	}
	alike := measure.Row{
		Name: "rebuild", Peer: "Pulumi, with our flags", Unit: unit, Lead: true, Ours: plain.Ours, Theirs: measure.Series{cpu},
	}
	return []measure.Row{plain, alike}, nil
}
