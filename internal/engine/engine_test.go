package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// declare returns a thing with pairs of an input and its text. A text such as
// "a.uid" is that output of the thing a.
func declare(name string, pairs ...string) declaration {
	d := declaration{Goal: goal.Goal{URN: thingURN(name), Kind: goal.Managed, Inputs: value.Object{}}, from: map[string]output{}}
	for pair := range slices.Chunk(pairs, 2) {
		if of, field, isOutput := strings.Cut(pair[1], "."); isOutput {
			d.from[pair[0]] = output{thingURN(of), field}
		} else {
			d.Inputs[pair[0]] = value.String(pair[1])
		}
	}
	return d
}

func (w *world) up(program goal.Program) (engine.Outcome, error) {
	w.calls = nil
	return w.stack(8).Apply(context.Background(), engine.Request{Mode: plan.Up, Program: program})
}

func worldWith(t *testing.T, program script) *world {
	t.Helper()
	w := newWorld(moment{})
	if _, err := w.up(program); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) story() string {
	var steps []string
	for _, c := range w.calls {
		steps = append(steps, string(c.op)+" "+c.urn.Name())
	}
	return strings.Join(append(steps, w.violations...), ", ")
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v, want one with %q", err, text)
		}
	}
}

func TestOrderOfCalls(t *testing.T) {
	first := declare("a", "shape", "2")
	first.DeleteBeforeReplace = true
	for name, c := range map[string]struct {
		before, after script
		want          string
	}{
		"an automatic name is replaced new first": {
			script{declare("a", "shape", "1"), declare("b", "ref", "a.id")},
			script{declare("a", "shape", "2"), declare("b", "ref", "a.id")}, "create a, update b, delete a"},
		"a fixed name takes its users out and back": {
			script{declare("a", "name", "x", "shape", "1"), declare("b", "ref", "a.id"), declare("c", "ref", "b.id")},
			script{declare("a", "name", "x", "shape", "2"), declare("b", "ref", "a.id"), declare("c", "ref", "b.id")},
			"delete c, delete b, delete a, create a, create b, create c"},
		"a dependent that does not block stays": {
			script{declare("a", "name", "x", "shape", "1"), declare("b", "note", "a.uid")},
			script{declare("a", "name", "x", "shape", "2"), declare("b", "note", "a.uid")}, "delete a, create a, update b"},
		"a user that lets go is updated first": {
			script{declare("a", "name", "x", "shape", "1"), declare("b", "ref", "a.id")},
			script{declare("a", "name", "x", "shape", "2"), declare("b")}, "update b, delete a, create a"},
		"DeleteBeforeReplace": {script{declare("a", "shape", "1")}, script{first}, "delete a, create a"},
		"a reference written out orders too": {
			nil, script{declare("b", "ref", "a/x"), declare("a", "name", "x")}, "create a, create b"},
		"a rename is a move": {script{declare("a", "name", "x")}, script{declare("b", "name", "x")}, ""},
		"swapped names are moves": {script{declare("a", "name", "x"), declare("b", "name", "y")},
			script{declare("a", "name", "y"), declare("b", "name", "x")}, ""},
		"the old name is used anew": {script{declare("a", "name", "x")},
			script{declare("b", "name", "x"), declare("a", "name", "y")}, "create a"},
		"a possible replacement may come to nothing": {
			script{declare("a", "size", "1", "word", "w"), declare("b", "pin", "a.word")},
			script{declare("a", "size", "2", "word", "w"), declare("b", "pin", "a.word")}, "update a"},
	} {
		w := worldWith(t, c.before)
		if _, err := w.up(c.after); err != nil || w.story() != c.want {
			t.Errorf("%s: %q, %v; want %q", name, w.story(), err, c.want)
		}
	}
}

func TestPlansThatAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		before, after script
		want          string
	}{
		"one object twice":       {nil, script{declare("a", "name", "x"), declare("b", "name", "x")}, "the same object"},
		"a reference to nothing": {nil, script{declare("a", "ref", "a/x")}, "missing reference"},
		"deleting what is still used": {script{declare("a", "name", "x"), declare("b", "ref", "a/x")},
			script{declare("b", "ref", "a/x")}, "which the plan deletes"},
	} {
		w := worldWith(t, c.before)
		_, err := w.up(c.after)
		if wantError(t, err, c.want); w.story() != "" {
			t.Errorf("%s: the refused plan did %s", name, w.story())
		}
	}
}

