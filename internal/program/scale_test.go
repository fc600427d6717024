package program

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/testdata/sample"
)

func first(a, _ string) (string, error) { return a, nil }

func named(ctx *purlin.Context, i int, name purlin.Input[string]) purlin.Output[string] {
	return widget(ctx, strconv.Itoa(i), &sample.WidgetArgs{Name: name}).SelfLink
}

// graphs declare n resources, and say how many dependencies the last one has.
var graphs = map[string]func(ctx *purlin.Context, n int) int{
	"wide": func(ctx *purlin.Context, n int) int {
		for i := range n {
			named(ctx, i, purlin.String("x"))
		}
		return 0
	},
	"deep": func(ctx *purlin.Context, n int) int {
		var last purlin.Output[string]
		for i := range n {
			last = named(ctx, i, last)
		}
		return 1
	},
	"layered": func(ctx *purlin.Context, n int) int {
		links := make([]purlin.Output[string], n+100)
		for i := range n {
			links[i+100] = named(ctx, i, purlin.Apply2(links[i], links[i+1], first))
		}
		return 2
	},
	"folded": func(ctx *purlin.Context, n int) int {
		var all purlin.Output[string]
		for i := range n - 1 {
			all = purlin.Apply2(all, named(ctx, i, nil), first)
		}
		named(ctx, n-1, all)
		return n - 1
	},
	"relayed": func(ctx *purlin.Context, n int) int {
		chain, other := named(ctx, 0, nil), named(ctx, 1, nil)
		for i := 2; i < n; i++ {
			chain = purlin.Apply2(chain, other, first)
			named(ctx, i, chain)
		}
		return 2
	},
}

func runGraph(t testing.TB, graph func(*purlin.Context, int) int, n int) {
	want := 0
	r := mustRun(t, func(ctx *purlin.Context) { want = graph(ctx, n) })
	if got := len(r.goals[strconv.Itoa(n-1)].Dependencies); len(r.goals) != n || got != want {
		t.Errorf("got %d goals and %d dependencies, want %d and %d", len(r.goals), got, n, want)
	}
}

func TestAllocationGrowsLinearly(t *testing.T) {
	for name, graph := range graphs {
		allocated := func(n int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			runGraph(t, graph, n)
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(500), allocated(5000); large > 12*small {
			t.Errorf("%s: %d bytes for 500 resources, %d for 5,000", name, small, large)
		}
	}
}

func BenchmarkGraphs(b *testing.B) {
	for name, graph := range graphs {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					runGraph(b, graph, n)
				}
			})
		}
	}
}

func TestInlineRunsShareNothing(t *testing.T) {
	shared := purlin.Sprintf("%s", purlin.String("x"))
	program := Inline(func(ctx *purlin.Context) error {
		var declaring errgroup.Group
		for i := range 10 {
			declaring.Go(func() error { named(ctx, i, purlin.Sprintf("%s-%s", shared, ctx.Stack())); return nil })
		}
		return declaring.Wait()
	})
	var runs errgroup.Group
	for i := range 20 {
		r, info := &recorder{}, testInfo(t)
		info.Stack = strconv.Itoa(i)
		runs.Go(func() error {
			err := program.Run(t.Context(), info, r)
			if got := r.goals["9"].Inputs["name"].Text(); got != "x-"+info.Stack || len(r.goals) != 10 {
				t.Errorf("stack %d got %q and %d goals", i, got, len(r.goals))
			}
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		t.Error(err)
	}
}

func TestCancelEndsAnInlineRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release, told := make(chan struct{}), make(chan struct{})
	defer close(release)
	err := Inline(func(ctx *purlin.Context) error {
		cancel()
		<-ctx.Context().Done()
		close(told)
		<-release
		return nil
	}).Run(ctx, testInfo(t), &recorder{})
	if <-told; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
