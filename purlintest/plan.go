package purlintest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/auto"
)

// Plan is a run's plan, with assertions. One that fails prints the plan.
type Plan struct {
	*auto.Plan
	t testing.TB
}

// Actions gives the action for the resources that match each pattern.
type Actions map[string]auto.Action

// Want asserts that the plan has these actions and leaves every other resource the same.
// So Want(nil) asserts that no cloud object changes. Each pattern must match a resource.
func (p Plan) Want(actions Actions) {
	p.t.Helper()
	var problems []string
	named := map[auto.URN]bool{}
	for _, pattern := range slices.Sorted(maps.Keys(actions)) {
		matched := false
		for _, step := range p.Steps {
			if step.URN.Matches(pattern) {
				matched, named[step.URN] = true, true
				problems = append(problems, unless(step, actions[pattern])...)
			}
		}
		if !matched {
			problems = append(problems, fmt.Sprintf("nothing in the plan matches %q", pattern))
		}
	}
	for _, step := range p.Steps {
		if !named[step.URN] {
			problems = append(problems, unless(step, auto.Same)...)
		}
	}
	p.report(problems)
}

// Forbid asserts that no step has any of the actions. A replacement that depends on a
// value not yet known counts as one.
func (p Plan) Forbid(action auto.Action, more ...auto.Action) {
	p.t.Helper()
	var problems []string
	for _, step := range p.Steps {
		if step.Action == action || slices.Contains(more, step.Action) {
			problems = append(problems, fmt.Sprintf("%s: the plan is to %s it, which is forbidden", label(step.URN), step.Action))
		}
	}
	p.report(problems)
}

// Step returns the step for the one resource that matches the pattern.
func (p Plan) Step(pattern string) auto.Step {
	p.t.Helper()
	step, err := only(p.Steps, pattern, func(s auto.Step) auto.URN { return s.URN })
	if err != nil {
		p.t.Fatalf("%v%s", err, shown(p.Plan))
	}
	return step
}

func unless(step auto.Step, want auto.Action) []string {
	if step.Action == want {
		return nil
	}
	return []string{fmt.Sprintf("%s: the plan has %s, want %s", label(step.URN), step.Action, want)}
}

func (p Plan) report(problems []string) {
	p.t.Helper()
	if len(problems) > 0 {
		p.t.Errorf("%s%s", strings.Join(problems, "\n"), shown(p.Plan))
	}
}

func shown(plan *auto.Plan) string {
	if plan == nil {
		return ""
	}
	return "\n\n" + strings.TrimSpace(plan.String())
}