func TestATargetedRunMayTurnADependencyAround(t *testing.T) {
	after := declare("a")
	after.Dependencies = []urn.URN{thingURN("b")}
	w := worldWith(t, script{declare("a"), declare("b", "ref", "a.id")})
	for _, req := range []engine.Request{
		{Mode: plan.Up, Program: script{declare("b"), after}, Selection: plan.Selection{Targets: []string{"a"}}},
		{Mode: plan.Destroy},
	} {
		w.calls = nil
		if _, err := w.stack(8).Apply(context.Background(), req); err != nil {
			t.Fatal(err)
		}
	}
	// The cloud's b was never updated, so it still uses a.
	if want := "delete b, delete a"; w.story() != want {
		t.Errorf("%q, want %q", w.story(), want)
	}
}

func TestAReplacementShowsAllThatChanges(t *testing.T) {
	w, d := worldWith(t, script{declare("a", "shape", "1", "size", "1")}), declare("a", "shape", "2", "size", "2")
	d.IgnoreChanges = []string{"size"}
	p, err := w.stack(1).Preview(context.Background(), engine.Request{Mode: plan.Up, Program: script{d}})
	if err != nil {
		t.Fatal(err)
	}
	var shown []string
	for _, change := range p.Steps[0].Changes {
		shown = append(shown, fmt.Sprint(change.Path, " ", change.Replace))
	}
	if want := []string{"shape true", "name false", "size false"}; !slices.Equal(shown, want) {
		t.Errorf("the plan shows %q, want %q", shown, want)
	}
}

// fickle declares one thing for the plan and another for the apply.
type fickle struct{ planned, applied script }

func (f fickle) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	if info.Preview {
		return f.planned.Run(ctx, info, monitor)
	}
	return f.applied.Run(ctx, info, monitor)
}

func TestApplyStaysWithinThePlan(t *testing.T) {
	kept, edited := declare("kept"), declare("a", "size", "2")
	for name, applied := range map[string]script{
		"another value": {kept, declare("a", "size", "3")},
		"another field": {kept, declare("a", "size", "2", "word", "w")},
		"a replacement": {kept, declare("a", "size", "2", "shape", "2")},
		"one more":      {kept, edited, declare("b")},
		"one fewer":     {edited},
	} {
		w := worldWith(t, script{kept, declare("a", "size", "1")})
		_, err := w.up(fickle{script{kept, edited}, applied})
		if wantError(t, err, "which the plan did not show"); w.story() != "" {
			t.Errorf("%s: the apply did %s", name, w.story())
		}
	}
}

func TestFailuresAreReportedTogether(t *testing.T) {
	w := worldWith(t, script{declare("old")})
	w.hook = func(_ context.Context, c call) error {
		if strings.HasPrefix(c.urn.Name(), "bad") {
			return errors.New("no luck for " + c.urn.Name())
		}
		return nil
	}
	outcome, err := w.up(script{declare("bad1"), declare("bad2"), declare("after", "note", "bad1.uid"), declare("good")})
	wantError(t, err, "no luck for bad1", "no luck for bad2")
	if w.story() != "create good" || outcome.Summary != (plan.Summary{Create: 1}) {
		t.Errorf("the run did %q, and counted %+v", w.story(), outcome.Summary)
	}
}

func TestAnOldCopyThatStaysPointsToItsDeclaration(t *testing.T) {
	w, reshaped := worldWith(t, script{declare("a", "shape", "round")}), declare("a", "shape", "square")
	reshaped.Source = "main.go:7"
	w.hook = func(_ context.Context, c call) error {
		if c.op == state.Delete {
			return errors.New("no luck")
		}
		return nil
	}
	_, err := w.up(script{reshaped})
	wantError(t, err, "(main.go:7): no luck")
}

func TestErrorsAreScrubbed(t *testing.T) {
	w, d := newWorld(moment{}), declare("a")
	d.Inputs["word"] = value.String("hunter2!").Secret()
	w.hook = func(context.Context, call) error { return errors.New("bad value hunter2! or aHVudGVyMiE=") }
	_, err := w.up(script{d})
	wantError(t, err, "bad value [secret] or [secret]")
}

func TestStopLetsRunningStepsFinish(t *testing.T) {
	w, stop := newWorld(moment{}), make(chan struct{})
	w.hook = func(ctx context.Context, _ call) error {
		close(stop)
		return ctx.Err()
	}
	_, err := w.stack(8).Apply(context.Background(), engine.Request{Mode: plan.Up, Stop: stop,
		Program: script{declare("a"), declare("b", "note", "a.uid")}})
	if !errors.Is(err, engine.ErrInterrupted) || w.story() != "create a" || len(w.stored.Records) != 1 || len(w.stored.Intents) != 0 {
		t.Errorf("%v after %q, with %d records and %d intents", err, w.story(), len(w.stored.Records), len(w.stored.Intents))
	}
}

