package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestRevise(t *testing.T) {
	type facts = plan.Facts
	sized := func(n value.Value) provider.Object { return provider.Object{Inputs: value.Object{"size": n}} }
	one, two, size := value.Int(1), value.Int(2), []value.Path{value.Keys("size")}
	changing := func(to value.Value, replace bool) provider.Plan {
		return provider.Plan{Changes: []provider.Change{{Change: value.Change{Path: size[0], Old: one, New: to}, Replace: replace}}}
	}
	update, replace, maybe := changing(two, false), changing(two, true), changing(value.Unknown(), true)
	destructive, clashing := update, replace
	destructive.Destroys, clashing.Clash = "old rows", "one address"
	crash := errors.New("crash")
	refusal := provider.NotInPlace(errors.New("refused"))
	for name, c := range map[string]struct {
		facts facts
		want  string
	}{
		"no change":               {facts{}, "same"},
		"in place":                {facts{Plan: update}, "update 1>2"},
		"drift":                   {facts{Plan: update, Record: &state.Record{Object: sized(two)}}, "update 1>2 drift"},
		"no drift":                {facts{Plan: update, Record: &state.Record{Object: sized(one)}}, "update 1>2"},
		"a loss":                  {facts{Plan: destructive}, "update 1>2 the update destroys old rows"},
		"no loss by a successor":  {facts{Plan: destructive, ReplaceOn: size}, "replace 1>2"},
		"a problem":               {facts{Live: provider.Object{Problem: "broken"}}, "update broken"},
		"a replacement":           {facts{Plan: replace}, "replace 1>2"},
		"an unknown":              {facts{Plan: maybe}, "replace maybe"},
		"a clash":                 {facts{Plan: clashing}, "replace 1>2 first"},
		"forced":                  {facts{Force: &plan.Force{For: "other"}}, "replace other"},
		"forced beyond doubt":     {facts{Plan: maybe, Force: &plan.Force{For: "other"}}, "replace other"},
		"replaced anyway":         {facts{Plan: replace, Force: &plan.Force{For: "other", Maybe: true}}, "replace 1>2"},
		"a refusal":               {facts{Err: refusal}, "refused"},
		"a refusal, and a flag":   {facts{Err: refusal, ReplaceOn: size}, "replace 1>2"},
		"a refusal, another flag": {facts{Err: refusal, ReplaceOn: []value.Path{value.Keys("color")}}, "refused"},
		"a crash, and a flag":     {facts{Err: crash, Plan: replace, ReplaceOn: size}, "crash"},
		"a crash, and force":      {facts{Err: crash, Force: &plan.Force{}}, "crash"},
		"a crash with a refusal":  {facts{Err: errors.Join(refusal, crash), ReplaceOn: size}, "refused\ncrash"},
	} {
		c.facts.Live.Inputs, c.facts.Wanted = sized(one).Inputs, sized(two)
		if got := sketch(plan.Revise(plan.Step{}, c.facts)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func sketch(step plan.Step, err error) string {
	if err != nil {
		return err.Error()
	}
	words := []string{string(step.Action)}
	add := func(is bool, word string) {
		if is {
			words = append(words, word)
		}
	}
	for _, change := range step.Changes {
		add(!change.New.IsUnknown(), fmt.Sprintf("%s>%s", change.Old, change.New))
		add(change.Drift, "drift")
	}
	add(step.Maybe, "maybe")
	add(step.DeleteBeforeReplace, "first")
	for _, text := range []string{string(step.MakesWayFor), step.Repairs, step.DataLoss} {
		add(text != "", text)
	}
	return strings.Join(words, " ")
}

func TestReviseMarksASecretInItsOwnCopy(t *testing.T) {
	live, wanted := value.Object{"key": value.String("old")}, value.Object{"key": value.String("new").Secret()}
	inClear := plan.RawChanges(live, wanted.Value().Reveal().Fields())
	step, err := plan.Revise(plan.Step{}, plan.Facts{
		Live: provider.Object{Inputs: live}, Wanted: provider.Object{Inputs: wanted}, Plan: provider.Plan{Changes: inClear},
	})
	if err != nil || !step.Changes[0].New.IsSecret() || inClear[0].New.IsSecret() {
		t.Errorf("got %v from %v: %v", step.Changes, inClear, err)
	}
}
