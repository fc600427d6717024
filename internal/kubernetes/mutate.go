package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Create implements provider.Provider.
func (p *Provider) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.put(ctx, m)
}

// Update implements provider.Provider.
func (p *Provider) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.put(ctx, m)
}

func (p *Provider) put(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	s, err := p.open(ctx, m.URN, *m.New)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	live, err := carryOut(ctx, s, m)
	if refused(err) {
		return provider.Object{}, afterRefusal(ctx, s, m, err)
	}
	if err != nil {
		return provider.Object{}, s.outcome(err)
	}
	if err := s.verify(ctx, m, live); err != nil {
		left := s.written(live)
		left.Problem = "the API server did not store what was sent"
		return provider.Object{}, provider.Failed(err, &left)
	}
	live, problem, err := s.awaitReady(ctx, live, m.Tracker)
	object := s.written(live)
	if object.Problem = problem; err != nil {
		return provider.Object{}, provider.Failed(err, &object)
	}
	return object, nil
}

// put makes the writes of a create or an update. Repeating it is harmless.
func (s *subject) put(ctx context.Context, m provider.Mutation) (value.Value, error) {
	var previous value.Object
	s.status = m.Tracker.Status
	if s.continues(&subject{}); m.Old != nil {
		previous = m.Old.Inputs
		s.continues(s.provider.describe(m.URN, *m.Old))
	}
	switch {
	case s.patch:
		return s.putPatch(ctx, m, previous)
	case m.Old == nil:
		return s.create(ctx, m.RequestID)
	}
	return s.update(ctx, previous)
}

// verify fails if the server accepted a change and did not make it. It takes such
// changes out of the inputs, so that the next plan shows them again.
func (s *subject) verify(ctx context.Context, m provider.Mutation, live value.Value) error {
	paths := dropped(make(value.Path, 0, 8), s.shape, s.body(s.inputs), live)
	slices.SortFunc(paths, func(a, b value.Path) int { return strings.Compare(b.String(), a.String()) })
	var problems []error
	if m.Old != nil {
		problems = append(problems, checkDrops(ctx, s, m.Old.Inputs, live))
	}
	for _, path := range paths {
		s.inputs = s.inputs.With(path, value.Value{})
		problems = append(problems, &diag.Error{
			Field: path.String(),
			Cause: errors.New("the API server accepted the field but did not store it"),
			Next:  "remove it, or turn on the feature that it needs in the cluster",
		})
	}
	return errors.Join(problems...)
}

// Delete implements provider.Provider.
func (p *Provider) Delete(ctx context.Context, m provider.Mutation) error {
	s, err := p.open(ctx, m.URN, *m.Old)
	if err != nil {
		return provider.Failed(err, nil)
	}
	if _, err = carryOut(ctx, s, m); refused(err) {
		return afterRefusal(ctx, s, m, err)
	}
	return s.outcome(err)
}

func (s *subject) remove(ctx context.Context, tracker provider.Tracker) error {
	if s.status = tracker.Status; s.patch {
		return s.withdraw(ctx, tracker)
	}
	return s.delete(ctx, tracker)
}

// Recover implements provider.Provider. A lost request may still arrive, so it
// repeats the mutation, which every one of them allows, and reports what is there.
func (p *Provider) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	declared := m.New
	if declared == nil {
		declared = m.Old
	}
	s, err := p.open(ctx, m.URN, *declared)
	if err != nil {
		return nil, err
	}
	live, err := carryOut(ctx, s, m)
	if _, open := errors.AsType[unsettled](err); open || err != nil && ctx.Err() != nil {
		return nil, err
	}
	if err != nil { // the repeat was refused, which says nothing of the first attempt
		return s.survey(ctx, m)
	}
	if m.New == nil {
		return nil, nil
	}
	return s.recovered(ctx, m, live), nil
}

func (s *subject) recovered(ctx context.Context, m provider.Mutation, live value.Value) *provider.Object {
	_ = s.verify(ctx, m, live) // what it drops from the inputs shows in the next plan
	object := s.written(live)
	object.Problem = s.readiness()(live).Reason
	return &object
}

// survey reports what is in force, by reading alone.
func (s *subject) survey(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	live, err := s.getOurs(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.addr, err)
	}
	switch {
	case live.IsNull():
		return nil, nil
	case m.Old != nil:
		old := s.provider.describe(m.URN, *m.Old)
		old.earlier, old.removed = s.earlier, s.removed
		object := old.refreshed(*m.Old, live)
		if m.New != nil { // fields that only the new inputs set may have been written
			object.Problem = "its last update was interrupted"
		}
		return object, nil
	case s.patch && (s.holdsFields(live) || len(s.removed) > 0), !s.patch && s.made(live):
		return s.recovered(ctx, m, live), nil
	}
	return nil, nil
}
