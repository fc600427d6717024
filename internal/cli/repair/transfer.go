package repair

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// ToTransfer returns the records to move to a stack, given as PROJECT/STACK. A pattern for
// what has gone there already picks nothing, so the same command can be run again.
func ToTransfer(s *state.Snapshot, patterns []string, to string) ([]state.Key, error) {
	there := slices.DeleteFunc(slices.Clone(s.Departed), func(d state.Departure) bool { return d.To != to })
	patterns, _ = splitDeparted(s, there, patterns)
	resources, chosen := newIndex(Resources(s)), map[state.Key]bool{}
	for _, pattern := range patterns {
		among := outermost(s, resources.Matching(pattern))
		if len(among) == 0 {
			among = Resources(s) // so that the error suggests a name
		}
		found, err := find(among, pattern)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			chosen[r.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(chosen)), nil
}

// outermost leaves out the records that lie inside another of them. So a chart's name means
// the chart, although its release has that name too.
func outermost(s *state.Snapshot, records []*state.Record) (outer []*state.Record) {
	among := map[state.Key]bool{}
	for _, r := range records {
		among[r.Key] = true
	}
	for _, r := range records {
		ancestor := s.Records[r.Parent]
		for ancestor != nil && !among[ancestor.Key] {
			ancestor = s.Records[ancestor.Parent]
		}
		if ancestor == nil {
			outer = append(outer, r)
		}
	}
	return outer
}

func newIndex(records []*state.Record) *plan.Index[*state.Record] {
	return plan.NewIndex(records, func(r *state.Record) urn.URN { return r.URN })
}

// splitDeparted sets apart the patterns that match one of the departures, and no resource.
func splitDeparted(s *state.Snapshot, departures []state.Departure, patterns []string) (present, departed []string) {
	if len(departures) == 0 {
		return patterns, nil
	}
	records := make([]*state.Record, len(departures))
	for i, d := range departures {
		records[i] = &state.Record{URN: d.URN}
	}
	here, gone := newIndex(Resources(s)), newIndex(records)
	for _, pattern := range patterns {
		if len(gone.Matching(pattern)) > 0 && len(here.Matching(pattern)) == 0 {
			departed = append(departed, pattern)
		} else {
			present = append(present, pattern)
		}
	}
	return present, departed
}

// forgetDeparted adds to an entry that the stack may make the matching resources anew.
func forgetDeparted(s *state.Snapshot, patterns []string, entry state.Entry) state.Entry {
	if len(patterns) == 0 {
		return entry
	}
	meta := s.Meta
	meta.Departed, entry.Meta = nil, &meta
	for _, d := range s.Departed {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return plan.Matches(pattern, d.URN) }) {
			entry.Notes = append(entry.Notes, state.Note{URN: d.URN, Action: "forget"})
		} else {
			meta.Departed = append(meta.Departed, d)
		}
	}
	return entry
}
