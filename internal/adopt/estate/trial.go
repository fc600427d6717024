package estate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// patientTries is for how many tries a change is put down to an earlier one that it follows. Each costs a build.
const patientTries = 6

// Judge implements adopt.Reviser.
func (s *source) Judge(p *plan.Plan) error {
	owners := s.owners(p)
	if slices.ContainsFunc(p.All(), func(step *plan.Step) bool { return isChange(step, owners[step.URN]) }) {
		return adopt.NotEmpty()
	}
	return nil
}

// isChange reports whether a step does more than take an object as it is. A chart imports its
// objects itself, and makes records of its own, which call nothing unless they warn of a hook.
func isChange(step *plan.Step, owner *member) bool {
	switch {
	case owner == nil || owner.Chart == nil:
		return step.Notable()
	case adopt.IsChartRecord(step.URN.Type()):
		return step.URN.Type() != goal.ChartRelease && len(step.Warnings) > 0
	}
	return step.Notable() && step.Action != plan.Same
}

// owners returns the member that each step belongs to. Without a plan it knows only their own URNs.
func (s *source) owners(p *plan.Plan) map[urn.URN]*member {
	owners := map[urn.URN]*member{}
	for _, m := range s.layout.members {
		owners[m.urn] = m
		if m.Chart != nil {
			owners[urn.New(m.urn.Stack(), m.urn.Project(), m.urn, goal.ChartRelease, m.urn.Name())] = m
		}
	}
	if p == nil {
		return owners
	}
	for _, step := range p.Steps {
		if chart := owners[step.Parent]; chart != nil {
			owners[step.URN] = chart
		}
	}
	return owners
}

// Revise implements adopt.Reviser. A member that is to blame gets one more try with
// all its inputs as they were read, unless that could not help, and is then left out.
func (s *source) Revise(trial *plan.Plan, err error) bool {
	if s.code == nil || errors.Is(err, errNothingNew) || errors.Is(err, engine.ErrInterrupted) {
		return false
	}
	faults := s.faultsIn(trial, err)
	if errors.Is(err, adopt.ErrNotEmpty) {
		faults = s.changesIn(trial)
	}
	for m, problems := range faults {
		n := s.layout.nodeOf[m]
		differs := len(n.Links) > 0 || !value.Equal(n.Inputs.Value(), m.object.Inputs.Value())
		if cause := errors.Join(problems...); m.literal || !differs || errors.Is(cause, errGone) {
			m.leaveOut(cause)
		}
		m.literal = true
	}
	return len(faults) > 0
}

// faultsIn returns the problems of an error that are a member's own.
func (s *source) faultsIn(trial *plan.Plan, err error) map[*member][]error {
	owners, faults := s.owners(trial), map[*member][]error{}
	for _, problem := range diag.Split(err) {
		u := diag.Parts(problem).Resource
		if refusal, ok := errors.AsType[*codegen.ResourceError](problem); ok {
			u, problem = s.layout.urns[s.code.ordered[refusal.Index]], refusal.Err
		}
		for _, m := range s.blamedFor(u, owners) {
			faults[m] = append(faults[m], problem)
		}
	}
	return faults
}

// blamedFor returns the members that cannot do without a resource.
func (s *source) blamedFor(u urn.URN, owners map[urn.URN]*member) (members []*member) {
	if m := owners[u]; m != nil {
		return []*member{m}
	}
	for _, m := range s.layout.members {
		through := s.layout.nodeOf[m].Provider
		inChart := m.Chart != nil && strings.Contains(string(u), chartToken+"$") && strings.HasPrefix(u.Name(), m.urn.Name()+"/")
		if inChart || through != nil && s.layout.urns[through] == u {
			members = append(members, m)
		}
	}
	return members
}

var errGone = errors.New("it no longer exists")

// changesIn returns the members that a plan would change. It returns none if the plan
// changes anything else of its own accord, since then no try could end in an empty one.
func (s *source) changesIn(trial *plan.Plan) map[*member][]error {
	owners, faults, changing := s.owners(trial), map[*member][]error{}, map[urn.URN]bool{}
	for _, step := range trial.All() {
		m := owners[step.URN]
		if changing[step.URN] = isChange(step, m); !changing[step.URN] {
			continue
		}
		if m == nil {
			return nil
		}
		follows := step.Inputs.Value().HasUnknown() && slices.ContainsFunc(step.Waits(), func(u urn.URN) bool { return changing[u] })
		if !follows || s.tries > patientTries {
			faults[m] = append(faults[m], describe(step, m))
		}
	}
	return faults
}

// describe says what a step would do, by its fields alone: their values may be secret.
func describe(step *plan.Step, owner *member) error {
	what := "it"
	if owner.Chart != nil {
		what = step.URN.Label()
	}
	var fields []string
	for _, change := range step.Changes {
		fields = append(fields, change.Path.String())
	}
	switch {
	case step.Vanished:
		return errGone
	case adopt.IsChartRecord(step.URN.Type()):
		return fmt.Errorf("the chart does not render as Helm deployed it, so its plan %s", strings.Join(step.Warnings, ", "))
	case step.Repairs != "":
		return fmt.Errorf("its plan would repair %s: %s", what, step.Repairs)
	case len(fields) == 0:
		return fmt.Errorf("its plan would %s %s", step.Action, what)
	}
	return fmt.Errorf("its plan would %s %s, for a difference in %s", step.Action, what, strings.Join(fields, ", "))
}
