package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestMain(m *testing.M) {
	// Defaults only: flags on the command line are read later, and win.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// TestRandomHistories runs random programs through random edits, options, faults and
// crashes. It then crashes the last run at every journal entry and every change to the
// cloud, and from each of those moments checks that the stack converges.
func TestRandomHistories(t *testing.T) {
	crashes := 0
	rapid.Check(t, func(t *rapid.T) {
		rounds := drawRounds(t)
		var now moment
		var moments []moment
		for i, r := range rounds {
			h := &history{t: t, world: newWorld(now), where: fmt.Sprint("round ", i)}
			h.meddle(r)
			h.recording, h.faults, h.diskLeft = true, r.Faults, r.DiskLeft
			h.changed()
			t.Logf("round %d: %+v", i, r)
			err := h.run(r)
			t.Logf("calls: %v, error: %v", h.calls, err)
			h.expect(err, append(refusals, "injected", "no resource matches", "left out of this run", "leaves out", "is excluded", "missing reference", "which the plan deletes"))
			moments, now = h.moments, h.moments[(r.Crash+len(h.moments)-1)%len(h.moments)]
		}
		last := rounds[len(rounds)-1]
		for i, m := range moments {
			crashes++
			h := &history{t: t, world: newWorld(m), where: fmt.Sprint("after a crash at moment ", i)}
			// Users carry on in different ways after a crash.
			switch (i + last.Crash) % 4 {
			case 0:
				h.converge(rounds[0].Source)
			case 1:
			default:
				h.converge(last.Source)
			}
			h.destroy()
		}
	})
	t.Logf("%d crashes recovered", crashes)
}

// refusals are the errors with which a run may rightly turn down a sound program.
var refusals = []string{
	"is protected", "already exists", "RetainOnDelete keeps", "that name or alias", "the object to import has", "still belongs to",
	"but it waits for", "its name is now that of",
}

type history struct {
	t *rapid.T
	*world
	where string
}

func (h *history) fatalf(format string, args ...any) {
	h.t.Helper()
	var dump strings.Builder
	if h.stored != nil {
		for _, r := range h.stored.Sorted() {
			fmt.Fprintf(&dump, "\n  %d %s %s edges=%v doomed=%v gone=%v retain=%v", r.Key, r.URN.Label(), r.Object.ID, r.Edges(), r.Doomed, r.Gone, r.Retain)
		}
	}
	for id, t := range h.things {
		fmt.Fprintf(&dump, "\n  cloud %s %s %s kept=%v", id, t.uid, t.inputs.Value(), h.kept[id])
	}
	h.t.Fatalf("%s: %s\ncalls: %v%s", h.where, fmt.Sprintf(format, args...), h.calls, &dump)
}

// meddle changes the cloud behind the engine's back.
func (h *history) meddle(r round) {
	ids := slices.Sorted(maps.Keys(h.things))
	if len(ids) > 0 && r.Drift > 0 {
		t := h.things[ids[r.Drift%len(ids)]]
		t.inputs = t.inputs.With(value.Keys("size"), value.Int(99))
		h.things[ids[r.Drift%len(ids)]] = t
	}
	if len(ids) > 0 && r.Vanish > 0 && h.userOf(ids[r.Vanish%len(ids)]) == "" {
		delete(h.things, ids[r.Vanish%len(ids)])
	}
}

// run applies once, and checks the promises that hold whatever the outcome.
func (h *history) run(r round) error {
	if h.stored != nil {
		for _, intent := range h.stored.Intents {
			if intent.Op == state.Create && h.things[intent.Goal.Object.ID].requestID == intent.RequestID {
				h.kept[intent.Goal.Object.ID] = intent.Goal.Retain
			}
		}
		for _, record := range h.stored.Records {
			if record.Exists() && h.things[record.Object.ID].uid == record.Object.Outputs["uid"].Text() {
				h.kept[record.Object.ID] = record.Retain
			}
		}
	}
	h.calls = nil
	allowed := map[call]bool{}
	var program goal.Program = r.Source.script(h.things)
	if r.Streamed {
		program = unlisted{program}
	}
	_, err := h.stack(r.Parallel).Apply(context.Background(), engine.Request{
		Mode: r.Mode, Program: program, Selection: r.Selection, TrustState: r.TrustState, Quick: r.Quick,
		Approve: func(p *plan.Plan) error {
			for _, step := range p.All() {
				h.allow(allowed, step, r.Mode)
			}
			return nil
		},
	})
	for _, made := range h.calls {
		if !allowed[made] {
			h.fatalf("the plan did not show the %s of %s", made.op, made.urn)
		}
	}
	if len(h.violations) > 0 {
		h.fatalf("%s", strings.Join(h.violations, "\n"))
	}
	return err
}

func (h *history) allow(allowed map[call]bool, step *plan.Step, mode plan.Mode) {
	ops := map[plan.Action][]state.Op{plan.Create: {state.Create}, plan.Update: {state.Update}, plan.Delete: {state.Delete}, plan.Replace: {state.Create, state.Delete}}[step.Action]
	if step.Maybe {
		ops = append(ops, state.Update)
	}
	for _, op := range ops {
		allowed[call{op, step.URN}] = allowed[call{op, step.URN}] || !step.Skipped && mode != plan.Refresh
	}
}

func (h *history) expect(err error, reasons []string) {
	for _, problem := range diag.Split(err) {
		if !slices.ContainsFunc(reasons, func(reason string) bool { return strings.Contains(problem.Error(), reason) }) {
			h.fatalf("unexpected error: %v", err)
		}
	}
}

// converge brings the stack to a program. Only a refusal may need a second run, after
// doing what a user would about it.
func (h *history) converge(src source) {
	src.Specs = slices.Clone(src.Specs)
	for tries := 0; ; tries++ {
		err := h.run(round{Source: src, Mode: plan.Up, Parallel: 8})
		if err == nil {
			break
		}
		if h.expect(err, refusals); tries > 2*len(logicalNames) {
			h.fatalf("no remedy helps: %v", err)
		}
		h.remedy(&src, err)
	}
	program := src.script(h.things)
	h.checkCloud(program)
	h.calls = nil
	p, err := h.stack(8).Preview(context.Background(), engine.Request{Mode: plan.Up, Program: program})
	if err != nil || p.HasWork() || len(h.calls) > 0 {
		h.fatalf("the second plan is not empty: %v, %+v", err, p)
	}
}

func (h *history) remedy(src *source, err error) {
	var exists *provider.ExistsError
	text := err.Error()
	switch {
	case errors.As(err, &exists):
		if !h.kept[exists.ID] {
			h.fatalf("an object of ours is in the way: %v", err)
		}
		delete(h.things, exists.ID)
		delete(h.kept, exists.ID)
	case strings.Contains(text, "but it waits for"):
		h.destroy() // the first of the two runs that the error asks for
	case strings.Contains(text, "its name is now"):
	default:
		guards := strings.Contains(text, "is protected") || strings.Contains(text, "RetainOnDelete")
		for i := range src.Specs {
			if s := &src.Specs[i]; guards {
				s.Protect = false
			} else {
				s.Alias, s.Import = "", false
			}
		}
		if guards {
			h.liftGuards()
		}
	}
}

func (h *history) liftGuards() {
	for _, r := range h.stored.Sorted() {
		lifted := *r
		lifted.Protect, lifted.Retain = false, false
		h.stored.Records[r.Key] = &lifted
	}
}

// checkCloud checks that each resource has its object as declared, and that there is
// no other but those retained.
func (h *history) checkCloud(program script) {
	current, owned := h.stored.Current(), map[string]bool{}
	for _, d := range program {
		if d.Kind != goal.Managed {
			continue
		}
		id := current[d.URN].Object.ID
		t, exists := h.things[id]
		if !exists || owned[id] || t.broken {
			h.fatalf("%s has no sound object of its own", d.URN)
		}
		owned[id] = true
		want := d.Inputs.Clone()
		for field, source := range d.from {
			want[field] = h.things[current[source.of].Object.ID].object(nil).Outputs[source.name]
		}
		for field, v := range want {
			if !value.Equal(t.inputs[field], v) && !slices.Contains(d.IgnoreChanges, field) {
				h.fatalf("%s has %s = %s, want %s", id, field, t.inputs[field], v)
			}
		}
		if stored := current[d.URN].Object; d.Inputs["word"].IsSecret() && (!stored.Inputs["word"].IsSecret() || !stored.Outputs["word"].IsSecret()) {
			h.fatalf("%s has a secret in clear", d.URN)
		}
	}
	h.checkNoOrphans(owned, len(program))
}

func (h *history) checkNoOrphans(owned map[string]bool, records int) {
	for id := range h.things {
		if !owned[id] && !h.kept[id] {
			h.fatalf("%s is an orphan", id)
		}
	}
	if len(h.stored.Records) != records || len(h.stored.Intents) > 0 {
		h.fatalf("state has %d records and %d intents, want %d and none", len(h.stored.Records), len(h.stored.Intents), records)
	}
}

func (h *history) destroy() {
	err := h.run(round{Mode: plan.Destroy, Parallel: 8})
	if err != nil {
		h.expect(err, []string{"is protected"})
		h.liftGuards()
		err = h.run(round{Mode: plan.Destroy, Parallel: 8})
	}
	if err != nil {
		h.fatalf("destroy: %v", err)
	}
	h.checkNoOrphans(nil, 0)
}
