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
	var crashes, empty, refused int
	rapid.Check(t, func(t *rapid.T) {
		rounds := drawRounds(t)
		now := newWorld(moment{anonymous: rarely(t, "anonymous", 3)}).moment
		var moments []moment
		for i, r := range rounds {
			h := &history{t: t, world: newWorld(now), where: fmt.Sprint("round ", i)}
			h.meddle(r)
			h.recording, h.faults, h.diskLeft, h.unsettled = true, r.Faults, r.DiskLeft, r.Unsettled
			h.changed()
			t.Logf("round %d: %+v", i, r)
			err := h.run(r)
			t.Logf("calls: %v, error: %v", h.calls, err)
			h.expect(err, slices.Concat(refusals, mishaps))
			if h.checkEmptyPlan(r.Source) {
				empty++
			}
			if errors.Is(err, plan.NoConsent) {
				refused++
			}
			moments, now = h.moments, h.moments[(r.Crash+len(h.moments)-1)%len(h.moments)]
		}
		last := rounds[len(rounds)-1]
		for i, m := range moments {
			crashes++
			h := &history{t: t, world: newWorld(m), where: fmt.Sprint("after a crash at moment ", i)}
			h.meddle(round{Elsewhere: last.Elsewhere, Miss: last.Miss})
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
	t.Logf("%d crashes recovered, %d empty plans checked, %d runs refused for want of consent", crashes, empty, refused)
}

// refusals are the errors with which a run may rightly turn down a sound program, besides
// provider.ExistsError and provider.AmbiguousError.
var refusals = []error{
	plan.Protected, plan.HoldsKept, plan.NameRetained, plan.AliasClash, plan.ImportDiffers,
	plan.NameTaken, plan.NoOrder, plan.Emptied, plan.HeldBack,
}

// mishaps are those that faults, a narrowed run or a lack of consent may add.
var mishaps = []error{errInjected, errMissing, goal.ErrNotFound, plan.NoSuchResource, plan.LeftOut, plan.StillUsed, plan.NoConsent}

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
			fmt.Fprintf(&dump, "\n  %d %s %s edges=%v doomed=%v gone=%v retain=%v",
				r.Key, r.URN.Label(), r.Object.ID, r.Edges(), r.Doomed, r.Gone, r.Retain)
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
	if len(ids) > 0 && r.Elsewhere {
		h.zone = "b"
	}
	if len(ids) > 0 && r.Drift > 0 {
		h.edit(ids[r.Drift%len(ids)])
	}
	if len(ids) > 0 && r.Miss > 0 {
		h.notFound[ids[r.Miss%len(ids)]] = 1
	}
	// What never answers is taken for gone, and only data is guarded against that.
	if guarded := h.guarded(r); len(guarded) > 0 && r.Hide > 0 {
		h.notFound[guarded[r.Hide%len(guarded)].Object.ID] = 1000
	}
	if len(ids) > 0 && r.Vanish > 0 && h.userOf(ids[r.Vanish%len(ids)]) == "" {
		delete(h.things, ids[r.Vanish%len(ids)])
	}
}

// guarded returns the records of data for whose loss a round has no consent of any kind.
func (h *history) guarded(r round) (records []*state.Record) {
	if h.stored == nil || r.Mode == plan.Destroy || r.Mode == "" {
		return nil
	}
	// A record may move to any resource of the program, and take on its name and options.
	allows := func(name string) bool { return slices.Contains(r.Allow, name) || slices.Contains(r.Allow, "*") }
	if slices.ContainsFunc(r.Source.Specs, func(s spec) bool { return s.Disposable || s.Retain || allows(s.Name) }) {
		return nil
	}
	for _, record := range h.stored.Sorted() {
		named := false
		for up := record; up != nil; up = h.stored.Records[up.Parent] {
			named = named || allows(up.URN.Name())
		}
		exempt := named || record.Disposable || record.Retain
		if record.Exists() && record.Object.Inputs["vault"].Bool() && !exempt && len(h.stored.Intents) == 0 {
			records = append(records, record)
		}
	}
	return records
}

// checkDataKept fails unless each guarded record still has its object in state, and each of
// the things still exists.
func (h *history) checkDataKept(guarded []*state.Record, things map[string]thing) {
	for _, before := range guarded {
		now := h.stored.Records[before.Key]
		if now == nil || !now.Exists() || !value.Equal(now.Object.Outputs["uid"], before.Object.Outputs["uid"]) {
			h.fatalf("%s was given up without consent", before.URN)
		}
	}
	for id, t := range things {
		if h.things[id].uid != t.uid {
			h.fatalf("%s was deleted, though it holds data or a resource that must stay", id)
		}
	}
}

// mustStay returns the things that a run may not delete: the guarded ones, and those that
// hold a protected or retained one.
func (h *history) mustStay(guarded []*state.Record) map[string]thing {
	things := map[string]thing{}
	for _, r := range guarded {
		if h.owns(r) {
			things[r.Object.ID] = h.things[r.Object.ID]
		}
	}
	if h.stored == nil || len(h.stored.Intents) > 0 {
		return things
	}
	for _, r := range h.stored.Records {
		base := r.Object.Inputs["base"].Text()
		holder, exists := h.things[base]
		if exists && h.owns(r) && (r.Protect || r.Retain) && h.notFound[r.Object.ID] <= 1 && base != r.Object.ID {
			things[base] = holder
		}
	}
	return things
}

// checkEmptyPlan reports whether the program's plan is empty, and fails if it is so wrongly.
func (h *history) checkEmptyPlan(src source) bool {
	if h.stored == nil || len(h.stored.Intents) > 0 { // the plan warns of those
		return false
	}
	calm := &history{t: h.t, world: newWorld(h.moment), where: h.where + ", with an empty plan"}
	calm.zone = h.zone
	program := src.script(calm.things)
	p, err := calm.stack(8).Preview(context.Background(), engine.Request{Mode: plan.Up, Program: program})
	if err != nil || p.HasChanges() {
		return false
	}
	calm.checkCloud(program)
	return true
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
			if h.owns(record) {
				h.kept[record.Object.ID] = record.Retain
			}
		}
	}
	h.calls = nil
	allowed, guarded := map[call]bool{}, h.guarded(r)
	staying := h.mustStay(guarded)
	var program goal.Program = r.Source.script(h.things)
	if r.Streamed {
		program = unlisted{program}
	}
	_, err := h.stack(r.Parallel).Apply(context.Background(), engine.Request{
		Mode: r.Mode, Program: program, Selection: r.Selection, TrustState: r.TrustState, Quick: r.Quick,
		Consent: engine.Consent{Patterns: r.Allow},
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
	h.checkDataKept(guarded, staying)
	return err
}

func (h *history) allow(allowed map[call]bool, step *plan.Step, mode plan.Mode) {
	ops := map[plan.Action][]state.Op{
		plan.Create: {state.Create}, plan.Update: {state.Update}, plan.Delete: {state.Delete}, plan.Replace: {state.Create, state.Delete},
	}[step.Action]
	if step.Maybe {
		ops = append(ops, state.Update)
	}
	for _, op := range ops {
		allowed[call{op, step.URN}] = allowed[call{op, step.URN}] || !step.Skipped && mode != plan.Refresh
	}
}

func (h *history) expect(err error, reasons []error) {
	for _, problem := range diag.Split(err) {
		_, exists := errors.AsType[*provider.ExistsError](problem)
		_, ambiguous := errors.AsType[*provider.AmbiguousError](problem)
		if !exists && !ambiguous && !slices.ContainsFunc(reasons, func(reason error) bool { return errors.Is(problem, reason) }) {
			h.fatalf("unexpected error: %v", err)
		}
	}
}

// converge brings the stack to a program. Only a refusal may need a second run, after
// doing what a user would about it.
func (h *history) converge(src source) {
	src.Specs = slices.Clone(src.Specs)
	for tries := 0; ; tries++ {
		err := h.run(round{Source: src, Mode: plan.Up, Parallel: 8, Allow: []string{"*"}})
		if err == nil {
			break
		}
		if h.resolve(err) {
			continue // whatever else went wrong may be for want of that resource
		}
		if h.expect(err, refusals); tries > 3*len(logicalNames) {
			h.fatalf("no remedy helps: %v", err)
		}
		h.remedy(&src, err)
	}
	program := src.script(h.things)
	h.checkNoOrphans(h.checkCloud(program), len(program))
	h.checkSecrets(program)
	h.calls = nil
	p, err := h.stack(8).Preview(context.Background(), engine.Request{Mode: plan.Up, Program: program})
	if err != nil || p.HasWork() || len(h.calls) > 0 {
		h.fatalf("the second plan is not empty: %v, %+v", err, p)
	}
}

// resolve does what `state resolve` would for each open create, if err asks for that.
func (h *history) resolve(err error) bool {
	if _, ambiguous := errors.AsType[*provider.AmbiguousError](err); !ambiguous {
		return false
	}
	for _, intent := range h.stored.OpenIntents() {
		id := intent.Goal.Object.ID
		if h.things[id].requestID != intent.RequestID {
			id = ""
		}
		resolve := func(e *engine.Editor) error { return e.Resolve(intent.Key, id) }
		if err := h.stack(1).Edit(context.Background(), "state resolve", false, resolve); err != nil {
			h.fatalf("resolving: %v", err)
		}
	}
	return true
}

func (h *history) remedy(src *source, err error) {
	var exists *provider.ExistsError
	switch {
	case errors.As(err, &exists):
		if !h.kept[exists.ID] {
			h.fatalf("an object of ours is in the way: %v", err)
		}
		delete(h.things, exists.ID)
		delete(h.kept, exists.ID)
	case errors.Is(err, plan.NoOrder), errors.Is(err, plan.Emptied):
		h.destroy() // as the error asks, or as the first of the two runs that it asks for
	case errors.Is(err, plan.ErrDeviation):
	case errors.Is(err, plan.Protected), errors.Is(err, plan.NameRetained), errors.Is(err, plan.HoldsKept):
		for i := range src.Specs {
			src.Specs[i].Protect, src.Specs[i].Retain = false, false
		}
		h.liftGuards()
	default:
		for i := range src.Specs {
			src.Specs[i].Alias, src.Specs[i].Import = "", false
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

// checkCloud checks that each resource has its object as declared, and returns their ids.
func (h *history) checkCloud(program script) map[string]bool {
	current, owned := h.stored.Current(), map[string]bool{}
	for _, d := range program {
		if d.Kind != goal.Managed {
			continue
		}
		id := current[d.URN].Object.ID
		t, exists := h.things[id]
		if !exists || owned[id] || t.broken || t.stalled {
			h.fatalf("%s has no sound object of its own", d.URN)
		}
		owned[id] = true
		want := d.Inputs.Clone()
		if d.Provider == "" {
			want["zone"] = value.String("a") // whatever the environment says now
		}
		for field, source := range d.from {
			want[field] = h.things[current[source.of].Object.ID].object(nil).Outputs[source.name]
		}
		for field, v := range want {
			if !value.Equal(t.inputs[field], v) && !slices.Contains(d.IgnoreChanges, field) {
				h.fatalf("%s has %s = %s, want %s", id, field, t.inputs[field], v)
			}
		}
	}
	return owned
}

func (h *history) checkSecrets(program script) {
	current := h.stored.Current()
	for _, d := range program {
		stored := current[d.URN].Object
		if d.Inputs["word"].IsSecret() && (!stored.Inputs["word"].IsSecret() || !stored.Outputs["word"].IsSecret()) {
			h.fatalf("%s has a secret in clear", d.URN)
		}
	}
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
	if h.resolve(err) {
		err = h.run(round{Mode: plan.Destroy, Parallel: 8})
	}
	if err != nil {
		h.expect(err, []error{plan.Protected, plan.HoldsKept})
		h.liftGuards()
		err = h.run(round{Mode: plan.Destroy, Parallel: 8})
	}
	if err != nil {
		h.fatalf("destroy: %v", err)
	}
	h.checkNoOrphans(nil, 0)
}
