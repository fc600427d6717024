package policy

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Set is the rules in force for one stack. It is safe for concurrent use.
type Set struct {
	project, stack string
	rules          []*rule
	// orphans are the exemptions from rules that are not loaded.
	orphans []*exemption
	shapes  *shapes

	// covering and bound hold, by token, a type's []*rule and its []boundRule.
	covering, bound sync.Map
}

// boundRule is a rule with its program for one type.
type boundRule struct {
	*rule
	*compiled
}

// Load reads the folders. It returns nil if they hold nothing.
func Load(folders []Folder, project, stack string, schemas Schemas) (*Set, error) {
	var all contents
	var problems []error
	for _, folder := range folders {
		found, err := folder.read()
		problems = append(problems, err)
		all.rules, all.exemptions = append(all.rules, found.rules...), append(all.exemptions, found.exemptions...)
	}
	if err := errors.Join(problems...); err != nil || len(all.rules)+len(all.exemptions) == 0 {
		return nil, err
	}
	s := &Set{project: project, stack: stack, rules: all.rules}
	s.shapes = &shapes{schemas: schemas, untyped: new(shape), byToken: map[string]*shape{}}
	return s, s.link(all.exemptions)
}

// link gives each rule those of its exemptions that are for this stack.
func (s *Set) link(exemptions []*exemption) error {
	var problems []error
	byName := map[string]*rule{}
	for _, r := range s.rules {
		if first := byName[r.Name]; first != nil {
			problems = append(problems, r.problem("name", "rename one of them", "there is a rule %s already, at %s", r.Name, first.source))
		}
		byName[r.Name] = r
	}
	for _, e := range exemptions {
		switch r := byName[e.Rule]; {
		case r != nil && !r.mayBeLiftedBy(e.origin):
			problems = append(problems, e.problem("rule", "remove the exemption, and ask the owners of "+r.source+" for one in their folder",
				"the project may not exempt itself from rule %s", r.Name))
		case !includes(e.Stacks, s.stack) || !includes(e.Projects, s.project):
		case r == nil:
			s.orphans = append(s.orphans, e)
		default:
			r.exemptions = append(r.exemptions, e)
		}
	}
	return errors.Join(problems...)
}

func (r *rule) mayBeLiftedBy(at origin) bool {
	return at.imposed || !r.imposed || r.AllowProjectExemptions
}

// includes reports whether a name matches one of the patterns. A list that was left out stands for all.
func includes(patterns []string, name string) bool {
	return patterns == nil || slices.ContainsFunc(patterns, func(p string) bool { return plan.MatchesParts(strings.Split(p, "*"), name) })
}

func (e *exemption) names(u urn.URN) bool {
	return slices.ContainsFunc(e.Resources, func(p string) bool { return plan.Matches(p, u) })
}

// Covers reports whether any rule is about a type.
func (s *Set) Covers(token string) bool {
	return token == chartHooks || len(s.rulesCovering(token)) > 0
}

func (s *Set) rulesCovering(token string) []*rule {
	if known, ok := s.covering.Load(token); ok {
		return known.([]*rule)
	}
	rules := slices.DeleteFunc(slices.Clone(s.rules), func(r *rule) bool { return !r.covers(token) })
	s.covering.Store(token, rules)
	return rules
}

func (s *Set) rulesFor(token string, shape *shape) (rules []boundRule) {
	if known, ok := s.bound.Load(token); ok {
		return known.([]boundRule)
	}
	for _, r := range s.rulesCovering(token) {
		if r.suits(shape) {
			rules = append(rules, boundRule{r, shape.compile(r)})
		}
	}
	s.bound.Store(token, rules)
	return rules
}

// Review checks the rules against the schemas, and then judges a plan's resources.
func (s *Set) Review(mode plan.Mode, subjects []plan.Subject) (review plan.Review, err error) {
	if err := s.checkRules(mode, subjects); err != nil {
		return review, err
	}
	for _, r := range s.rules {
		review.Rules = append(review.Rules, r.Name)
	}
	findings := make([][]plan.Finding, len(subjects))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(subjects); i += workers {
				findings[i] = s.Judge(subjects[i])
			}
		})
	}
	group.Wait()
	review.Findings = slices.Concat(findings...)
	if mode == plan.Up {
		review.Warnings = s.spentExemptions(subjects, review.Findings)
	}
	return review, nil
}

