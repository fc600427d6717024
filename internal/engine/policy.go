package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Policies are the rules that a run must keep to. They are safe for concurrent use.
type Policies interface {
	// Covers reports whether any rule is about a type.
	Covers(token string) bool
	// Review judges a plan's resources. Its error is for rules that are wrong in themselves.
	Review(mode plan.Mode, subjects []plan.Subject) (plan.Review, error)
	// Judge judges one resource.
	Judge(plan.Subject) []plan.Finding
}

// enforcer holds each plan, and each step again with its real values, against the policies.
type enforcer struct {
	// policies is nil if there are none.
	policies Policies
	// describeAll is set when the plan is to have a subject for every step.
	describeAll bool

	describer *describer
	warnings  *warnings
	events    *events

	// unchecked holds the rules that the last plan left to the steps.
	unchecked map[ruleFor]bool
}

type ruleFor struct {
	rule     string
	resource urn.URN
}

// load comes before anything that could write, so that a broken rule file stops the run at once.
func (e *enforcer) load(ctx context.Context, st *Stack, req Request) (err error) {
	if st.Policies != nil && req.Mode != plan.Refresh && !req.NoPolicies {
		e.policies, err = st.Policies(ctx)
	}
	return err
}

// review gives a plan its findings, and returns an error for each that stops the run.
func (e *enforcer) review(p *plan.Plan) (err error) {
	if e.policies == nil && !e.describeAll {
		return nil
	}
	if e.describeAll {
		p.StoredOutputs = e.describer.base.Outputs
	}
	var judged []plan.Subject
	for _, step := range p.All() {
		isJudged := e.judges(step)
		if !isJudged && !e.describeAll {
			continue
		}
		subject := e.describer.subjectOf(step)
		if e.describeAll {
			p.Subjects = append(p.Subjects, subject)
		}
		if isJudged {
			judged = append(judged, withUnstored(subject))
		}
	}
	if e.policies == nil {
		return nil
	}
	p.Review, err = e.policies.Review(p.Mode, judged)
	if err != nil {
		return err
	}
	return e.report(p.Review, judged)
}

func (e *enforcer) judges(step *plan.Step) bool {
	if e.policies == nil || step.Kind != goal.Managed {
		return false
	}
	if step.Action == plan.Delete && step.Skipped {
		return false // it is neither declared nor deleted
	}
	return e.policies.Covers(step.URN.Type())
}

// report turns findings into errors and warnings. A warning that holds for many resources is given once.
func (e *enforcer) report(review plan.Review, subjects []plan.Subject) error {
	steps := make(map[urn.URN]*plan.Step, len(subjects))
	for _, subject := range slices.Backward(subjects) { // a declaration outranks the deletion of its old copy
		steps[subject.Step.URN] = subject.Step
	}
	e.unchecked = map[ruleFor]bool{}
	var problems []error
	warned := map[string][]urn.URN{}
	for _, finding := range review.Findings {
		step, warning := steps[finding.URN], ""
		switch {
		case finding.Blocks():
			problems = append(problems, refusalFor(finding, step.Source))
		case finding.Fails():
			warning = "advisory " + wordingOf(finding)
		case finding.Verdict == plan.Unchecked && step.Skipped:
			warning = fmt.Sprintf("policy %s is not checked where it needs a value that this run leaves out", finding.Rule)
		case finding.Verdict == plan.Unchecked:
			e.unchecked[ruleFor{finding.Rule, finding.URN}] = true
			warning = fmt.Sprintf("policy %s is not yet checked where a value is unknown; the apply checks it before the step", finding.Rule)
		}
		if warning != "" {
			warned[warning] = append(warned[warning], finding.URN)
		}
	}
	for warning, resources := range warned {
		e.warnings.add(listLabels(resources) + ": " + warning)
	}
	e.warnings.add(review.Warnings...)
	return errors.Join(problems...)
}

// admit judges a step of the apply, whose values are all known now, just before it is taken.
func (e *enforcer) admit(step, planned *plan.Step) error {
	if !e.judges(step) {
		return nil
	}
	// The old object may have made way for another by now, so what concerns it comes from the plan.
	actual := *step
	actual.Before = planned.Before
	if actual.Action != plan.Same && actual.Action == planned.Action {
		actual.DataLoss = planned.DataLoss
	}
	var problems []error
	for _, finding := range e.policies.Judge(withUnstored(e.describer.subjectOf(&actual))) {
		if finding.Verdict == plan.Unchecked {
			finding.Verdict, finding.Detail = plan.Unjudgeable, "a value that it reads is still unknown just before the step"
		}
		switch {
		case finding.Blocks():
			problems = append(problems, refusalFor(finding, step.Source))
		case finding.Fails() && e.unchecked[ruleFor{finding.Rule, finding.URN}]:
			e.events.notice(step.URN.Label() + ": advisory " + wordingOf(finding))
		}
	}
	return errors.Join(problems...)
}

func wordingOf(f plan.Finding) string {
	if f.Verdict == plan.Unjudgeable {
		return fmt.Sprintf("policy %s (%s) could not be evaluated: %s", f.Rule, f.Message, f.Detail)
	}
	return fmt.Sprintf("policy %s is violated: %s", f.Rule, f.Message)
}

func refusalFor(f plan.Finding, source string) error {
	return &diag.Error{Resource: f.URN, Source: source, Cause: plan.Refuse(plan.Violated, "%s", wordingOf(f)), Next: f.Next}
}
