package plan

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/urn"
)

// CheckReplaces fails for each pattern of Replaces that takes in no resource which the plan could replace.
func CheckReplaces(p *Plan) error {
	if len(p.Selection.Replaces) == 0 {
		return nil
	}
	parents := map[urn.URN]urn.URN{}
	var all, replaceable []urn.URN
	for _, step := range p.All() {
		all = append(all, step.URN)
	}
	for _, step := range p.Steps {
		parents[step.URN] = step.Parent
	}
	for _, step := range p.Steps {
		if !step.Counts() || step.Import {
			continue
		}
		for u := step.URN; u != ""; u = parents[u] {
			replaceable = append(replaceable, u)
		}
	}
	var problems []error
	for _, pattern := range unmatched(p.Selection.Replaces, replaceable) {
		if slices.ContainsFunc(all, func(u urn.URN) bool { return Matches(pattern, u) }) {
			problems = append(problems, &diag.Error{
				Cause: Refuse(NoSuchResource, "%q matches nothing that this run can replace", pattern),
				Next:  "name a resource that the stack manages, the program still declares, and --target or --exclude does not leave out",
			})
		} else {
			problems = append(problems, NoMatch(pattern, all))
		}
	}
	return errors.Join(problems...)
}
