package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// streaming is a program that speaks to the monitor as Pulumi's SDKs do: it lists
// nothing ahead, and never says that it has given a resource up.
type streaming func(*streamRun)

type streamRun struct {
	goal.Info
	monitor goal.Monitor
	running sync.WaitGroup
}

// promise returns a resource's result, once it has one.
type promise func() goal.Result

func (program streaming) Run(_ context.Context, info goal.Info, monitor goal.Monitor) error {
	monitor.Stream()
	run := &streamRun{Info: info, monitor: monitor}
	program(run)
	run.running.Wait()
	return nil
}

func (r *streamRun) start(work func() goal.Result) promise {
	var result goal.Result
	done := make(chan struct{})
	r.running.Go(func() {
		result = work()
		close(done)
	})
	return func() goal.Result {
		<-done
		return result
	}
}

// add registers d once the resources whose outputs it takes have their results.
func (r *streamRun) add(d declaration, sources map[string]promise) promise {
	return r.start(func() goal.Result {
		results := map[urn.URN]goal.Result{}
		for name, source := range sources {
			results[thingURN(name)] = source()
		}
		g, ok := d.resolve(results)
		if !ok {
			return goal.Result{Failed: true}
		}
		answer := make(chan goal.Result, 1)
		r.monitor.Register(g, func(result goal.Result) { answer <- result })
		return <-answer
	})
}

// inside declares a resource in a callback on another's uid, which a preview may lack.
func (r *streamRun) inside(outer promise, d declaration) promise {
	return r.start(func() goal.Result {
		if got := outer(); got.Failed || got.Outputs["uid"].Text() == "" {
			return goal.Result{Failed: got.Failed, Partial: true}
		}
		return r.add(d, nil)()
	})
}

func nested(depth int, first declaration) streaming {
	return func(r *streamRun) {
		outer := r.add(first, nil)
		for i := range depth {
			outer = r.inside(outer, declare(fmt.Sprint("n", i)))
		}
	}
}

func TestFurtherRounds(t *testing.T) {
	for name, c := range map[string]struct {
		before, after streaming
		story         string
		plans         int
		summary       plan.Summary
	}{
		"no callback takes one round": {nil, nested(0, declare("a")), "create a", 1, plan.Summary{Create: 1}},
		"each callback takes one more": {
			nil, nested(2, declare("a")), "create a, create n0, create n1", 3, plan.Summary{Create: 3}},
		"what exists is seen at once": {nested(2, declare("a")), nested(2, declare("a")), "", 1, plan.Summary{Same: 3}},
		"a resource that a preview cannot see is not deleted": {
			nested(1, declare("a", "shape", "1")), nested(1, declare("a", "shape", "2")),
			"create a, delete a", 2, plan.Summary{Replace: 1, Same: 1}},
		"deletions come last": {
			nested(0, declare("old")), nested(1, declare("a")), "create a, create n0, delete old", 2, plan.Summary{Create: 2, Delete: 1}},
		"a planned step may wait for an unplanned one": {nil, func(r *streamRun) {
			inner := r.inside(r.add(declare("a"), nil), declare("b"))
			last := declare("c", "note", "b.uid")
			r.running.Go(func() {
				if got := inner(); got.Partial { // it then depends on a alone
					last = declare("c", "note", "a.uid")
				}
				r.add(last, map[string]promise{"a": inner, "b": inner})
			})
		}, "create a, create b, create c", 2, plan.Summary{Create: 3}},
	} {
		w := newWorld(moment{})
		if c.before != nil {
			if _, err := w.up(c.before); err != nil {
				t.Fatal(name, err)
			}
		}
		plans := 0
		w.calls = nil
		outcome, err := w.stack(8).Apply(t.Context(), engine.Request{Mode: plan.Up, Program: c.after,
			Approve: func(*plan.Plan) error { plans++; return nil }})
		if err != nil || w.story() != c.story || plans != c.plans || outcome.Summary != c.summary {
			t.Errorf("%s: %q in %d plans, %+v, %v; want %q in %d, %+v", name, w.story(), plans, outcome.Summary, err, c.story, c.plans, c.summary)
		}
	}
}

