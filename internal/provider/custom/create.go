package custom

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Keys in the intent of a write.
const (
	// nameWasFree, in a create's progress, is the proof that an object with its name is ours.
	nameWasFree = "nameWasFree"
	// byName, in its plan, says that Create is not called before that proof is on disk.
	byName = "byName"
	// needsKey, in a plan, is a secret. So a run that could not seal a secret output fails before the handler makes one.
	needsKey = "needsKey"
)

func (t *goType) create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	if t.isNamedAhead() {
		if err := t.claimName(ctx, m); err != nil {
			return provider.Object{}, provider.Failed(err, nil)
		}
	}
	object, err := t.send(ctx, m, false)
	return object, unlessCalled(err)
}

func (t *goType) claimName(ctx context.Context, m provider.Mutation) error {
	taken, err := t.fetch(ctx, m.URN, m.New.Inputs)
	if err != nil {
		return err
	}
	if taken != nil {
		return &provider.ExistsError{ID: m.New.ID}
	}
	return m.Tracker.Save(ctx, value.Object{nameWasFree: value.Bool(true)})
}

// send calls Create, and works out what a failure has left. Again is set if an earlier try may have been sent.
func (t *goType) send(ctx context.Context, m provider.Mutation, again bool) (provider.Object, error) {
	wanted := m.New.Inputs
	a := t.call(ctx, m.URN, wire.Handle{Method: wire.Create, Token: m.RequestID, Fields: wanted})
	fields := t.withID(a.fields, wanted)
	id, _ := t.idOf(fields)
	switch {
	case a.outcome == wire.Succeeded && id == "":
		return provider.Object{}, t.setNoID(wire.Create)
	case a.outcome == wire.Succeeded:
		return t.readBack(ctx, m, nil, fields), nil
	case a.outcome == wire.Taken && !again:
		return provider.Object{}, provider.Failed(a.err, nil)
	case a.outcome == wire.Unsure && (id == "" || t.isNamedAhead()):
		return provider.Object{}, a.err
	case id == "":
		return provider.Object{}, provider.Failed(a.err, nil)
	}
	// It failed, perhaps after it had made the object.
	live, err := t.fetch(ctx, m.URN, fields)
	switch {
	case live != nil:
		return provider.Object{}, provider.Failed(a.err, t.adopted(wanted, live, finish))
	case !t.isNamedAhead(): // the service gave an id, and only state can remember it
		return provider.Object{}, provider.Failed(a.err, t.adopted(wanted, fields, finish))
	case err != nil:
		return provider.Object{}, a.err
	}
	return provider.Object{}, provider.Failed(a.err, nil)
}

func (t *goType) setNoID(method wire.Method) error {
	return &diag.Error{
		Cause: fmt.Errorf("%s succeeded, and left the object's id empty", t.Label(method)),
		Next:  `have it set each field that is tagged resource:"id,output"`,
	}
}

// recoverCreate looks for what an interrupted create has made, and if that is nothing tries it again with the same token.
func (t *goType) recoverCreate(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	claimed := m.Progress[nameWasFree].Bool()
	if m.Planned.Private[byName].Bool() && !claimed {
		return nil, nil // Create was never called
	}
	var live value.Object
	var err error
	switch {
	case t.has(wire.Recover):
		live, err = t.findByToken(ctx, m)
	case claimed && t.isNamedAhead():
		live, err = t.fetch(ctx, m.URN, m.New.Inputs)
	default:
		err = &provider.AmbiguousError{Why: fmt.Sprintf("the type (%s) has no Recover method to find it by its token, %s", t.Source, m.RequestID)}
	}
	if err != nil {
		return nil, err
	}
	if live != nil {
		return t.recovered(m.New.Inputs, live), nil
	}
	object, err := t.send(ctx, m, true)
	return &object, err
}

// findByToken returns the fields of the object that the type's Recover finds, or nil.
func (t *goType) findByToken(ctx context.Context, m provider.Mutation) (value.Object, error) {
	a := t.call(ctx, m.URN, wire.Handle{Method: wire.Recover, Token: m.RequestID, Fields: m.New.Inputs})
	if a.outcome == wire.Missing {
		return nil, nil
	}
	if a.err != nil {
		return nil, a.err
	}
	fields := t.withID(a.fields, m.New.Inputs)
	if id, _ := t.idOf(fields); id == "" {
		return nil, t.setNoID(wire.Recover)
	}
	if live, _ := t.fetch(ctx, m.URN, fields); live != nil { // as after a write, the service may be slow to show it
		return live, nil
	}
	return fields, nil
}
