package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
)

// rule is a rule whose expression has been parsed, but not yet checked against any type.
type rule struct {
	ruleSpec
	origin
	types, except []pattern
	// seesDeletions is set if the rule asks what happens to a resource. Any other says how
	// a resource must be, and must not stand in the way of deleting one that is not so.
	seesDeletions bool
	readsOld      bool
	exemptions    []*exemption
}

func newRule(spec ruleSpec, at origin) (*rule, error) {
	spec.Require = strings.TrimSpace(spec.Require)
	spec.Message = strings.Join(strings.Fields(cmp.Or(spec.Message, spec.Require)), " ")
	r := &rule{ruleSpec: spec, origin: at}
	switch {
	case strings.TrimSpace(spec.Name) == "":
		return r, at.problem("name", "give it one, such as no-public-buckets", "the rule has no name")
	case len(spec.Types) == 0:
		return r, at.problem("types", `list its types, or give ["*"] for all`, "rule %s names no type", spec.Name)
	case spec.Require == "":
		return r, at.problem("require", "give an expression that must be true", "rule %s requires nothing", spec.Name)
	}
	for _, text := range spec.Types {
		r.types = append(r.types, newPattern(text))
	}
	for _, text := range spec.ExceptTypes {
		r.except = append(r.except, newPattern(text))
	}
	_, reads, err := parse(spec.Require)
	if err != nil {
		return r, at.problem("require", "correct the expression, which is CEL", "rule %s: %w", spec.Name, err)
	}
	r.seesDeletions, r.readsOld = reads[varAction] || reads[varDataLoss], reads[varOld]
	return r, nil
}

func (r *rule) excepts(token string) bool {
	return slices.ContainsFunc(r.except, func(p pattern) bool { return p.names(token) })
}

// covers reports whether a type is the rule's by its name. WithFields may still leave it out.
func (r *rule) covers(token string) bool {
	return slices.ContainsFunc(r.types, func(p pattern) bool { return p.covers(token) }) && !r.excepts(token)
}

// suits reports whether a type has the fields of WithFields. One without a schema may have any.
func (r *rule) suits(s *shape) bool {
	return s.api == nil || !slices.ContainsFunc(r.WithFields, func(name string) bool { return s.args.Find(name) == nil })
}

// check holds the rule against the types that it names. Known lists those with a schema, and declared those of the plan.
func (r *rule) check(shapes *shapes, known, declared []string, mustKnow bool) error {
	var problems []error
	for _, p := range r.types {
		named := slices.DeleteFunc(slices.Clone(known), func(token string) bool { return !p.names(token) })
		switch {
		case len(named) > 0:
			problems = append(problems, r.checkAgainst(shapes, p, named))
		case slices.ContainsFunc(declared, p.covers), r.AllowUnknownTypes, !mustKnow:
			problems = append(problems, r.checkUntyped(shapes))
		default:
			problems = append(problems, r.unknownType(p, slices.Concat(known, declared)))
		}
	}
	return errors.Join(problems...)
}

// checkAgainst passes if the rule fits one of the types that a pattern names. A star may name thousands, most
// of which the stack will never have: each that it does have is checked when it is judged.
func (r *rule) checkAgainst(shapes *shapes, p pattern, tokens []string) error {
	var first error
	for _, token := range tokens {
		if r.excepts(token) {
			continue
		}
		s := shapes.of(token)
		if s.err != nil {
			return s.err
		}
		if !r.suits(s) {
			continue
		}
		err := s.compile(r).err
		if err == nil {
			return nil
		}
		if first == nil {
			next := fmt.Sprintf("correct the expression; `purlin explain %s` lists the fields", urn.ShortType(token))
			first = r.problem("require", next, "rule %s does not fit %s: %w", r.Name, urn.ShortType(token), err)
		}
	}
	if first == nil {
		return r.problem("types", "correct withFields or exceptTypes", "rule %s leaves out every type that %q names", r.Name, p.text)
	}
	return first
}

// checkUntyped finds what is wrong with the rule whatever its type, such as a misspelled variable.
func (r *rule) checkUntyped(shapes *shapes) error {
	if err := shapes.untyped.compile(r).err; err != nil {
		return r.problem("require", "correct the expression", "rule %s: %w", r.Name, err)
	}
	return nil
}

func (r *rule) unknownType(p pattern, tokens []string) error {
	next := "run `purlin types WORD` to search the types"
	if p.isExact() {
		next = cmp.Or(diag.Next(catalog.UnknownType(p.text, tokens)), next)
	}
	return r.problem("types", next+"\nfor a type that only other projects or stacks have, give the rule `allowUnknownTypes: true`",
		"rule %s names %q, which matches no type", r.Name, p.text)
}
