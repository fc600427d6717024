package engine

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
)

// forceFor returns why a resource must be replaced though none of its fields says so, or nil.
func (pl *planning) forceFor(step *plan.Step, old *state.Record) *plan.Force {
	force, isForced := pl.hints.Forced[step.Key]
	switch {
	case !step.Requested || old == nil || old.Gone:
	case old.Renewed:
		pl.warnings.add(fmt.Sprintf("an unfinished run has already replaced %s, so --replace leaves it alone; "+
			"to replace it once more, run `purlin up` without --replace first", step.URN.Label()))
	default:
		force.Maybe, isForced = false, true
	}
	if !isForced {
		return nil
	}
	return &force
}

// forgetRenewals ends a request to replace, so that the next one replaces again.
func (j *journal) forgetRenewals() {
	var plain []*state.Record
	j.mu.Lock()
	for _, r := range j.snapshot.Records {
		if r.Renewed {
			next := *r
			next.Renewed = false
			plain = append(plain, &next)
		}
	}
	j.mu.Unlock()
	if len(plain) > 0 {
		j.add(state.Entry{Put: plain})
	}
}