func TestRoundsThatAreRefused(t *testing.T) {
	plans := 0
	onlyFirst := func(*plan.Plan) error {
		if plans++; plans > 1 {
			return errors.New("the user said no")
		}
		return nil
	}
	only := func(preview bool) streaming {
		return func(r *streamRun) {
			if r.add(declare("a"), nil)(); r.Preview == preview {
				r.add(declare("b"), nil)
			}
		}
	}
	for name, c := range map[string]struct {
		request engine.Request
		want    string
		creates int
	}{
		"a saved plan": {engine.Request{Program: nested(1, declare("a")), OneRound: true},
			`"n0", which the plan did not show; a saved plan`, 1},
		"the user":            {engine.Request{Program: nested(1, declare("a")), Approve: onlyFirst}, "the user said no", 1},
		"endless nesting":     {engine.Request{Program: nested(20, declare("a"))}, "at most 10 rounds", 10},
		"only in the update":  {engine.Request{Program: only(false)}, "no preview shows it", 1},
		"only in the preview": {engine.Request{Program: only(true)}, "no longer declares it", 1},
	} {
		w := worldWith(t, script{declare("old")})
		w.calls, c.request.Mode = nil, plan.Up
		_, err := w.stack(8).Apply(t.Context(), c.request)
		wantError(t, err, c.want)
		if story := w.story(); strings.Count(story, "create") != c.creates || strings.Contains(story, "delete") {
			t.Errorf("%s: %q, want %d creates and no delete", name, story, c.creates)
		}
	}
}

// The provider finds that "user" refers to "used", and the program declares the second
// only once the first is answered.
func TestStreamDoesNotWaitForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := worldWith(t, script{declare("used", "name", "x")})
		_, err := w.up(streaming(func(r *streamRun) {
			r.add(declare("user", "ref", "a/x"), nil)()
			r.add(declare("used", "name", "x"), nil)
		}))
		if err != nil || w.story() != "create user" {
			t.Errorf("%q, %v", w.story(), err)
		}
	})
}

func TestStreamRefusesAnAliasThatIsStillDeclared(t *testing.T) {
	renamed := declare("b")
	renamed.Aliases = []urn.URN{thingURN("a")}
	for _, order := range []script{{renamed, declare("a")}, {declare("a"), renamed}} {
		w := worldWith(t, script{declare("a")})
		_, err := w.up(streaming(func(r *streamRun) {
			for _, d := range order {
				r.add(d, nil)()
			}
		}))
		wantError(t, err, "let only one resource have that name or alias")
	}
}

func TestSecretOutputsAreSealed(t *testing.T) {
	d := declare("a", "name", "x")
	d.SecretOutputs = []string{"uid"}
	for _, before := range []script{nil, {declare("a", "name", "x")}} {
		w := worldWith(t, before)
		if _, err := w.up(script{d}); err != nil {
			t.Fatal(err)
		}
		stored, err := w.stack(1).Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if outputs := stored.Current()[d.URN].Object.Outputs; !outputs["uid"].IsSecret() || outputs["name"].IsSecret() {
			t.Errorf("the stored outputs are %v, want only uid to be secret", outputs)
		}
	}
}

// unlisted is a program that keeps its list, and what it gives up, to itself.
type unlisted struct{ goal.Program }

func (p unlisted) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	return p.Program.Run(ctx, info, unlisting{monitor})
}

type unlisting struct{ goal.Monitor }

func (m unlisting) Abandon(urn.URN) {}

func (m unlisting) Declare([]urn.URN) error {
	m.Stream()
	return nil
}

func TestUnknownOutputIsNoChangeByItself(t *testing.T) {
	program := streaming(func(r *streamRun) {
		r.add(declare("a"), nil)()
		outputs := value.Object{"known": value.Int(1)}
		if r.Preview {
			outputs["absent"] = value.Unknown()
		}
		r.monitor.Export(outputs)
	})
	w := newWorld(moment{})
	if _, err := w.up(program); err != nil {
		t.Fatal(err)
	}
	if p, err := w.stack(1).Preview(t.Context(), engine.Request{Mode: plan.Up, Program: program}); err != nil || p.HasWork() {
		t.Errorf("the second plan is %+v, %v", p, err)
	}
}

func TestASlowCallbackDoesNotChangeTheOrder(t *testing.T) {
	for _, delay := range []time.Duration{0, 6 * time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(moment{})
			_, err := w.up(streaming(func(r *streamRun) {
				r.add(declare("user", "ref", "a/x"), nil)
				time.Sleep(delay)
				r.add(declare("used", "name", "x"), nil)
			}))
			if err != nil || w.story() != "create used, create user" {
				t.Errorf("after %s: %q, %v", delay, w.story(), err)
			}
		})
	}
}

func TestAWaitThatCannotEndFailsClearly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(moment{})
		_, err := w.up(streaming(func(r *streamRun) {
			if !r.add(declare("user", "ref", "a/x"), nil)().Failed {
				r.add(declare("used", "name", "x"), nil)
			}
		}))
		wantError(t, err, `"used", which the program declares only once that is done`)
		if !errors.Is(err, plan.NoOrder) || w.story() != "" {
			t.Errorf("%q, %v", w.story(), err)
		}
	})
}
