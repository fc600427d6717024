package tofu

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Create implements provider.Provider.
func (h *hosted) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := h.write(ctx, m)
	if err != nil {
		return provider.Object{}, err
	}
	h.memory.created.add(provider.Stored{URN: m.URN, Object: *object})
	return *object, nil
}

// Update implements provider.Provider.
func (h *hosted) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := h.write(ctx, m)
	if err != nil {
		return provider.Object{}, err
	}
	return *object, nil
}

// Delete implements provider.Provider.
func (h *hosted) Delete(ctx context.Context, m provider.Mutation) error {
	if h.isTakenOver(ctx, provider.Stored{URN: m.URN, Object: *m.Old}) {
		return nil
	}
	_, err := h.write(ctx, m)
	return err
}

// write carries out a mutation, and returns the object that exists afterwards.
func (h *hosted) write(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	k, err := h.resource(m.URN.Type())
	if err != nil {
		return nil, provider.Failed(err, nil)
	}
	change, err := h.changeFor(ctx, k, m)
	if err != nil {
		return nil, provider.Failed(err, nil)
	}
	h.memory.planned.drop(planKey{m.URN, m.Old == nil})
	kept, err := h.keep(ctx, k, &m, change)
	if err != nil {
		return nil, provider.Failed(err, nil)
	}
	result, err := h.client.Apply(kept, k.schema, change)
	if plugin.Unsent(err) {
		return nil, provider.Failed(err, nil)
	}
	object, err := h.settle(k, m, result, err)
	return object, h.withUnreported(ctx, k, m, err)
}

// withUnreported adds to a create's failure the object that it made all the same, if that can be found.
// A plugin that loses its service's reply reports an error and no state, just as it does for a refusal.
func (h *hosted) withUnreported(ctx context.Context, k *kind, m provider.Mutation, err error) error {
	failure, ok := errors.AsType[*provider.Failure](err)
	if !ok || failure.Left != nil || m.Old != nil {
		return err
	}
	found, _ := h.recoverByImport(ctx, k, m, "") // if it cannot tell, the plugin's word stands
	return provider.Failed(failure.Err, found)
}

// changeFor returns the request that carries out a mutation.
func (h *hosted) changeFor(ctx context.Context, k *kind, m provider.Mutation) (protocol.Change, error) {
	if m.New != nil {
		p, err := h.planChange(ctx, k, m.URN, m.Old, m.New)
		if err != nil {
			return protocol.Change{}, err
		}
		return protocol.Change{Prior: p.prior.Object, Config: p.declaration.config, Next: p.Object}, nil
	}
	if err := h.ready(ctx); err != nil {
		return protocol.Change{}, err
	}
	p, err := h.priorOf(ctx, k, m.Old)
	if err != nil {
		return protocol.Change{}, err
	}
	none := cty.NullVal(k.body.Type)
	change := protocol.Change{Prior: p.Object, Config: none, Next: protocol.Object{State: none, Private: p.Private, Identity: p.Identity}}
	if !h.catalog.Capabilities.PlanDestroy {
		return change, nil
	}
	result, err := h.client.Plan(ctx, k.schema, change)
	if err == nil && !result.State.IsNull() {
		err = fmt.Errorf("%w: its plan for a delete leaves the object", protocol.ErrNonsense)
	}
	change.Next.Private = result.Private
	return change, h.report(k, m.Old.Inputs, m.Old.Outputs).error(err)
}

// settle turns the reply to a mutation's Apply, fresh or stored, into its outcome: the object that
// exists afterwards, or an error. That is one from provider.Failed if the outcome is known.
func (h *hosted) settle(k *kind, m provider.Mutation, result protocol.Result, err error) (*provider.Object, error) {
	given := h.inputsOf(k, m)
	trees := []value.Object{given, recordOf(m.Old).Outputs}
	exists := !result.State.IsNull()
	if exists && (err != nil || len(result.Warnings) > 0) {
		trees = append(trees, k.body.Outputs(result.State))
	}
	report := h.report(k, trees...)
	h.warn(m.URN.Label(), report.warnings(result.Warnings))
	switch {
	case err == nil && m.New == nil && exists:
		err = fmt.Errorf("%w: the object is still there after its deletion", protocol.ErrNonsense)
	case err == nil && m.New != nil && !exists:
		err = fmt.Errorf("%w: there is no object after the change", protocol.ErrNonsense)
	}
	switch {
	case err != nil && !exists && errors.As(err, new(protocol.Errors)) && !errors.Is(err, protocol.ErrNonsense):
		return nil, provider.Failed(report.error(err), nil)
	case !exists:
		return nil, report.error(err) // a delete is done, or there is no telling what happened
	case err != nil && m.Old != nil:
		return nil, h.failedInPart(k, m, result.Object, given, report.error(err))
	}
	object, unfit := h.objectOf(k, m.URN, result.Object, earlierOf(m), given)
	if unfit != nil {
		return nil, unfit
	}
	object.Inputs = m.New.Inputs
	if err == nil {
		return object, nil
	}
	recordOf(object).Taint()
	object.Problem = "its create failed"
	return nil, provider.Failed(report.error(err), object)
}

// earlierOf returns the old object of a create or an update, which may be empty, with what Check has noted since.
func earlierOf(m provider.Mutation) *provider.Object {
	var earlier provider.Object
	if m.Old != nil {
		earlier = *m.Old
	}
	earlier.Private = earlier.Private.Clone()
	maps.Copy(earlier.Private, m.New.Private)
	return &earlier
}

// failedInPart returns the failure of an update or a delete that has left an object.
func (h *hosted) failedInPart(k *kind, m provider.Mutation, live protocol.Object, given value.Object, cause error) error {
	left, err := h.changedFrom(k, m.URN, live, m.Old, m.Old.Outputs, given)
	if err != nil {
		return errors.Join(cause, err)
	}
	if value.Equal(left.Outputs.Value(), m.Old.Outputs.Value()) && value.Equal(left.Private.Value(), m.Old.Private.Value()) {
		left = nil
	}
	return provider.Failed(cause, left)
}

// inputsOf returns a mutation's inputs, with the write-only ones if this run knows them.
func (h *hosted) inputsOf(k *kind, m provider.Mutation) value.Object {
	if m.New == nil {
		return m.Old.Inputs
	}
	if d, err := h.declarationOf(k, m.URN, m.New); err == nil {
		return d.all
	}
	return m.New.Inputs
}
