package plan

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Hints carry what only a whole plan reveals back into the planning of single
// resources. Each is added a bounded number of times, so planning again until none
// is added ends.
type Hints struct {
	// Matched gives a resource the record that has its physical identity.
	Matched map[urn.URN]state.Key
	// Forced holds the records that must be taken out for another's replacement.
	Forced map[state.Key]Force
	// Included holds resources that a targeted one needs, and that do not exist.
	Included map[urn.URN]bool
	// PutOff holds declared resources that have no step, since they wait for a chart that a further round plans.
	PutOff map[urn.URN]bool
}

// Force is the reason for a replacement that no field of the resource asks for.
type Force struct {
	For   urn.URN
	Maybe bool
}

// NewHints returns empty hints.
func NewHints() *Hints {
	return &Hints{Matched: map[urn.URN]state.Key{}, Forced: map[state.Key]Force{}, Included: map[urn.URN]bool{}}
}

// Matcher pairs goals with records, each record at most once. It is safe for
// concurrent use.
type Matcher struct {
	snapshot *state.Snapshot
	hints    *Hints
	current  map[urn.URN]*state.Record
	declared map[urn.URN]bool

	mu      sync.Mutex
	claimed map[state.Key]urn.URN
}

// NewMatcher returns a matcher for one pass over the declared resources, as far as
// they are known ahead.
func NewMatcher(snapshot *state.Snapshot, hints *Hints, declared []urn.URN) *Matcher {
	m := &Matcher{snapshot: snapshot, hints: hints, current: snapshot.Current(),
		declared: make(map[urn.URN]bool, len(declared)), claimed: map[state.Key]urn.URN{}}
	for _, u := range declared {
		m.declared[u] = true
	}
	for u, key := range hints.Matched {
		m.claimed[key] = u
	}
	return m
}

// Match returns the record for a goal, or nil: by identity, else by URN, else by alias.
func (m *Matcher) Match(g goal.Goal) (*state.Record, error) {
	if key, ok := m.hints.Matched[g.URN]; ok {
		return m.snapshot.Records[key], nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.current[g.URN]; r != nil {
		m.declared[g.URN] = true // an alias asks only about those with a record
		if rival := m.claimed[r.Key]; rival != "" && m.hints.Matched[rival] != r.Key {
			return nil, &diag.Error{Cause: Refuse(AliasClash, "%s has it as an alias", rival.Label()), Next: aliasAdvice}
		}
		if r.Kind != g.Kind || m.claimed[r.Key] != "" {
			return nil, nil
		}
		return r, nil
	}
	for _, alias := range g.Aliases {
		r := m.current[alias]
		switch {
		case r == nil || r.Kind != g.Kind || m.claimed[r.Key] != "" && m.hints.Matched[m.claimed[r.Key]] == r.Key:
			continue
		case m.declared[alias]:
			return nil, aliasError(alias, "the program still declares")
		case m.claimed[r.Key] != "":
			return nil, aliasError(alias, m.claimed[r.Key].Label()+" has as an alias too")
		}
		m.claimed[r.Key] = g.URN
		return r, nil
	}
	return nil, nil
}

const aliasAdvice = "let only one resource have that name or alias"

func aliasError(alias urn.URN, clash string) error {
	return &diag.Error{Field: "Aliases", Cause: Refuse(AliasClash, "it names %s, which %s", alias.Label(), clash), Next: aliasAdvice}
}
