// Package googlework measures everyday work on the Google emulator: a plan of many types beside OpenTofu,
// many grants on one project, and a large object. Each call takes 50 ms while a command is measured.
package googlework

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
)

const (
	each       = 100 // resources of each type
	mostCalls  = 30  // of a plan of them all
	objectSize = 5 << 20
	mostBytes  = 10_000 // of a plan or a state with one object
)

// limit is a row that holds a count against the most that it may be.
func limit(name, unit string, most float64, counts ...float64) measure.Row {
	return measure.Row{Name: name, Peer: "the limit", Unit: unit, Ours: counts, Theirs: measure.Series{most}, Must: 1}
}

// Run measures all three.
func Run(ctx context.Context, s measure.Setup) (rows []measure.Row, err error) {
	dir, err := newProject(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, work := range []struct {
		name string
		run  func(context.Context, *stack) ([]measure.Row, error)
	}{{"grants", grants}, {"object", object}, {"estate", estate}} {
		st, err := newStack(s, dir, work.name)
		if err != nil {
			return rows, err
		}
		measured, err := work.run(ctx, st)
		st.server.Close()
		if rows = append(rows, measured...); err != nil {
			return rows, fmt.Errorf("%s: %w", work.name, err)
		}
	}
	return rows, nil
}

// estate has both tools plan the same 600 objects. Purlin makes them, and OpenTofu imports them.
func estate(ctx context.Context, st *stack) ([]measure.Row, error) {
	if _, err := st.purlin(ctx, "up --yes"); err != nil {
		return nil, err
	}
	tofuPlan, err := importIntoTofu(ctx, st)
	if err != nil {
		return nil, err
	}
	st.slow.Store(true)
	took := measure.Row{Name: "no-change plan, 600 on Google", Peer: "OpenTofu", Unit: "s", Lead: true, Must: 20, Aim: 40}
	calls := limit("its calls", "calls", mostCalls)
	for range st.Runs {
		ours, err := st.purlin(ctx, "preview --expect-no-changes")
		if err != nil {
			return nil, err
		}
		calls.Ours = append(calls.Ours, float64(st.reads.Load()))
		theirs, err := tofuPlan()
		if err != nil {
			return nil, err
		}
		if st.writes.Load() > 0 {
			return nil, errors.New("a plan wrote")
		}
		st.Logf("600 on Google: %s and %s of CPU; OpenTofu %s and %s", ours.Wall, ours.CPU, theirs.Wall, theirs.CPU)
		took.Ours, took.Theirs = append(took.Ours, ours.Wall.Seconds()), append(took.Theirs, theirs.Wall.Seconds())
	}
	return []measure.Row{took, calls}, nil
}

// grants counts the calls over the life of 100 grants. The plan after each write shows that it did its work.
func grants(ctx context.Context, st *stack) (rows []measure.Row, err error) {
	st.slow.Store(true)
	for _, step := range []struct {
		name, args string
		writes     bool
	}{
		{"reads of their first plan", "preview", false},
		{"writes to make them", "up --yes", true},
		{"reads of a no-change plan", "preview --expect-no-changes", false},
		{"writes to revoke them", "destroy --yes", true},
	} {
		if _, err := st.purlin(ctx, step.args); err != nil {
			return nil, err
		}
		row := limit("100 grants: "+step.name, "calls", 1, float64(st.reads.Load()))
		if step.writes {
			row = limit(row.Name, "calls", each/10, float64(st.writes.Load()))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// object changes a file of 5 MiB, and then makes it twenty times as long.
func object(ctx context.Context, st *stack) ([]measure.Row, error) {
	saved := filepath.Join(st.Dir, "object.plan")
	var usages []measure.Usage
	for _, step := range []struct {
		newSize int64
		args    string
	}{
		{objectSize, "up --yes"}, {objectSize, "preview --json --out " + saved}, {0, "up --yes"}, {0, "state export"},
		{20 * objectSize, "up --yes"}, {0, "preview --expect-no-changes"},
	} {
		if step.newSize > 0 {
			if err := writeRandom(filepath.Join(st.dir, "object.bin"), step.newSize); err != nil {
				return nil, err
			}
		}
		usage, err := measure.Watch(st.command(ctx, step.args))
		if err != nil {
			return nil, err
		}
		usages = append(usages, usage)
	}
	plan, err := os.ReadFile(saved)
	shown, small, exported, large := usages[1], usages[2], usages[3], usages[4]
	return []measure.Row{
		limit("a changed 5 MiB object: its plan", "bytes", mostBytes, float64(max(len(shown.Stdout), len(plan)))),
		limit("its state", "bytes", mostBytes, float64(len(exported.Stdout))),
		{
			Name: "peak memory, uploading 100 MiB", Peer: "5 MiB", Unit: "MB", Must: 1.25, Aim: 1.1,
			Ours: measure.Series{float64(large.Peak) / 1e6}, Theirs: measure.Series{float64(small.Peak) / 1e6},
		},
	}, err
}

func writeRandom(path string, size int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, rand.Reader, size)
	return errors.Join(err, file.Close())
}
