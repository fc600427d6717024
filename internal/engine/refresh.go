package engine

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// planRefresh lists in an empty plan how the live objects differ from their records.
func planRefresh(base *state.Snapshot, p *plan.Plan, reads *reads, keys *keys, held *heldBack) (*plan.Plan, error) {
	records := slices.DeleteFunc(base.Sorted(), func(r *state.Record) bool { return !r.Exists() || !p.Selection.Covers(base, r) })
	reads.prefetch(records)
	var failed failures
	for _, r := range records {
		live, err := reads.liveAsStored(r)
		step := &plan.Step{Goal: goal.Goal{URN: r.URN, Kind: r.Kind}, Key: r.Key, Object: r.Object}
		switch {
		case err != nil:
			failed.add(r.URN, "", err)
		case live != nil && keys.cannotStore(live.Inputs, live.Outputs, live.Private):
			held.hold(r.URN, "", keys.needed())
		case live == nil:
			step.Action, step.Vanished = plan.Delete, true
			p.Deletes = append(p.Deletes, step)
		default:
			drift := value.Diff(r.Object.Inputs.Value(), live.Inputs.Value())
			step.Object, step.Changes = *live, plan.Annotate(plan.RawChanges(r.Object.Inputs, live.Inputs), nil, drift)
			step.Action, _ = plan.Decide(step.Changes)
			step.Rewrites = live.Problem != r.Object.Problem || !value.Identical(live.Outputs.Value(), r.Object.Outputs.Value())
			p.Steps = append(p.Steps, step)
		}
	}
	if err := errors.Join(failed.join(), p.Selection.Check(base, nil)); err != nil {
		return nil, err
	}
	return p, nil
}

// applyRefresh accepts the live objects into state, and touches no cloud.
func applyRefresh(p *plan.Plan, base *state.Snapshot, j *journal) {
	var entry state.Entry
	for _, step := range p.Steps {
		if step.Rewrites || step.Action != plan.Same {
			entry.Put = append(entry.Put, withObject(base.Records[step.Key], &step.Object))
		}
		if step.Action != plan.Same {
			note := state.Note{URN: step.URN, Action: "accept drift"}
			for _, change := range step.Changes {
				note.Fields = append(note.Fields, change.Path.String())
			}
			entry.Notes = append(entry.Notes, note)
		}
	}
	j.add(entry)
	var vanished []state.Key
	for _, step := range p.Deletes {
		vanished = append(vanished, step.Key)
	}
	if len(vanished) > 0 {
		j.append(func(now *state.Snapshot) state.Entry { return now.Forget(vanished...) })
	}
}
