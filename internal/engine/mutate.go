package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// mutator makes a run's writes to clouds, each between an intent and a result in the journal.
type mutator struct {
	journal  *journal
	control  *control
	keys     *keys
	events   *events
	scrubber *secrets.Scrubber
	// urnsAtStart indexes the current records of the stored state.
	urnsAtStart func() map[urn.URN]*state.Record
}

// mutation is one write to a cloud, from its intent to its result. It is the
// provider's Tracker.
type mutation struct {
	mutator *mutator
	through *instance
	intent  state.Intent
	subject *state.Record // the intent's goal, or what it deletes
	// old is the object before, for an update or a delete.
	old       *provider.Object
	changes   []provider.Change
	replacing bool
	// outOfOrder is set when records that the subject depends on may not have been written yet.
	outOfOrder bool
	// recovering is set when an earlier run opened the intent.
	recovering bool
	// failure is set when the mutation failed after it had changed the object.
	failure error
}

// call asks a provider, and returns the object that exists afterwards, if any.
type call func(context.Context, provider.Mutation) (*provider.Object, error)

func returning(method func(context.Context, provider.Mutation) (provider.Object, error)) call {
	return func(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
		object, err := method(ctx, m)
		return &object, err
	}
}

func (mr *mutator) create(d *decision, next *state.Record, replaces state.Key, outOfOrder bool) (*provider.Object, error) {
	m := &mutation{
		mutator: mr, through: d.through, subject: next, changes: d.changes(), replacing: d.step.Action == plan.Replace, outOfOrder: outOfOrder,
		intent: state.Intent{Key: next.Key, Op: state.Create, Goal: next, Replaces: replaces, Planned: d.planned.Planned()},
	}
	return m.perform(returning(d.through.provider.Create))
}

func (mr *mutator) update(d *decision, next *state.Record, outOfOrder bool) (*provider.Object, error) {
	m := &mutation{
		mutator: mr, through: d.through, subject: next, old: d.current, changes: d.changes(), outOfOrder: outOfOrder,
		intent: state.Intent{Key: next.Key, Op: state.Update, Goal: next, Planned: d.planned.Planned()},
	}
	return m.perform(returning(d.through.provider.Update))
}

// resume returns the mutation that an earlier run's intent stands for.
func (mr *mutator) resume(intent *state.Intent, base *state.Snapshot) *mutation {
	m := &mutation{mutator: mr, intent: *intent, subject: base.Subject(intent), recovering: true}
	if intent.Op != state.Create {
		m.old = &base.Records[intent.Key].Object
	}
	return m
}

// perform writes the intent, and only then makes the call.
func (m *mutation) perform(ask call) (object *provider.Object, err error) {
	m.intent.RequestID = uuid.NewString()
	m.intent.Planned = concealPlanned(m.mutator.scrubber, m.intent.Planned, m.subject)
	if preparer, ok := m.through.provider.(provider.Preparer); ok {
		m.intent.Progress = preparer.Prepare(m.request())
	}
	if m.mutator.keys.cannotStore(m.intent.Planned.Outputs, m.intent.Planned.Private, m.intent.Progress) {
		return nil, m.mutator.keys.needed()
	}
	m.mutator.control.calls.Do(func() {
		if m.mutator.control.halted() || m.Save(m.mutator.control.writeCtx, m.intent.Progress) != nil {
			err = errNotRun
			return
		}
		started := time.Now()
		m.tell(Event{Type: Started})
		object, err = m.resolve(ask)
		ended := Event{Type: Done, Elapsed: time.Since(started)}
		if err != nil {
			ended.Type = Failed
		}
		m.tell(ended)
	})
	return object, err
}

// request is the mutation as its provider sees it.
func (m *mutation) request() provider.Mutation {
	request := provider.Mutation{URN: m.subject.URN, Old: m.old, RequestID: m.intent.RequestID,
		Replacement: m.intent.Replaces != 0, Planned: m.intent.Planned, Progress: m.intent.Progress, Tracker: m}
	if m.intent.Goal != nil {
		request.New = &m.intent.Goal.Object
	}
	if m.intent.Op == state.Update {
		request.Changes = m.changes
	}
	return request
}

// resolve makes the call, and closes the intent if that reveals the outcome.
func (m *mutation) resolve(ask call) (*provider.Object, error) {
	request := m.request()
	request.DependsOn = dependenciesOf(m.mutator.journal, m.subject)
	ctx, leave := admit(m.mutator.control.writeCtx, m.through.provider, request)
	defer leave()
	timeout := timeoutOf(m.through.provider, m.subject)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	object, err := ask(ctx, request)
	var failure *provider.Failure
	if errors.As(err, &failure) {
		object = failure.Left
	}
	known := err == nil || failure != nil
	switch {
	case known && object != nil && m.mutator.keys.cannotStore(object.Inputs, object.Outputs, object.Private):
		return nil, m.mutator.keys.needed() // the intent stays open for a run that has the key
	case err == nil:
		return m.settle(object, !m.recovering), nil
	case failure != nil && failure.Left != nil:
		m.failure = failure.Err
		m.settle(failure.Left, false)
		return nil, settled{failure.Err}
	case failure != nil:
		m.mutator.journal.add(state.Entry{Close: []state.Key{m.intent.Key}})
		return nil, settled{failure.Err}
	case m.mutator.journal.broken():
		return nil, errNotRun
	case ctx.Err() != nil && m.mutator.control.writeCtx.Err() == nil:
		err = &diag.Error{Cause: fmt.Errorf("the %s did not end within %s: %w", m.intent.Op, timeout, err),
			Next: "run the command again, which picks it up where it is; the Timeout option allows more time"}
	}
	if !m.recovering && m.mutator.control.writeCtx.Err() == nil {
		text := fmt.Sprintf("%s: the outcome of the %s is unknown; the next run settles it", m.subject.URN.Label(), m.intent.Op)
		m.mutator.events.notice(text)
	}
	return nil, err
}

// settled is the error of a mutation whose intent is closed.
type settled struct{ cause error }

func (s settled) Error() string   { return s.cause.Error() }
func (s settled) Unwrap() []error { return []error{s.cause} }

// Save implements provider.Tracker.
func (m *mutation) Save(_ context.Context, progress value.Object) error {
	if m.mutator.keys.cannotStore(progress) {
		return m.mutator.keys.needed()
	}
	return m.reopen(progress).wait()
}

// Note implements provider.Tracker.
func (m *mutation) Note(progress value.Object) {
	if !m.mutator.keys.cannotStore(progress) {
		m.reopen(progress)
	}
}

func (m *mutation) reopen(progress value.Object) *write {
	intent := m.intent
	intent.Progress = secrets.Spread(progress, m.subject.Object.Inputs)
	m.mutator.scrubber.Learn(progress.Value())
	return m.mutator.journal.add(state.Entry{Open: []*state.Intent{&intent}})
}

// Status implements provider.Tracker.
func (m *mutation) Status(text string) { m.tell(Event{Type: Status, Text: text}) }

func (m *mutation) tell(event Event) {
	event.URN, event.Action, event.Replacing = m.subject.URN, plan.Action(m.intent.Op), m.replacing
	m.mutator.events.emit(event)
}
