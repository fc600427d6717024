package estate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/compose"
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

// Revise implements adopt.Reviser.
func (s *source) Revise(trial *plan.Plan, err error) bool {
	if s.code == nil || errors.Is(err, errNothingNew) || errors.Is(err, engine.ErrInterrupted) {
		return false
	}
	faults := s.faultsIn(trial, err)
	if errors.Is(err, adopt.ErrNotEmpty) {
		faults = s.changesIn(trial)
	}
	for m, problems := range faults {
		m.retreat(s.layout.nodeOf[m], errors.Join(problems...))
	}
	return len(faults) > 0 || s.doWithoutEarlier(err)
}

// doWithoutEarlier reports whether a try is worth repeating with literals in place of earlier resources. An edit may have
// put their declarations after the place of the new ones.
func (s *source) doWithoutEarlier(err error) bool {
	if errors.Is(err, adopt.ErrNotEmpty) || !slices.ContainsFunc(s.layout.nodes, func(n *compose.Node) bool { return n.Earlier }) {
		return false
	}
	s.declared = nil
	s.warnings = append(s.warnings, "the new code cannot reach the resources of earlier adoptions, so it has literals in their place")
	return true
}

// retreat takes the smallest step back that could mend a member's code: first the links in the
// fields that differ go, then all that makes it differ from what was read, and at last the member.
func (m *member) retreat(tried *compose.Node, cause error) {
	fewer := compose.Node{Links: maps.Clone(tried.Links)}
	if changed, ok := errors.AsType[*differenceError](cause); ok {
		fewer.Unlink(changed.paths)
		m.unlinked = append(m.unlinked, changed.paths...)
	}
	asRead := len(tried.Links) == 0 && value.Equal(tried.Inputs.Value(), m.object.Inputs.Value())
	switch {
	case len(fewer.Links) < len(tried.Links):
	case asRead || m.literal || errors.Is(cause, errGone):
		m.leaveOut(cause)
	default:
		m.literal, m.unlinked = true, []value.Path{nil}
	}
}

// differenceError is a step that would change some inputs. It names them alone, since their values may be secret.
type differenceError struct {
	action plan.Action
	what   string
	paths  []value.Path
}

func (e *differenceError) Error() string {
	var fields []string
	for _, path := range e.paths {
		fields = append(fields, path.String())
	}
	return fmt.Sprintf("its plan would %s %s, for a difference in %s", e.action, e.what, strings.Join(fields, ", "))
}

// faultsIn returns the problems of an error that are a member's own.
func (s *source) faultsIn(trial *plan.Plan, err error) map[*member][]error {
	owners, faults := s.owners(trial), map[*member][]error{}
	for _, problem := range diag.Ungroup(err) {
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

// describe says what a step would do.
func describe(step *plan.Step, owner *member) error {
	what := "it"
	if owner.Chart != nil {
		what = step.URN.Label()
	}
	var paths []value.Path
	for _, change := range step.Changes {
		paths = append(paths, change.Path)
	}
	switch {
	case step.Vanished:
		return errGone
	case adopt.IsChartRecord(step.URN.Type()):
		return fmt.Errorf("the chart does not render as Helm deployed it, so its plan %s", strings.Join(step.Warnings, ", "))
	case step.Repairs != "":
		return fmt.Errorf("its plan would repair %s: %s", what, step.Repairs)
	case len(paths) == 0:
		return fmt.Errorf("its plan would %s %s", step.Action, what)
	}
	return &differenceError{step.Action, what, paths}
}
