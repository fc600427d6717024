package display

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func step(name string, action plan.Action, changes ...plan.Change) *plan.Step {
	return &plan.Step{Goal: goal.Goal{URN: urn.New("s", "p", "", "g:a/v1:T", name), Kind: goal.Managed}, Action: action, Changes: changes}
}

func changed(field string, before, after value.Value, replace, drift bool) plan.Change {
	return plan.Change{
		Drift: drift, Change: provider.Change{Replace: replace, Change: value.Change{Path: value.Keys(field), Old: before, New: after}},
	}
}

// play shows a run with one step of each action, which then fails.
func play(d Display) {
	text := value.String
	create, remove := step("new", plan.Create), step("old", plan.Delete)
	create.Object.Inputs = value.Object{"data": value.Object{"canary": text("canary")}.Value().Secret(), "ref": value.Unknown(),
		"rules": value.List(value.Object{"port": value.Int(22)}.Value())}
	remove.Object.ID = "things/old"
	d.Plan(&plan.Plan{Mode: plan.Up, Deletes: []*plan.Step{remove}, Steps: []*plan.Step{create, step("quiet", plan.Same),
		step("edit", plan.Update, changed("size", value.Int(1), value.Int(2), false, true),
			changed("key", text("canary").Secret(), text("canary2").Secret(), false, false),
			changed("script", text("a\nb\n"), text("a\nc\n"), false, false)),
		step("swap", plan.Replace, changed("zone", text("a"), text("b"), true, false))}})
	d.Event(engine.Event{Type: engine.Started, URN: create.URN, Action: plan.Create})
	d.Event(engine.Event{Type: engine.Done, URN: create.URN, Action: plan.Create, Elapsed: 1500 * time.Millisecond})
	d.Event(engine.Event{Type: engine.Printed, Text: "\x1b[2J"})
	d.End(Ending{Mode: plan.Up, Applied: true, Summary: plan.Summary{Create: 1},
		Err: &diag.Error{Resource: remove.URN, Field: "f", Cause: errors.New("busy"), Next: "wait"}})
}

func expect(t *testing.T, got *strings.Builder, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestAListShowsWhichItemsAreUnknown(t *testing.T) {
	list := value.List(value.String("a"), value.Unknown(), value.String("canary").Secret())
	if got := show(list); got != `["a",(known after apply),[secret]]` {
		t.Errorf("got %s", got)
	}
}

func TestText(t *testing.T) {
	var out strings.Builder
	play(&Text{Out: &out, Title: "Stack s"})
	expect(t, &out, `Stack s

  + a/v1:T "new"  create
      + data: [secret]
      + ref: (known after apply)
      + rules[0].port: 22

  ~ a/v1:T "edit"  update
      ~ size: 1 → 2  (drift)
      ~ key: [secret] → [secret]
      ~ script:
          @@ -1,2 +1,2 @@
           a
          -b
          +c

  ± a/v1:T "swap"  replace (the new one is made first)
      ~ zone: "a" → "b"  (forces replacement)

  - a/v1:T "old"  delete
      things/old

Plan: 1 to create, 1 to update, 1 to replace, 1 to delete, 1 unchanged.

  + a/v1:T "new"  creating
  + a/v1:T "new"  created in 1.5s
program: \u001b[2J

Stopped with 1 created.
`)
}

func TestJSON(t *testing.T) {
	var out strings.Builder
	play(&JSON{Out: &out})
	expect(t, &out, strings.ReplaceAll(`{"type":"plan","urn":"@new","action":"create",`+
		`"inputs":{"data":"[secret]","ref":"[unknown]","rules":[{"port":22}]}}
{"type":"plan","urn":"@edit","action":"update","changes":[{"path":"size","old":1,"new":2,"drift":true},`+
		`{"path":"key","old":"[secret]","new":"[secret]"},{"path":"script","old":"a\nb\n","new":"a\nc\n"}]}
{"type":"plan","urn":"@swap","action":"replace","inputs":{},"changes":[{"path":"zone","old":"a","new":"b","replace":true}]}
{"type":"plan","urn":"@old","action":"delete","id":"things/old"}
{"type":"start","urn":"@new","action":"create"}
{"type":"done","urn":"@new","action":"create","seconds":1.5}
{"type":"print","message":"\u001b[2J"}
{"type":"error","urn":"@old","message":"a/v1:T \"old\": f: busy\nnext: wait","field":"f","next":"wait"}
{"type":"summary","create":1,"update":0,"replace":0,"delete":0,"same":0}
`, "@", "urn:pulumi:s::p::g:a/v1:T::"))
}

func TestLongPlanHidesFieldsUnlessVerbose(t *testing.T) {
	long := &plan.Plan{Mode: plan.Up}
	for range mostDetailed + 1 {
		create := step("r", plan.Create)
		create.Object.Inputs = value.Object{"size": value.Int(1)}
		long.Steps = append(long.Steps, create)
	}
	for verbose, want := range map[bool]int{false: 0, true: mostDetailed + 1} {
		var out strings.Builder
		if (&Text{Out: &out, Verbose: verbose}).Plan(long); strings.Count(out.String(), "+ size: 1") != want {
			t.Errorf("verbose is %v, and the plan is\n%s", verbose, &out)
		}
	}
}

func TestError(t *testing.T) {
	var out strings.Builder
	Error(&out, errors.Join(errors.New("one\nnext: go\n"), errors.New("two\r\u202e\xff\té")), false)
	Error(&out, errors.New("red"), true)
	expect(t, &out, "error: one\n  next: go\nerror: two\\u000d\\u202e\uFFFD\té\n\x1b[31merror: red\x1b[0m\n")
}

func TestJSONEscapesEveryControlCharacter(t *testing.T) {
	var out strings.Builder
	if err := WriteJSON(&out, Masked(value.String("\\\u009b\x7f\u202e\x1bé"))); err != nil {
		t.Fatal(err)
	}
	expect(t, &out, `"\\\u009b\u007f\u202e\u001bé"`+"\n")
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	around := func(middle string, n int) string { return strings.Repeat("é", n) + middle + strings.Repeat("z", n) }
	got := StepText(step("r", plan.Update, changed("f", value.String(around("1", 300)), value.String(around("22", 300)), false, false)),
		plan.Up)
	if want := "~ f: …" + around("1", 30) + "… → …" + around("22", 30) + "…\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLongPlanEndsWithItsLosses(t *testing.T) {
	long := &plan.Plan{Mode: plan.Up, Steps: []*plan.Step{step("swap", plan.Replace)}, Deletes: []*plan.Step{step("old", plan.Delete)}}
	for range 10 {
		long.Steps = append(long.Steps, step("r", plan.Create))
	}
	var out strings.Builder
	if (&Text{Out: &out}).Plan(long); !strings.Contains(out.String(),
		"Replaced or deleted\n      ± a/v1:T \"swap\"\n      - a/v1:T \"old\"\n\nPlan:") {
		t.Errorf("the plan is\n%s", &out)
	}
}
