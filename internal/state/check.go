package state

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Check reports every broken invariant:
//
//  1. The stack has a seed.
//  2. A record has a positive key, a valid URN and a known kind.
//  3. At most one record that is not doomed has a given URN.
//  4. At most one existing object has a given identity.
//  5. Every edge leads to a record, and a provider edge to a provider.
//  6. Edges form no cycle.
//  7. A create or update intent has a valid goal under its own key, and an update or
//     delete intent has a record.
func (s *Snapshot) Check() error {
	var problems []error
	if s.Seed == "" {
		problems = append(problems, errors.New("the stack has no seed"))
	}
	urns, identities := make(map[urn.URN]bool, len(s.Records)), make(map[string]urn.URN, len(s.Records))
	forward := false // a cycle needs an edge to a key that is no lower
	for _, r := range s.Sorted() {
		if err := s.checkRecord(r); err != nil {
			problems = append(problems, err)
		}
		forward = forward || slices.ContainsFunc(r.Edges(), func(edge Key) bool { return edge >= r.Key })
		if !r.Doomed {
			if urns[r.URN] {
				problems = append(problems, fmt.Errorf("%s has two records", r.URN))
			}
			urns[r.URN] = true
		}
		if identity := r.Object.Identity; r.Exists() && identity != "" {
			if other, taken := identities[identity]; taken {
				problems = append(problems, fmt.Errorf("%s and %s are the same object, %s", other, r.URN, identity))
			}
			identities[identity] = r.URN
		}
	}
	for _, intent := range s.OpenIntents() {
		problems = append(problems, s.checkIntent(intent))
	}
	if err := errors.Join(problems...); err != nil || !forward {
		return err
	}
	return s.checkAcyclic()
}

func (s *Snapshot) checkRecord(r *Record) error {
	if _, err := urn.Parse(string(r.URN)); err != nil {
		return fmt.Errorf("record %d: %w", r.Key, err)
	}
	if r.Key <= 0 || !slices.Contains([]goal.Kind{goal.Managed, goal.External, goal.Component, goal.Provider}, r.Kind) {
		return fmt.Errorf("%s has the key %d and the kind %q, and one of them is not valid", r.URN, r.Key, r.Kind)
	}
	for _, edge := range r.Edges() {
		if s.Records[edge] == nil {
			return fmt.Errorf("%s depends on record %d, which does not exist", r.URN, edge)
		}
	}
	if r.Provider != 0 && (r.Kind == goal.Provider || s.Records[r.Provider].Kind != goal.Provider) {
		return fmt.Errorf("%s cannot have %s as its provider", r.URN, s.Records[r.Provider].URN)
	}
	return nil
}

func (s *Snapshot) checkIntent(intent *Intent) error {
	switch {
	case !slices.Contains([]Op{Create, Update, Delete}, intent.Op):
		return fmt.Errorf("intent %d has the unknown operation %q", intent.Key, intent.Op)
	case intent.Op != Create && s.Records[intent.Key] == nil, intent.Replaces != 0 && s.Records[intent.Replaces] == nil:
		return fmt.Errorf("the intent to %s record %d refers to a record that does not exist", intent.Op, intent.Key)
	case intent.Op == Delete && intent.Goal == nil:
		return nil
	case intent.Op == Delete || intent.Goal == nil || intent.Goal.Key != intent.Key:
		return fmt.Errorf("the intent to %s record %d has the wrong goal", intent.Op, intent.Key)
	}
	return s.checkRecord(intent.Goal)
}

func (s *Snapshot) checkAcyclic() error {
	waiting := make(map[Key]int, len(s.Records))
	for _, r := range s.Records {
		for _, edge := range r.Edges() {
			waiting[edge]++
		}
	}
	var free []Key
	for key := range s.Records {
		if waiting[key] == 0 {
			free = append(free, key)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, edge := range s.Records[free[0]].Edges() {
			if waiting[edge]--; waiting[edge] == 0 {
				free = append(free, edge)
			}
		}
	}
	for _, r := range s.Sorted() {
		if waiting[r.Key] > 0 {
			return fmt.Errorf("%s lies on or below a cycle of dependencies", r.URN)
		}
	}
	return nil
}
