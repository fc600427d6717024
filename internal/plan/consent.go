package plan

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// NeedsConsent reports whether the step loses data, and nobody has agreed to that.
func (s *Step) NeedsConsent() bool { return s.DataLoss != "" && !s.Consented }

// LosingData returns the steps that lose data, with consent or without.
func (p *Plan) LosingData() []*Step {
	return slices.DeleteFunc(p.All(), func(s *Step) bool { return s.DataLoss == "" })
}

// WithoutConsent returns the steps that need consent.
func (p *Plan) WithoutConsent() []*Step {
	return slices.DeleteFunc(p.All(), func(s *Step) bool { return !s.NeedsConsent() })
}

// Consent agrees to the loss of data in each step that a pattern names, as one of a
// Selection would. It reports whether there is any such step.
func (p *Plan) Consent(pattern string) (matched bool) {
	return len(p.ConsentToAll([]string{pattern})) == 0
}

// ConsentToAll is Consent for many patterns. It returns those that name no such step.
func (p *Plan) ConsentToAll(patterns []string) (unused []string) {
	if len(patterns) == 0 {
		return nil
	}
	set := newPatternSet(patterns)
	var names []urn.URN
	for _, step := range p.LosingData() {
		step.Consented = step.Consented || slices.ContainsFunc(step.names, set.matches)
		names = append(names, step.names...)
	}
	return unmatched(patterns, names)
}

// PrepareConsent follows MarkLosses. It grants the consent that needs no pattern, which is
// that of a destroy and of the option Disposable, and notes the names that a pattern may use.
func PrepareConsent(p *Plan, snapshot *state.Snapshot) {
	losing := p.LosingData()
	if len(losing) == 0 {
		return
	}
	declared := map[urn.URN]*Step{}
	if p.Mode == Up {
		for _, step := range p.Steps {
			declared[step.URN] = step
		}
	}
	for _, step := range losing {
		r := snapshot.Records[step.Key]
		// What the program says now outranks what it said at the last apply.
		disposable := r != nil && r.Disposable
		if own := declared[step.URN]; own != nil && (own == step || r.Doomed) {
			disposable = own.Disposable
		}
		step.Consented = p.Mode == Destroy || disposable
		for s := declared[step.URN]; s != nil; s = declared[s.Parent] {
			step.names = append(step.names, s.URN)
		}
		for ; r != nil; r = snapshot.Records[r.Parent] {
			step.names = append(step.names, r.URN)
		}
	}
	nameForConsent(losing)
}

// nameForConsent picks each step's name, TYPE::NAME or URN, whichever first names no other resource that loses data.
func nameForConsent(losing []*Step) {
	forms := func(u urn.URN) []string {
		return []string{u.Name(), urn.ShortType(u.Type()) + "::" + u.Name(), string(u)}
	}
	named := map[string]map[urn.URN]bool{}
	for _, step := range losing {
		for _, u := range step.names {
			for _, form := range forms(u) {
				if named[form] == nil {
					named[form] = map[urn.URN]bool{}
				}
				named[form][step.URN] = true
			}
		}
	}
	for _, step := range losing {
		for _, step.ConsentName = range forms(step.URN) {
			if len(named[step.ConsentName]) == 1 {
				break
			}
		}
	}
}
