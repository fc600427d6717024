package tofu

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// recordOf returns the empty record for nil.
func recordOf(object *provider.Object) model.Record {
	if object == nil {
		return model.Record{}
	}
	return model.Record{Outputs: object.Outputs, Private: object.Private}
}

// prior is a stored object as the plugin knows it.
type prior struct {
	protocol.Object
	// upgraded is set if another version of the plugin stored it.
	upgraded bool
}

// priorOf gives a stored object back to the plugin. Nil gives the null state that a create starts from.
func (h *hosted) priorOf(ctx context.Context, k *kind, old *provider.Object) (p prior, err error) {
	if old == nil {
		return prior{Object: protocol.Object{State: cty.NullVal(k.body.Type)}}, nil
	}
	record, version := recordOf(old), int64(old.Version.Schema)
	if version > k.schema.Version {
		return p, h.refuseNewer(old, "it", version, k.schema.Version)
	}
	if p.Private, err = record.Data(); err != nil {
		return p, fmt.Errorf("its private data in state is damaged: %w", err)
	}
	if p.Identity, err = h.identityOf(ctx, k, old); err != nil {
		return p, err
	}
	// A release may add and drop attributes without a new version of the schema.
	if version == k.schema.Version && old.Version.Provider == h.opts.Version {
		if p.State, err = k.body.State(record); err == nil {
			return p, nil
		}
	}
	text, err := record.StateJSON()
	if err != nil {
		return p, fmt.Errorf("its record in state is damaged: %w", err)
	}
	report := h.report(k, old.Inputs, old.Outputs)
	state, warnings, err := h.client.UpgradeState(ctx, k.schema, protocol.Stored{Version: version, JSON: text})
	h.warn(k.schema.Name, report.warnings(warnings))
	p.State, p.upgraded = state, true
	return p, report.error(err)
}

func (h *hosted) identityOf(ctx context.Context, k *kind, old *provider.Object) (cty.Value, error) {
	stored, schema := recordOf(old).Identity(), k.schema.Identity
	switch {
	case schema == nil || len(stored.JSON) == 0:
		return cty.NilVal, nil
	case stored.Version > schema.Version:
		return cty.NilVal, h.refuseNewer(old, "its identity", stored.Version, schema.Version)
	}
	identity, err := h.identityFrom(ctx, k, stored)
	return identity, h.report(k, old.Inputs, old.Outputs).error(err)
}

// identityFrom returns a stored identity in today's schema.
func (h *hosted) identityFrom(ctx context.Context, k *kind, stored protocol.Stored) (cty.Value, error) {
	if schema := k.schema.Identity; stored.Version == schema.Version {
		if identity, err := ctyjson.Unmarshal(stored.JSON, schema.Type()); err == nil {
			return identity, nil
		}
	}
	identity, _, err := h.client.UpgradeIdentity(ctx, k.schema, stored)
	return identity, err
}

func (h *hosted) refuseNewer(old *provider.Object, what string, stored, own int64) error {
	return &diag.Error{
		Cause: plan.Refuse(plan.NewerSchema, "version %s of its provider stored %s in schema %d, and version %s reads none after %d",
			old.Version.Provider, what, stored, h.opts.Version, own),
		Next: fmt.Sprintf("use version %s or later of the provider %s, or leave the resource out with --exclude",
			old.Version.Provider, h.opts.Source),
	}
}

// objectOf returns what to store of a plugin's object, less its Inputs. The secrets of old, if any, and of inputs stay secret.
func (h *hosted) objectOf(k *kind, u urn.URN, live protocol.Object, old *provider.Object, inputs value.Object) (*provider.Object, error) {
	record, err := k.body.Record(live, k.schema.Identity)
	if err != nil {
		return nil, h.report(k).error(fmt.Errorf("%w: %w", protocol.ErrNonsense, err))
	}
	models := []value.Object{inputs}
	if old != nil {
		models = append(models, old.Inputs)
	}
	record = record.Conceal(recordOf(old), models...)
	return &provider.Object{
		ID: record.ID(u.Name()), Identity: model.Identity(h.opts.Source, k.schema.Name, record.Outputs),
		Outputs: record.Outputs, Private: record.Private, Version: h.Version(u.Type()),
	}, nil
}

