package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
)

// forbidding is a policy that refuses the resource of one name.
type forbidding string

func (forbidding) Covers(string) bool { return true }

func (name forbidding) Judge(subject plan.Subject) []plan.Finding {
	if subject.Step.URN.Name() != string(name) {
		return nil
	}
	return []plan.Finding{{Rule: "r", URN: subject.Step.URN, Verdict: plan.Violation}}
}

func (name forbidding) Review(_ plan.Mode, subjects []plan.Subject) (review plan.Review, err error) {
	for _, subject := range subjects {
		review.Findings = append(review.Findings, name.Judge(subject)...)
	}
	return review, nil
}

func TestAViolationInALaterRoundStopsAllOfThatRound(t *testing.T) {
	w := newWorld(moment{})
	stack := w.stack(4)
	stack.Policies = func(context.Context) (engine.Policies, error) { return forbidding("bad"), nil }
	program := streaming(func(r *streamRun) {
		outer := r.add(declare("a"), nil)
		r.inside(outer, declare("good"))
		r.inside(outer, declare("bad"))
	})
	_, err := stack.Apply(t.Context(), engine.Request{Mode: plan.Up, Program: program})
	if !errors.Is(err, plan.Violated) || w.story() != "create a" {
		t.Errorf("got %q and %v, want the first round alone and a violation", w.story(), err)
	}
}
