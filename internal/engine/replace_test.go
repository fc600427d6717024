package engine_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
)

func replacing(program goal.Program, patterns ...string) engine.Request {
	req := upTo(program)
	req.Selection.Replaces = patterns
	return req
}

func TestReplaceOnRequestIsGuarded(t *testing.T) {
	program := script{declare("a"), vault("db"), with(declare("kept"), protected)}
	w := newWorld(moment{})
	if err := w.apply(upTo(program)); err != nil {
		t.Fatal(err)
	}
	excluded := replacing(program, "a")
	excluded.Selection.Excludes = []string{"a"}
	for name, tc := range map[string]struct {
		req  engine.Request
		want error
	}{
		"data":     {replacing(program, "db"), plan.NoConsent},
		"Protect":  {replacing(program, "kept"), plan.Protected},
		"a typo":   {replacing(program, "a", "b"), plan.NoSuchResource},
		"left out": {excluded, plan.NoSuchResource},
	} {
		if err := w.apply(tc.req); !errors.Is(err, tc.want) || len(w.calls) > 0 {
			t.Errorf("%s: got %v after the calls %v, want %v", name, err, w.calls, tc.want)
		}
	}
	trusting := replacing(program, "a")
	trusting.TrustState = true
	for range 2 { // a request that has finished does not hold back the next
		if got := w.preview(t, trusting).Summary(); got != (plan.Summary{Replace: 1, Same: 2}) {
			t.Fatalf("got %+v", got)
		}
		if err := w.apply(trusting); err != nil || len(w.calls) != 2 {
			t.Fatalf("got %v after the calls %v", err, w.calls)
		}
	}
}

func TestReplaceOnRequestHappensOnceAcrossACrash(t *testing.T) {
	program := script{declare("a"), with(declare("b"), func(g *goal.Goal) { g.DeleteBeforeReplace = true }), declare("c", "name", "fixed")}
	w := newWorld(moment{})
	if err := w.apply(upTo(program)); err != nil {
		t.Fatal(err)
	}
	originals := map[string]bool{}
	for _, thing := range w.things {
		originals[thing.requestID] = true
	}
	w.recording = true
	if err := w.apply(replacing(program, "*")); err != nil {
		t.Fatal(err)
	}
	// At the last two moments the request is complete, and only the run's result is left to store.
	for i, m := range w.moments[:len(w.moments)-2] {
		after := newWorld(m)
		before := maps.Clone(after.things)
		if err := after.apply(replacing(program, "*")); err != nil || len(after.things) != len(program) {
			t.Fatalf("moment %d: got %v, and %d things", i, err, len(after.things))
		}
		for id, thing := range before {
			if stayed := after.things[id].requestID == thing.requestID; stayed == originals[thing.requestID] {
				t.Errorf("moment %d: %s: original: %v, stayed: %v", i, id, originals[thing.requestID], stayed)
			}
		}
	}
}