func TestTimeoutLeavesTheIntentOpen(t *testing.T) {
	testKey() // made outside the bubble, for other tests to use
	synctest.Test(t, func(t *testing.T) {
		w, d := newWorld(moment{}), declare("a")
		d.Timeout = time.Minute
		w.hook = func(ctx context.Context, _ call) error {
			<-ctx.Done()
			return ctx.Err()
		}
		_, err := w.up(script{d})
		if wantError(t, err, "did not end within 1m0s", "Timeout"); len(w.stored.Intents) != 1 {
			t.Errorf("there are %d intents, want 1", len(w.stored.Intents))
		}
	})
}

// The clock is synctest's, so the figures are exact.
func TestASlowTypeHoldsUpNoOther(t *testing.T) {
	testKey()
	synctest.Test(t, func(t *testing.T) {
		var program script
		for i := range 200 {
			d := declare(fmt.Sprint("r", i))
			if i < 100 {
				d.URN = urn.New("dev", "test", "", "fake:things/v1:Slow", d.URN.Name())
			}
			program = append(program, d)
		}
		w, admitted, start := newWorld(moment{}), make(chan struct{}, 2), time.Now()
		var running, most, othersDone atomic.Int64
		w.hook = func(_ context.Context, c call) error {
			most.Store(max(most.Load(), running.Add(1)))
			defer running.Add(-1)
			if c.urn.Type() == thingType {
				othersDone.Store(int64(time.Since(start)))
				return nil
			}
			admitted <- struct{}{}
			time.Sleep(time.Second)
			<-admitted
			return nil
		}
		if _, err := w.up(program); err != nil {
			t.Fatal(err)
		}
		if waited := time.Duration(othersDone.Load()); waited > time.Second || most.Load() != 8 || time.Since(start) != 50*time.Second {
			t.Errorf("the other type took %s and the run %s, with %d calls at once", waited, time.Since(start), most.Load())
		}
	})
}

// layers returns n things, each using two of the layer before.
func layers(n int) script {
	const width = 100
	program := make(script, n)
	for i := range program {
		program[i] = declare(fmt.Sprint("r", i))
		if i >= width {
			program[i] = declare(fmt.Sprint("r", i), "ref", fmt.Sprint("r", i-width, ".id"), "note", fmt.Sprint("r", i/width*width-1, ".uid"))
		}
	}
	return program
}

// counting is a store that adds up the records and intents written to it.
type counting struct {
	store
	written *int
}

func (c counting) TryLock(context.Context, string, state.Holder) (state.Writer, error) { return c, nil }

func (c counting) Append(ctx context.Context, entries ...state.Entry) error {
	for _, entry := range entries {
		*c.written += len(entry.Put) + len(entry.Open)
	}
	time.Sleep(10 * time.Millisecond)
	return c.store.Append(ctx, entries...)
}

func TestCostFollowsWhatChanged(t *testing.T) {
	testKey()
	synctest.Test(t, func(t *testing.T) {
		const n = 15_000
		w, written, program := newWorld(moment{}), 0, layers(n)
		stack := w.stack(64)
		stack.Store = counting{store{world: w, unchecked: true}, &written}
		run := func(trust bool) {
			written, w.appends, w.reads = 0, 0, 0
			if _, err := stack.Apply(context.Background(), engine.Request{Mode: plan.Up, Program: program, TrustState: trust}); err != nil {
				t.Fatal(err)
			}
		}
		if run(false); written != 2*n || w.appends > n/10 {
			t.Errorf("creating %d wrote %d items in %d appends, want an intent and a record each, in shared appends", n, written, w.appends)
		}
		for _, r := range w.stored.Records {
			if len(r.Dependencies) > 2 {
				t.Fatalf("%s has %d edges, want its direct ones only", r.URN, len(r.Dependencies))
			}
		}
		if run(false); w.appends != 0 || w.reads != n {
			t.Errorf("no change took %d appends and %d reads", w.appends, w.reads)
		}
		program[n-1].Inputs["size"] = value.Int(1)
		if run(true); written != 2 || w.reads != 1 {
			t.Errorf("one change, trusting state, wrote %d items after %d reads", written, w.reads)
		}
	})
}

func TestAnotherProjectsStateIsRefused(t *testing.T) {
	w := worldWith(t, script{declare("a")})
	stack := w.stack(1)
	stack.Project = "other"
	_, err := stack.Apply(context.Background(), engine.Request{Mode: plan.Destroy})
	if wantError(t, err, `belongs to the project "test"`); len(w.things) != 1 {
		t.Error("the other project's object was deleted")
	}
}
