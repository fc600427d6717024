package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// vault declares a thing that holds data.
func vault(name string, pairs ...string) declaration {
	d := declare(name, pairs...)
	d.Inputs["vault"] = value.Bool(true)
	return d
}

func with(d declaration, edit func(*goal.Goal)) declaration {
	edit(&d.Goal)
	return d
}

func disposable(g *goal.Goal) { g.Disposable = true }
func retained(g *goal.Goal)   { g.RetainOnDelete = true }
func protected(g *goal.Goal)  { g.Protect = true }

// apply runs a request on a stack that edit, if any, has adjusted.
func (w *world) apply(req engine.Request, edit ...func(*engine.Stack)) error {
	w.calls = nil
	stack := w.stack(1)
	for _, adjust := range edit {
		adjust(stack)
	}
	_, err := stack.Apply(context.Background(), req)
	return err
}

func (w *world) preview(t *testing.T, req engine.Request, edit ...func(*engine.Stack)) *plan.Plan {
	t.Helper()
	stack := w.stack(1)
	for _, adjust := range edit {
		adjust(stack)
	}
	p, err := stack.Preview(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func upTo(program goal.Program, allow ...string) engine.Request {
	return engine.Request{Mode: plan.Up, Program: program, Consent: engine.Consent{Patterns: allow}}
}

func settings(config value.Object) func(*engine.Stack) {
	return func(stack *engine.Stack) { stack.Config = func() (value.Object, error) { return config, nil } }
}

// blamed lists the resources that err refuses for a reason.
func blamed(err error, reason error) string {
	var names []string
	for _, problem := range diag.Split(err) {
		if tied, ok := errors.AsType[*diag.Error](problem); ok && errors.Is(problem, reason) {
			names = append(names, tied.Resource.Name())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func TestDataNeedsConsent(t *testing.T) {
	group := declaration{Goal: goal.Goal{URN: urn.New("dev", "test", "", "test:index:Group", "group"), Kind: goal.Component}}
	grouped := func(g *goal.Goal) { g.Parent, g.URN = group.URN, urn.New("dev", "test", group.URN, thingType, "db") }
	other, round, square := declare("other"), vault("db", "shape", "round"), vault("db", "shape", "square")
	for name, c := range map[string]struct {
		before, after script
		allow         []string
		refused, done string
	}{
		"a replacement":         {script{round}, script{square, other}, nil, "db", ""},
		"a deletion":            {script{round, other}, script{other}, nil, "db", ""},
		"a rename":              {script{round}, script{vault("db2", "shape", "round")}, nil, "db", ""},
		"all of it is listed":   {script{round, vault("logs"), other}, script{other}, nil, "db logs", ""},
		"consent to another":    {script{round, vault("logs"), other}, script{other}, []string{"logs"}, "db", ""},
		"consent by name":       {script{round}, script{square}, []string{"db"}, "", "create db, delete db"},
		"consent by type":       {script{round, other}, script{other}, []string{"things/v1:Thing::d*"}, "", "delete db"},
		"consent by component":  {script{group, with(round, grouped), other}, script{other}, []string{"group"}, "", "delete db"},
		"an update":             {script{vault("db", "size", "1")}, script{vault("db", "size", "2")}, nil, "", "update db"},
		"no data":               {script{declare("a"), other}, script{other}, nil, "", "delete a"},
		"retained":              {script{with(round, retained), other}, script{other}, nil, "", ""},
		"retained from now":     {script{round}, script{with(square, retained)}, nil, "", "create db"},
		"Disposable, in state":  {script{with(round, disposable), other}, script{other}, nil, "", "delete db"},
		"Disposable, from now":  {script{round}, script{with(square, disposable)}, nil, "", "create db, delete db"},
		"Disposable, no longer": {script{with(round, disposable)}, script{square}, nil, "db", ""},
		"what must make way": {
			script{declare("net", "name", "x", "shape", "1"), vault("db", "ref", "net.id")},
			script{declare("net", "name", "x", "shape", "2"), vault("db", "ref", "net.id")}, nil, "db", ""},
		"a possible replacement": {
			script{declare("a", "shape", "1"), vault("db", "pin", "a.uid")},
			script{declare("a", "shape", "2"), vault("db", "pin", "a.uid")}, nil, "db", ""},
	} {
		w := worldWith(t, c.before)
		var marked []string
		for _, step := range w.preview(t, upTo(c.after, c.allow...)).WithoutConsent() {
			marked = append(marked, step.URN.Name())
		}
		slices.Sort(marked)
		serial := w.stored.Serial
		err := w.apply(upTo(c.after, c.allow...))
		if got := blamed(err, plan.NoConsent); got != c.refused || strings.Join(marked, " ") != c.refused || w.story() != c.done {
			t.Errorf("%s: the preview marks %q, and the run refuses %q and does %q: %v", name, marked, got, w.story(), err)
		}
		if (err == nil) != (c.refused == "") || err != nil && w.stored.Serial != serial {
			t.Errorf("%s: %v, with %d writes to state", name, err, w.stored.Serial-serial)
		}
	}
}

func TestAnApprovalThatObtainsNoConsentIsNotEnough(t *testing.T) {
	w, req := worldWith(t, script{vault("db"), declare("a")}), upTo(script{declare("a")})
	req.Approve = func(*plan.Plan) error { return nil }
	if err := w.apply(req); blamed(err, plan.NoConsent) != "db" || w.story() != "" {
		t.Errorf("%q, %v", w.story(), err)
	}
	req.Approve = func(p *plan.Plan) error {
		p.Consent("db")
		return nil
	}
	if err := w.apply(req); err != nil || w.story() != "delete db" {
		t.Errorf("%q, %v", w.story(), err)
	}
}

func TestConsentInTheSettingsIsWarnedOfOnceSpent(t *testing.T) {
	for _, setting := range []value.Value{value.List(value.String("db")), value.String(`["db"]`), value.String("db")} {
		w, req := worldWith(t, script{vault("db"), declare("a")}), upTo(script{declare("a")})
		listed := settings(value.Object{goal.AllowDataLoss: setting})
		if warnings := w.preview(t, req, listed).Warnings; len(warnings) > 0 {
			t.Errorf("%s is in use, and yet: %q", setting, warnings)
		}
		if err := w.apply(req, listed); err != nil || w.story() != "delete db" {
			t.Errorf("%s: %q, %v", setting, w.story(), err)
		}
		warnings := w.preview(t, req, listed).Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], `"db" of allowDataLoss is spent`) {
			t.Errorf("%s is spent, and yet: %q", setting, warnings)
		}
	}
}

func TestDestroyIsConsentAndListsTheData(t *testing.T) {
	w, destroy := worldWith(t, script{vault("db"), declare("a")}), engine.Request{Mode: plan.Destroy}
	if losing := w.preview(t, destroy).LosingData(); len(losing) != 1 || losing[0].URN.Name() != "db" || losing[0].NeedsConsent() {
		t.Errorf("it lists %v", losing)
	}
	if err := w.apply(destroy); err != nil || len(w.things) > 0 {
		t.Errorf("%v, with %d things left", err, len(w.things))
	}
}

func TestWhatHoldsAKeptResourceIsNotDeleted(t *testing.T) {
	for name, keep := range map[string]func(*goal.Goal){"RetainOnDelete": retained, "Protect": protected} {
		w := worldWith(t, script{declare("server"), with(declare("db", "base", "server.id"), keep), declare("other")})
		for _, req := range []engine.Request{{Mode: plan.Destroy}, upTo(script{declare("other")}, "*")} {
			err := w.apply(req)
			if refused := blamed(err, plan.HoldsKept) + blamed(err, plan.Protected); refused == "" || w.story() != "" {
				t.Errorf("%s, in %s: %q, %v", name, req.Mode, w.story(), err)
			}
		}
	}
	w := worldWith(t, script{with(declare("server"), retained), with(declare("db", "base", "server.id"), retained)})
	if err := w.apply(engine.Request{Mode: plan.Destroy}); err != nil || len(w.things) != 2 {
		t.Errorf("with both retained: %v, and %d things", err, len(w.things))
	}
}

func TestGoneNeedsEvidenceAndConsent(t *testing.T) {
	program := script{vault("db", "name", "x"), with(declare("guarded", "name", "y"), protected), declare("plain", "name", "z")}
	w := worldWith(t, program)
	w.notFound = map[string]int{"a/x": 1, "a/y": 1, "a/z": 1}
	if p := w.preview(t, upTo(program)); p.HasChanges() {
		t.Errorf("one miss each made a plan of %+v", p.Summary())
	}
	clear(w.things)
	for _, req := range []engine.Request{upTo(program), {Mode: plan.Refresh}} {
		if err := w.apply(req); blamed(err, plan.NoConsent) != "db guarded" || w.story() != "" || len(w.stored.Records) != 3 {
			t.Errorf("%s: %q, %v", req.Mode, w.story(), err)
		}
	}
	if err := w.apply(upTo(program, "db", "guarded")); err != nil || len(w.things) != 3 {
		t.Errorf("%v, with %d things", err, len(w.things))
	}
}

func TestAProgramThatDeclaresNothingEmptiesNoStack(t *testing.T) {
	provider := declaration{Goal: goal.Goal{URN: urn.New("dev", "test", "", goal.ProviderType+"fake", "p"), Kind: goal.Provider}}
	w := worldWith(t, script{declare("a")})
	for _, program := range []goal.Program{script{}, script{provider}, unlisted{script{}}} {
		if err := w.apply(upTo(program, "*")); !errors.Is(err, plan.Emptied) || w.story() != "" {
			t.Errorf("%q, %v", w.story(), err)
		}
	}
	if err := newWorld(moment{}).apply(upTo(script{})); err != nil {
		t.Errorf("on an empty stack: %v", err)
	}
}

func TestAFailedUpdateStaysAProblemUntilAnUpSucceeds(t *testing.T) {
	w, bigger := worldWith(t, script{declare("a", "size", "1")}), script{declare("a", "size", "2")}
	w.faults = []fault{stalls}
	if err := w.apply(upTo(bigger)); !errors.Is(err, errInjected) {
		t.Fatal(err)
	}
	if err := w.apply(engine.Request{Mode: plan.Refresh}); err != nil {
		t.Fatal(err)
	}
	trusting := upTo(bigger)
	trusting.TrustState = true
	for _, req := range []engine.Request{upTo(bigger), trusting} {
		if step := w.preview(t, req).Steps[0]; step.Action != plan.Update || !strings.Contains(step.Repairs, "half done") {
			t.Errorf("the plan is to %s, repairing %q", step.Action, step.Repairs)
		}
	}
	if err := w.apply(upTo(bigger)); err != nil || w.story() != "update a" || w.preview(t, upTo(bigger)).HasWork() {
		t.Errorf("%q, %v", w.story(), err)
	}
}
