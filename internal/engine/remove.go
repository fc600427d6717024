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
	*session
	plan *plan.Plan
	// deletes holds the records that the plan shows as deleted; any other that
	// goes is the old half of a replacement.
	deletes map[state.Key]bool
	// sources holds the places of the resources that the program still declares.
	sources map[urn.URN]string

	mu sync.Mutex
	// evictions are shared by the steps that need the same object out of the way.
	evictions map[state.Key]func() error
}

func (s *session) newRemover(p *plan.Plan) *remover {
	r := &remover{session: s, plan: p, deletes: map[state.Key]bool{}, evictions: map[state.Key]func() error{},
		sources: make(map[urn.URN]string, len(p.Steps))}
	for _, step := range p.Steps {
		r.sources[step.URN] = step.Source
	}
	for _, step := range p.Deletes {
		r.deletes[step.Key] = !step.Skipped && !s.replaced[step.Key]
	}
	return r
}

// evict deletes the objects that are in a create's way. Their records stay until
// the end of the run, because others may still have edges to them.
func (r *remover) evict(removals []plan.Removal) error {
	return r.inOrder(removals, func(key state.Key) error {
		r.mu.Lock()
		if r.evictions[key] == nil {
			r.evictions[key] = sync.OnceValue(func() error { return r.remove(key, true) })
		}
		once := r.evictions[key]
		r.mu.Unlock()
		return once()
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
	workers, order := r.newPool(), newGate[state.Key]()
	left.Add(len(removals))
	for _, removal := range removals {
		u := r.journal.record(removal.Key).URN
		order.after(removal.After, func(ready bool) {
			workers.add(u.Type(), func() {
				defer left.Done()
				err := errNotRun
				if ready && !r.halted() {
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
	m := &mutation{session: r.session, subject: record, replacing: !r.deletes[key], intent: state.Intent{Key: key, Op: state.Delete, MakesWay: makesWay}}
	var err error
	if record.Exists() && !record.Retain {
		if m.old, err = r.liveAsStored(record); err != nil {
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
	if err == nil && record.Kind == goal.Managed && r.deletes[key] && (record.Exists() || r.base.Records[key].Gone) {
		r.count(record.URN, plan.Delete)
	}
	return err
}

func (r *remover) deleteObject(m *mutation) error {
	through, err := r.providerOf(m.subject)
	if err != nil {
		return err
	}
	_, err = m.perform(func(ctx context.Context, request provider.Mutation) (*provider.Object, error) {
		return nil, through.Delete(ctx, request)
	})
	return err
}