// changedFrom returns what to store of an object that has changed by itself, or by a write that failed.
func (h *hosted) changedFrom(k *kind, u urn.URN, live protocol.Object, old *provider.Object, before, given value.Object) (
	*provider.Object, error,
) {
	object, err := h.objectOf(k, u, live, old, given)
	if err != nil {
		return nil, err
	}
	object.Inputs = k.body.Drift(old.Inputs, before, object.Outputs)
	if recordOf(old).Tainted() {
		recordOf(object).Taint()
		object.Problem = old.Problem
	}
	return object, nil
}

// Read implements provider.Provider. While a setting is unknown it returns the object as stored.
func (h *hosted) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	old := &stored.Object
	k, err := h.resource(stored.URN.Type())
	if err != nil {
		return nil, err
	}
	if h.configure == nil {
		return old, nil
	}
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	p, err := h.priorOf(ctx, k, old)
	if err != nil {
		return nil, err
	}
	h.memory.noteTimeouts(stored.URN.Type(), old.Outputs)
	if p.upgraded {
		h.memory.upgraded.put(stored.URN, true)
	}
	live, err := h.refresh(ctx, k, stored.URN, p.Object, h.report(k, old.Inputs, old.Outputs))
	if err != nil || live.State.IsNull() {
		return nil, err
	}
	return h.changedFrom(k, stored.URN, live, old, p.outputs(k, old), nil)
}

// outputs returns the stored outputs in today's schema.
func (p prior) outputs(k *kind, old *provider.Object) value.Object {
	if !p.upgraded {
		return old.Outputs
	}
	return model.Conceal(k.body.Outputs(p.State), old.Outputs, old.Inputs)
}

// refresh asks the plugin how an object is now. The state is null if it is gone.
func (h *hosted) refresh(ctx context.Context, k *kind, u urn.URN, current protocol.Object, report reporter) (protocol.Object, error) {
	result, err := h.client.Read(ctx, k.schema, current)
	h.warn(u.Label(), report.warnings(result.Warnings))
	if result.Identity.IsNull() {
		result.Identity = current.Identity
	}
	return result.Object, report.error(err)
}

// Invoke implements provider.Invoker, for data sources. While a setting is unknown, so is every output.
func (h *hosted) Invoke(ctx context.Context, req provider.InvokeRequest) (value.Object, error) {
	k, err := h.kindOf(req.Token, "data source", h.names.DataSource, h.catalog.DataSource)
	if err != nil {
		return nil, err
	}
	d, err := k.declare(req.Arguments)
	if err != nil {
		return nil, err
	}
	report := h.report(k, d.all)
	warnings, err := h.client.ValidateDataSource(ctx, k.schema, d.config)
	if err != nil {
		return nil, report.error(err)
	}
	if h.configure == nil {
		outputs := value.Object{}
		for _, f := range k.body.Fields {
			outputs[f.Name] = value.Unknown().SecretIf(f.Sensitive)
		}
		return outputs, nil
	}
	if err := h.ready(ctx); err != nil {
		return nil, err
	}
	result, err := h.client.ReadDataSource(ctx, k.schema, d.config)
	if err == nil && result.State.IsNull() {
		err = fmt.Errorf("%w: the data source gave nothing", protocol.ErrNonsense)
	}
	if err != nil {
		return nil, report.error(err)
	}
	h.warn(urn.ShortType(req.Token), report.warnings(append(warnings, result.Warnings...)))
	return model.Conceal(k.body.Outputs(result.State), nil, d.all), nil
}