func (s *Set) checkRules(mode plan.Mode, subjects []plan.Subject) error {
	known, err := s.shapes.schemas.Tokens()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, subject := range subjects {
		seen[subject.Step.URN.Type()] = true
	}
	declared := slices.Sorted(maps.Keys(seen))
	// The stack's own types come first, so that a rule with a star seldom needs another's schema.
	own := slices.DeleteFunc(slices.Clone(declared), func(token string) bool { return s.shapes.of(token) == s.shapes.untyped })
	known = slices.Concat(own, known)
	var problems []error
	for _, r := range s.rules {
		problems = append(problems, r.check(s.shapes, known, declared, mode == plan.Up))
	}
	return errors.Join(problems...)
}

// Judge returns a finding for each rule that a resource does not simply pass.
func (s *Set) Judge(subject plan.Subject) []plan.Finding {
	findings := s.judgeAs(subject.Step.URN, subject)
	for _, hook := range hooksOf(subject) {
		for _, finding := range s.judgeAs(subject.Step.URN, hook) {
			finding.Message += " (in the hook " + hook.Step.URN.Label() + ")"
			findings = append(findings, finding)
		}
	}
	return findings
}

// judgeAs judges an object. Its findings and exemptions are those of the resource that holds it, which is most often itself.
func (s *Set) judgeAs(holder urn.URN, subject plan.Subject) (findings []plan.Finding) {
	u := subject.Step.URN
	shape := s.shapes.of(u.Type())
	e := &evaluation{subject: subject, project: s.project, stack: s.stack, reader: reader{shape: shape}}
	for _, r := range s.rulesFor(u.Type(), shape) {
		if subject.Step.Action == plan.Delete && !r.seesDeletions {
			continue
		}
		if shape.api == nil && r.lacksFields(subject) {
			continue
		}
		if finding := r.judge(holder, e); finding.Verdict != "" {
			findings = append(findings, finding)
		}
	}
	return findings
}

// lacksFields stands in for suits where there is no schema: it goes by what the resource sets.
func (r *rule) lacksFields(subject plan.Subject) bool {
	return slices.ContainsFunc(r.WithFields, func(name string) bool { return subject.Inputs.Get(name).IsNull() })
}

func (r boundRule) judge(u urn.URN, e *evaluation) plan.Finding {
	f := plan.Finding{Rule: r.Name, URN: u, Advisory: r.Advisory, Message: r.Message, RuleSource: r.source}
	if r.err != nil {
		f.Verdict, f.Detail = plan.Unjudgeable, fmt.Sprintf("it does not fit %s: %v", urn.ShortType(e.subject.Step.URN.Type()), r.err)
	} else if f.Verdict, f.Detail = e.run(r.compiled); f.Verdict == "" {
		return f
	}
	if i := slices.IndexFunc(r.exemptions, func(x *exemption) bool { return x.names(u) }); i >= 0 {
		f.Verdict, f.Detail = plan.Exempt, strings.TrimSpace(r.exemptions[i].Reason)
		return f
	}
	f.Next = r.nextStep(f.Verdict, e.subject)
	return f
}

func (r boundRule) nextStep(verdict plan.Verdict, subject plan.Subject) string {
	switch {
	case r.err != nil:
		return "leave this type out of the rule at " + r.source + " with exceptTypes or withFields, and give it a rule of its own"
	case verdict == plan.Unjudgeable && r.readsOld && subject.Before == nil:
		return "a new resource has no old inputs, so start the rule at " + r.source + " with `old == null ||`"
	case verdict == plan.Unjudgeable:
		return "set what the rule at " + r.source + " reads, or have it test for that first, with has() or `in`"
	case r.mayBeLiftedBy(origin{}):
		return "change the program to meet the rule at " + r.source + ", or add an exemption with its reason under " + Dir + "/"
	}
	return "change the program to meet the rule at " + r.source + ", or ask its owners for an exemption"
}

// spentExemptions warns of those that excuse nothing, since they would hide a later violation.
func (s *Set) spentExemptions(subjects []plan.Subject, findings []plan.Finding) (warnings []string) {
	for _, e := range s.orphans {
		warnings = append(warnings, fmt.Sprintf("the exemption at %s is from %s, and no such rule is loaded", e.source, e.Rule))
	}
	excused := map[string][]urn.URN{}
	for _, f := range findings {
		excused[f.Rule] = append(excused[f.Rule], f.URN)
	}
	for _, r := range s.rules {
		for _, e := range r.exemptions {
			if slices.ContainsFunc(excused[r.Name], e.names) {
				continue
			}
			isOurs := !e.imposed || e.Projects != nil // a shared folder's may well be for another project
			if isOurs || slices.ContainsFunc(subjects, func(subject plan.Subject) bool { return e.names(subject.Step.URN) }) {
				warnings = append(warnings, fmt.Sprintf(
					"the exemption from %s at %s is spent: it excuses nothing in this stack; remove it, or list its stacks", r.Name, e.source))
			}
		}
	}
	return warnings
}
