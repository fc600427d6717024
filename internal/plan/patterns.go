package plan

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/urn"
)

// patternSet matches a resource as Matches does, in time that does not grow with the number of patterns without a *.
type patternSet struct {
	exact   map[string]bool
	starred []string
}

func newPatternSet(patterns []string) *patternSet {
	set := &patternSet{exact: map[string]bool{}}
	for _, pattern := range patterns {
		if strings.Contains(pattern, "*") {
			set.starred = append(set.starred, pattern)
		} else {
			set.exact[pattern] = true
		}
	}
	return set
}

func (s *patternSet) isEmpty() bool { return len(s.exact)+len(s.starred) == 0 }

// matching returns the patterns that match u.
func (s *patternSet) matching(u urn.URN) (patterns []string) {
	if s.isEmpty() {
		return nil
	}
	forms := Forms(u)
	for _, form := range forms {
		if s.exact[form] {
			patterns = append(patterns, form)
		}
	}
	for _, pattern := range s.starred {
		if matchesForm(pattern, forms) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func (s *patternSet) matches(u urn.URN) bool { return len(s.matching(u)) > 0 }

// unmatched returns, in their order, the patterns that match none of the resources.
func unmatched(patterns []string, resources []urn.URN) []string {
	set, used := newPatternSet(patterns), map[string]bool{}
	for _, u := range resources {
		for _, pattern := range set.matching(u) {
			used[pattern] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return used[pattern] })
}

// selectionSets are the lists of a Selection.
type selectionSets struct{ targets, excludes, replaces *patternSet }

// Indexed returns the selection ready to be asked about many resources. Its patterns must not change afterwards.
func (s Selection) Indexed() Selection {
	if len(s.Targets)+len(s.Excludes)+len(s.Replaces) > 0 {
		s.index = s.sets()
	}
	return s
}

var noSets = &selectionSets{new(patternSet), new(patternSet), new(patternSet)}

func (s Selection) sets() *selectionSets {
	switch {
	case s.index != nil:
		return s.index
	case len(s.Targets)+len(s.Excludes)+len(s.Replaces) == 0:
		return noSets
	}
	return &selectionSets{newPatternSet(s.Targets), newPatternSet(s.Excludes), newPatternSet(s.Replaces)}
}
