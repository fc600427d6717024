package engine

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// planRefresh lists how the live objects differ from their records.
func (s *session) planRefresh() (*plan.Plan, error) {
	p := s.emptyPlan()
	records := slices.DeleteFunc(s.base.Sorted(), func(r *state.Record) bool { return !r.Exists() || !p.Selection.Covers(s.base, r) })
	s.prefetch(records)
	var failed failures
	for _, r := range records {
		live, err := s.liveAsStored(r)
		step := &plan.Step{Goal: goal.Goal{URN: r.URN, Kind: r.Kind}, Key: r.Key, Object: r.Object}
		switch {
		case err != nil:
			failed.add(r.URN, "", err)
		case live != nil && s.cannotStore(live.Inputs, live.Outputs, live.Private):
			s.hold(r.URN, "", s.needsKey())
		case live == nil:
			step.Action, step.Vanished = plan.Delete, true
			p.Deletes = append(p.Deletes, step)
		default:
			drift := value.Diff(r.Object.Inputs.Value(), live.Inputs.Value())
			step.Object, step.Changes = *live, plan.Annotate(rawChanges(r.Object.Inputs, live.Inputs), nil, drift)
			step.Action, _ = plan.Decide(step.Changes)
			step.Rewrites = live.Problem != r.Object.Problem || !value.Identical(live.Outputs.Value(), r.Object.Outputs.Value())
			p.Steps = append(p.Steps, step)
		}
	}
	if err := errors.Join(failed.join(), p.Selection.Check(s.base, nil)); err != nil {
		return nil, err
	}
	return p, nil
}

// applyRefresh accepts the live objects into state, and touches no cloud.
func (s *session) applyRefresh(p *plan.Plan) {
	var entry state.Entry
	for _, step := range p.Steps {
		if step.Rewrites || step.Action != plan.Same {
			entry.Put = append(entry.Put, withObject(s.base.Records[step.Key], &step.Object))
		}
		if step.Action != plan.Same {
			note := state.Note{URN: step.URN, Action: "accept drift"}
			for _, change := range step.Changes {
				note.Fields = append(note.Fields, change.Path.String())
			}
			entry.Notes = append(entry.Notes, note)
		}
	}
	s.journal.add(entry)
	var vanished []state.Key
	for _, step := range p.Deletes {
		vanished = append(vanished, step.Key)
	}
	if len(vanished) > 0 {
		s.journal.append(func(now *state.Snapshot) state.Entry { return now.Forget(vanished...) })
	}
	s.summary = p.Summary()
}
