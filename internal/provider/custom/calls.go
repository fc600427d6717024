package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	defaultReadTimeout = 2 * time.Minute
	// The pauses between reads of an object that was just written, and is not found.
	firstPause, longestPause = 100 * time.Millisecond, time.Second
)

// goType calls the handlers of one type.
type goType struct {
	shape
	handlers goal.Handlers
	settings value.Object
	conceal  func(value.Value)
}

// answer is how a handler ended. Err is nil if it succeeded.
type answer struct {
	outcome     wire.Outcome
	err         error
	fields, old value.Object
}

// call runs a handler. What it leaves in the fields is secret where it repeats a secret that it was given.
func (t *goType) call(ctx context.Context, u urn.URN, request wire.Handle) answer {
	request.Type, request.Name, request.Settings = t.Token, u.Name(), t.settings
	t.conceal(value.List(t.Marked(request.Fields).Value(), t.Marked(request.Old).Value()))
	reply, err := t.handlers.Call(ctx, request)
	if err != nil {
		return answer{outcome: wire.Unsure, err: err}
	}
	fields := secrets.Spread(t.Marked(reply.Fields), t.Marked(request.Fields))
	if t.settings.Value().HasSecret() {
		// The inputs are there so that a secret which they hold in the open does not spread.
		fields = secrets.Spread(fields, value.Object{"": value.List(t.settings.Value(), t.pick(request.Fields, wire.Input).Value())})
	}
	t.conceal(fields.Value())
	result := answer{outcome: reply.Outcome, fields: fields, old: reply.Old}
	if p := reply.Problem; p != nil {
		cause := p.Cause
		if p.Source != "" {
			cause = p.Source + ": " + cause
		}
		result.err = &diag.Error{Field: p.Field, Cause: fmt.Errorf("%s failed: %s", t.Label(request.Method), cause), Next: p.Next}
	}
	return result
}

// ask calls Read, within its time limit. The answer has no fields and no error if the object is missing.
func (t *goType) ask(ctx context.Context, u urn.URN, fields, baseline value.Object) answer {
	limit := cmp.Or(time.Duration(t.ReadTimeout), defaultReadTimeout)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	a := t.call(limited, u, wire.Handle{Method: wire.Read, Fields: fields, Old: baseline})
	switch {
	case a.outcome == wire.Missing:
		return answer{}
	case a.err != nil && ctx.Err() != nil:
		return answer{err: fmt.Errorf("%s was cut short: %w", t.Label(wire.Read), ctx.Err())}
	case a.err != nil && limited.Err() != nil:
		return answer{err: &diag.Error{Cause: fmt.Errorf("%s did not end within %s", t.Label(wire.Read), limit),
			Next: "check what it waits for; the type's option purlin.ReadTimeout allows more time"}}
	case a.err != nil:
		return answer{err: a.err}
	}
	a.fields = t.withID(a.fields, fields)
	return a
}

// withID returns a handler's fields with the id that it was given, if it has emptied that or
// spelled it another way. An id that is given as text is taken in the struct's own form.
func (s shape) withID(fields, given value.Object) value.Object {
	fields = fields.Clone()
	for _, f := range s.idFields() {
		if !given[f.Name].IsNull() && fields[f.Name].Text() != given[f.Name].Text() {
			fields[f.Name] = given[f.Name]
		}
	}
	return fields
}

// fetch returns an object's fields as they are now, or nil if it is missing.
func (t *goType) fetch(ctx context.Context, u urn.URN, fields value.Object) (value.Object, error) {
	a := t.ask(ctx, u, fields, nil)
	return a.fields, a.err
}

func (t *goType) read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	a := t.ask(ctx, stored.URN, t.fieldsOf(&stored.Object), readNotes(stored.Object.Private).baseline)
	if a.fields == nil {
		return nil, a.err
	}
	return t.afterRead(&stored.Object, a.old, a.fields), nil
}

func (t *goType) lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	id, err := t.parseID(req.ID)
	if err != nil {
		return nil, err
	}
	wanted := value.Object{}
	if req.Like != nil {
		for name, input := range req.Like.Inputs {
			if !input.HasUnknown() {
				wanted[name] = input
			}
		}
	}
	fields := wanted.Clone()
	maps.Copy(fields, id)
	live, err := t.fetch(ctx, req.URN, fields)
	if live == nil {
		return nil, err
	}
	return t.adopted(wanted, live, ""), nil
}

// readBack returns the object that a write has left. A service may be slow to show it, so a Read that fails is no failure.
func (t *goType) readBack(ctx context.Context, m provider.Mutation, before, left value.Object) provider.Object {
	live, err := t.fetch(ctx, m.URN, left)
	for pause := firstPause; live == nil && err == nil && pause <= longestPause; pause *= 3 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		live, err = t.fetch(ctx, m.URN, left)
	}
	if live == nil {
		return *t.adopted(m.New.Inputs, t.join(m.New.Inputs, left), "")
	}
	return *t.afterWrite(m.New.Inputs, before, live)
}

func (t *goType) update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	old := t.fieldsOf(m.Old)
	fields := t.join(m.New.Inputs, old)
	a := t.call(ctx, m.URN, wire.Handle{Method: wire.Update, Token: m.RequestID, Fields: fields, Old: old})
	switch a.outcome {
	case wire.Succeeded:
		return t.readBack(ctx, m, old, t.withID(a.fields, fields)), nil
	case wire.Unsure:
		return provider.Object{}, a.err
	}
	// It may have done a part of its work, so the engine is to try again whatever Read finds.
	left := t.object(m.Old.Inputs, t.withID(a.fields, fields), readNotes(m.Old.Private))
	return provider.Object{}, provider.Failed(a.err, left)
}

func (t *goType) delete(ctx context.Context, m provider.Mutation) error {
	a := t.call(ctx, m.URN, wire.Handle{Method: wire.Delete, Token: m.RequestID, Fields: t.fieldsOf(m.Old)})
	switch a.outcome {
	case wire.Succeeded, wire.Missing:
		return nil
	case wire.Unsure:
		return a.err
	}
	if live, err := t.fetch(ctx, m.URN, t.fieldsOf(m.Old)); live == nil && err == nil {
		return nil // it failed because the object is gone, as when it is tried again after a crash
	}
	return provider.Failed(a.err, nil)
}

// unlessCalled makes a known failure of a first try that never reached its handler.
func unlessCalled(err error) error {
	if errors.Is(err, goal.ErrNotCalled) {
		return provider.Failed(err, nil)
	}
	return err
}
