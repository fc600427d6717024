package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// remover deletes a run's objects, each at most once and after its dependents.
type remover struct {
	plan *plan.Plan
	base *state.Snapshot

	journal   *journal
	control   *control
	providers *providers
	reads     *reads
	mutator   *mutator
	tally     *tally

	// deletes holds the records that the plan shows as deleted; any other that
	// goes is the old half of a replacement.
	deletes map[state.Key]bool
	// sources holds the places of the resources that the program still declares.
	sources map[urn.URN]string
	// planned holds what the providers' plans said of the deletions.
	planned map[state.Key]provider.Planned
	// evictions are shared by the steps that need the same object out of the way.
	evictions onceEach[state.Key, struct{}]
}

// index comes before any removal.
func (r *remover) index() {
	r.deletes, r.planned = map[state.Key]bool{}, map[state.Key]provider.Planned{}
	r.sources = make(map[urn.URN]string, len(r.plan.Steps))
	for _, step := range r.plan.Steps {
		r.sources[step.URN] = step.Source
		if step.Action == plan.Replace {
			r.planned[step.Key] = step.OldPlanned
		}
	}
	for _, step := range r.plan.Deletes {
		r.deletes[step.Key], r.planned[step.Key] = !step.Skipped && !r.tally.replaced[step.Key], step.OldPlanned
	}
}

// evict deletes the objects that are in a create's way. Their records stay until
// the end of the run, because others may still have edges to them.
func (r *remover) evict(removals []plan.Removal) error {
	return r.inOrder(removals, func(key state.Key) error {
		_, err := r.evictions.get(key, func() (struct{}, error) { return struct{}{}, r.remove(key, true) })
		return err
	})
}

// removeRest removes what the program no longer declares, and what was replaced.
func (r *remover) removeRest() error {
	var going []state.Key
	for _, step := range r.plan.Deletes {
		if !step.Skipped {
			going = append(going, step.Key)
		}
	}
	for _, step := range r.plan.Steps {
		if old := r.journal.record(step.Key); old != nil && old.Doomed {
			going = append(going, old.Key)
		}
	}
	if len(going) == 0 {
		return nil
	}
	return r.inOrder(plan.Removals(r.journal.freeze(), going), func(key state.Key) error { return r.remove(key, false) })
}

// inOrder runs removals in parallel. One that fails holds back only those after it.
func (r *remover) inOrder(removals []plan.Removal, remove func(state.Key) error) error {
	if len(removals) == 0 {
		return nil
	}
	var failed failures
	var left sync.WaitGroup
	workers, order := r.control.newPool(), newGate[state.Key]()
	left.Add(len(removals))
	for _, removal := range removals {
		u := r.journal.record(removal.Key).URN
		order.after(removal.After, func(ready bool) {
			workers.add(u.Type(), func() {
				defer left.Done()
				err := errNotRun
				if ready && !r.control.halted() {
					err = remove(removal.Key)
				}
				if err != nil {
					failed.add(u, r.sources[u], err)
				}
				order.end(removal.Key, err == nil)
			})
		})
	}
	left.Wait()
	if failed.happened() {
		return errors.Join(failed.join(), errNotRun)
	}
	return nil
}

func (r *remover) remove(key state.Key, makesWay bool) error {
	record := r.journal.record(key)
	m := &mutation{
		mutator: r.mutator, subject: record, replacing: !r.deletes[key],
		intent: state.Intent{Key: key, Op: state.Delete, MakesWay: makesWay, Planned: r.planned[key]},
	}
	var err error
	if record.Exists() && !record.Retain {
		m.old, err = r.reads.liveAsStored(record)
		if err != nil {
			return err
		}
	}
	switch {
	case m.old != nil:
		err = r.deleteObject(m)
	case record.Exists():
		m.settle(nil, true)
	case !makesWay:
		r.journal.add(state.Entry{Remove: []state.Key{key}})
	}
	// An evicted record passes here twice, and counts when its object goes.
	shown := record.Kind == goal.Managed && r.deletes[key]
	if err == nil && shown && (record.Exists() || r.base.Records[key].Gone) {
		r.tally.count(record.URN, plan.Delete)
	}
	return err
}

func (r *remover) deleteObject(m *mutation) error {
	through, err := r.providers.forRecord(m.subject)
	if err != nil {
		return err
	}
	m.through = through
	_, err = m.perform(func(ctx context.Context, request provider.Mutation) (*provider.Object, error) {
		return nil, through.provider.Delete(ctx, request)
	})
	return err
}
