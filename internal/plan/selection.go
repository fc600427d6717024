package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Selection narrows a run. A pattern that matches a parent matches all inside it.
type Selection struct {
	Targets  []string `json:"targets,omitempty"`
	Excludes []string `json:"excludes,omitempty"`
	// Replaces are resources to replace even if nothing about them has changed. They narrow nothing.
	Replaces []string `json:"replaces,omitempty"`
	// Held are resources that the run cannot manage, and so excludes of its own accord. If
	// the map is not nil, more may join it while the plan is made.
	Held map[urn.URN]bool `json:"-"`

	index *selectionSets
}

// Narrows reports whether the selection can leave anything out.
func (s Selection) Narrows() bool { return len(s.Targets)+len(s.Excludes) > 0 || s.Held != nil }

// Matches reports whether a pattern is u's URN, name, type or TYPE::NAME. In a
// pattern, * stands for any text.
func Matches(pattern string, u urn.URN) bool { return matchesForm(pattern, Forms(u)) }

func matchesForm(pattern string, forms []string) bool {
	parts := strings.Split(pattern, "*")
	return slices.ContainsFunc(forms, func(form string) bool { return MatchesParts(parts, form) })
}

// Forms returns the patterns without a * that match u.
func Forms(u urn.URN) []string {
	long, short := u.Type(), urn.ShortType(u.Type())
	return []string{string(u), u.Name(), long, short, long + "::" + u.Name(), short + "::" + u.Name()}
}

// MatchesParts reports whether text matches a pattern that has been split at its stars.
func MatchesParts(parts []string, text string) bool {
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		_, rest, ok = strings.Cut(rest, part)
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// Select sets whether a step is skipped, given the steps that it waits for. An
// excluded resource takes its dependents with it. What is not a cloud object is
// skipped only when something that it needs does not exist.
func (s Selection) Select(step *Step, earlier func(urn.URN) *Step, included bool) {
	sets := s.sets()
	if len(s.Replaces) > 0 {
		step.Requested = sets.replaces.matches(step.URN) || step.Parent != "" && earlier(step.Parent).Requested
	}
	if !s.Narrows() {
		return
	}
	step.Targeted = len(s.Targets) == 0 || sets.targets.matches(step.URN) || step.Parent != "" && earlier(step.Parent).Targeted
	step.Excluded = sets.excludes.matches(step.URN) || s.Held[step.URN] || s.Held[step.MovedFrom]
	blocked := false
	for _, u := range step.Waits() {
		step.Excluded = step.Excluded || earlier(u).Excluded
		blocked = blocked || earlier(u).Absent()
	}
	wanted := step.Targeted || included || step.Kind != goal.Managed && !blocked
	step.Skipped = step.Excluded || !wanted
}

// Absent reports whether the step is skipped and has nothing to stand in for it.
func (s *Step) Absent() bool {
	return s.Skipped && (s.Key == 0 || s.Vanished || s.Kind == goal.External)
}

// picks reports whether a pattern matches a record or one of its parents.
func picks(patterns *patternSet, snapshot *state.Snapshot, r *state.Record) bool {
	for ; r != nil && !patterns.isEmpty(); r = snapshot.Records[r.Parent] {
		if patterns.matches(r.URN) {
			return true
		}
	}
	return false
}

// Covers reports whether the selection takes in a record by its own name or a parent's.
func (s Selection) Covers(snapshot *state.Snapshot, r *state.Record) bool {
	return (len(s.Targets) == 0 || picks(s.sets().targets, snapshot, r)) && !s.excludes(snapshot, r)
}

func (s Selection) excludes(snapshot *state.Snapshot, r *state.Record) bool {
	return s.Held[r.URN] || picks(s.sets().excludes, snapshot, r)
}

// Check fails for each pattern that matches no record and no step, since a typing
// mistake in --exclude would otherwise protect nothing.
func (s Selection) Check(snapshot *state.Snapshot, steps []*Step) error {
	if len(s.Targets)+len(s.Excludes) == 0 {
		return nil
	}
	var all []urn.URN
	for _, r := range snapshot.Sorted() {
		all = append(all, r.URN)
	}
	for _, intent := range snapshot.OpenIntents() {
		all = append(all, snapshot.Subject(intent).URN)
	}
	for _, step := range steps {
		all = append(all, step.URN)
	}
	var problems []error
	for _, pattern := range unmatched(slices.Concat(s.Targets, s.Excludes), all) {
		problems = append(problems, NoMatch(pattern, all))
	}
	return errors.Join(problems...)
}

// NoMatch returns the error for a pattern that matches none of the resources.
func NoMatch(pattern string, resources []urn.URN) error {
	names := make([]string, len(resources))
	for i, u := range resources {
		names[i] = u.Name()
	}
	next := "give a resource's name, type, TYPE::NAME or URN, as `purlin state list` prints them"
	if near := diag.Nearest(pattern, names); near != "" {
		next = fmt.Sprintf("did you mean %q?", near)
	}
	return &diag.Error{Cause: Refuse(NoSuchResource, "no resource matches %q", pattern), Next: next}
}
