// Package scale measures what ten times the resources costs in time, memory and bytes
// written: through the real binary on the emulator, and on the engine alone. Purlin is
// its own peer here, at a tenth of the size.
package scale

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/bench/google"
	"github.com/purlin-iac/purlin/bench/measure"
)

type shape struct {
	name        string
	width, uses int
	largeEvery  int // the large stack runs in every so many rounds
}

// site is a place to run graphs.
type site struct {
	name  string
	small int
	live  func(context.Context, google.Graph) ([]cost, error)
}

// cost is what one step took: seconds, MB of memory and MB written.
type cost [3]float64

// Layered measures layers of 100, each resource using three of the layer before.
func Layered(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	return run(ctx, s, shape{"layered", 100, 3, 1})
}

// Wide measures a graph with no edges.
func Wide(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	return run(ctx, s, shape{"wide", 0, 0, 1})
}

// Deep measures one chain. Each link waits for its own syncs, so the large stack takes
// minutes, and runs a fifth as often.
func Deep(ctx context.Context, s measure.Setup) ([]measure.Row, error) {
	return run(ctx, s, shape{"deep", 1, 1, 5})
}

func run(ctx context.Context, s measure.Setup, sh shape) ([]measure.Row, error) {
	project, err := google.NewProject(ctx, s)
	if err != nil {
		return nil, err
	}
	alone := filepath.Join(s.Dir, "alone")
	if _, err := measure.Time(exec.CommandContext(ctx, "go", "build", "-C", s.Root, "-o", alone, "./bench/scale/alone")); err != nil {
		return nil, err
	}
	var rows []measure.Row
	for _, at := range []site{{"emulator", 1000, onEmulator(project)}, {"engine alone", 10_000, onEngine(alone)}} {
		measured, err := compare(ctx, at, sh, s.Runs)
		rows = append(rows, measured...)
		if err != nil {
			return rows, fmt.Errorf("%s, %s: %w", at.name, sh.name, err)
		}
	}
	return rows, nil
}

func compare(ctx context.Context, at site, sh shape, runs int) ([]measure.Row, error) {
	var rows []measure.Row
	for _, step := range google.Steps() {
		for _, of := range [len(cost{})][2]string{{"time", "s"}, {"memory", "MB"}, {"written", "MB"}} {
			rows = append(rows, measure.Row{
				Name: fmt.Sprintf("%s, %d %s: %s, %s", at.name, 10*at.small, sh.name, step.Name, of[0]),
				Peer: strconv.Itoa(at.small), Unit: of[1], Must: 12, Aim: 10,
			})
		}
	}
	for run := range runs {
		small, err := at.live(ctx, google.Graph{Count: at.small, Width: sh.width, Uses: sh.uses})
		var large []cost
		if err == nil && run%sh.largeEvery == 0 {
			large, err = at.live(ctx, google.Graph{Count: 10 * at.small, Width: sh.width, Uses: sh.uses})
		}
		if err != nil {
			return nil, err
		}
		for i := range rows {
			step, of := i/len(cost{}), i%len(cost{})
			rows[i].Theirs = append(rows[i].Theirs, small[step][of])
			if large != nil {
				rows[i].Ours = append(rows[i].Ours, large[step][of])
			}
		}
	}
	// A plan writes nothing at either size, and that has no ratio.
	return slices.DeleteFunc(rows, func(r measure.Row) bool { return slices.Max(r.Ours) == 0 }), nil
}

func onEmulator(project *google.Project) func(context.Context, google.Graph) ([]cost, error) {
	return func(ctx context.Context, graph google.Graph) ([]cost, error) {
		stack, err := project.NewStack(graph, 0)
		if err != nil {
			return nil, err
		}
		defer stack.Close()
		return live(func(step google.Step) *exec.Cmd { return stack.Command(ctx, step) }, stack.Verify)
	}
}

func onEngine(alone string) func(context.Context, google.Graph) ([]cost, error) {
	return func(ctx context.Context, graph google.Graph) ([]cost, error) {
		dir, err := os.MkdirTemp(filepath.Dir(alone), "state")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		return live(func(step google.Step) *exec.Cmd {
			return exec.CommandContext(ctx, alone, filepath.Join(dir, "state.db"),
				strconv.Itoa(graph.Count), strconv.Itoa(graph.Width), strconv.Itoa(graph.Uses), strings.Fields(step.Args)[0])
		}, func(google.Step) error { return nil }) // the command checks its own summary
	}
}

// live takes a stack through its steps.
func live(command func(google.Step) *exec.Cmd, verify func(google.Step) error) ([]cost, error) {
	var costs []cost
	for _, step := range google.Steps() {
		before, err := written()
		if err != nil {
			return nil, err
		}
		usage, err := measure.WatchEvery(25*time.Millisecond, command(step))
		if err != nil {
			return nil, err
		}
		after, err := written()
		if err == nil {
			err = verify(step)
		}
		if err != nil {
			return nil, err
		}
		costs = append(costs, cost{usage.Wall.Seconds(), float64(usage.Peak) / 1e6, float64(after-before) / 1e6})
	}
	return costs, nil
}

// written returns the bytes that this process and its ended children have sent to disks.
func written() (bytes int64, err error) {
	counts, err := os.ReadFile("/proc/self/io")
	if err == nil {
		_, count, _ := strings.Cut(string(counts), "\nwrite_bytes:")
		_, err = fmt.Sscan(count, &bytes)
	}
	return bytes, err
}
