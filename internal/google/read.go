package google

import (
	"context"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Read implements provider.Provider.
func (c *cloud) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	old := stored.Object
	if c.offline {
		return &old, nil
	}
	k, at, err := c.locate(stored.URN.Type(), old)
	if err != nil {
		return nil, err
	}
	live, err := c.getConfirmed(c.logging(ctx, stored.URN, &old), k, at, old.Inputs, nil)
	if live == nil {
		return nil, err
	}
	if k.retired { // with the schema went the knowledge of what is secret or has drifted
		return &old, nil
	}
	return c.refreshed(ctx, k, at, old, live), nil
}

// refreshed returns a stored object as a fresh read shows it.
func (c *cloud) refreshed(ctx context.Context, k *kind, at address, old provider.Object, live value.Object) *provider.Object {
	comparer := c.comparer(ctx, k, at)
	base := comparer.baselineOf(old)
	object := k.objectFrom(at, old, comparer.drifted(old.Inputs, base, live), live)
	base.storeIn(&object)
	if k.rules.LastOperation == "" || k.problemIn(live) != nil || updateFailed(old) {
		object.Problem = old.Problem
	}
	return &object
}

// get reads an object. It is nil if this one answer says that there is none.
func (c *cloud) get(ctx context.Context, k *kind, at address, status func(string)) (value.Object, error) {
	live, err := c.fetch(ctx, k, at, status)
	if k.saysMissing(err) {
		return nil, nil
	}
	return live, Advise(err)
}

// fetch is get with the service's error as it came. It is nil without one for an object that shows as deleted.
func (c *cloud) fetch(ctx context.Context, k *kind, at address, status func(string)) (value.Object, error) {
	m := k.api.Methods[k.rest.Get]
	req, err := k.request(m, at, nil)
	if err != nil {
		return nil, err
	}
	req.Reads = true
	if view := m.Query.Find("view"); view != nil { // the default view may leave fields out
		if i := slices.IndexFunc(view.Type.Enum, func(v string) bool { return v == "FULL" || strings.HasSuffix(v, "_FULL") }); i >= 0 {
			req.Query.Set(view.Name, view.Type.Enum[i])
		}
	}
	reply, err := c.client.Retry(ctx, req, c.retrying(status))
	if err != nil || k.gone(reply) {
		return nil, err
	}
	return reply.Fields(), nil
}

// gone reports whether a read is of an object that has been deleted.
func (k *kind) gone(read value.Value) bool {
	for field, states := range k.rules.Gone {
		if slices.Contains(states, read.Get(field).Text()) {
			return true
		}
	}
	return false
}

// objectFrom returns what state keeps of an object that was just read, given what it was before.
func (k *kind) objectFrom(at address, before provider.Object, inputs, live value.Object) provider.Object {
	outputs := live.Clone()
	for name, input := range inputs {
		if outputs[name].IsNull() && (!k.readable(value.Keys(name)) || input.IsZero()) {
			outputs[name] = input
		}
	}
	outputs = k.markSecrets(outputs).Value().SecretLike(inputs.Value()).SecretLike(before.Outputs.Value()).Fields()
	if staging := k.rules.Staging; staging != nil && !outputs[staging.Field].IsNull() {
		outputs[staging.Field] = outputs[staging.Field].SecretLike(inputs.Value())
	}
	if operation := outputs[k.rules.LastOperation]; inputs.Value().HasSecret() && !operation.Get("error").IsNull() {
		outputs[k.rules.LastOperation] = operation.Secret() // its message may quote them
	}
	object := provider.Object{
		ID: before.ID, Identity: k.identity(at), Inputs: inputs, Outputs: outputs,
		Private: k.private(at, before.Private), AutoNamed: before.AutoNamed, Needs: k.needs(at, inputs),
	}
	if before.Outputs == nil || before.ID == "" {
		object.ID = k.id(at, live)
	}
	return object
}

// problemIn returns the failure of the last operation that a read shows, if any.
func (k *kind) problemIn(live value.Object) error {
	if k.rules.LastOperation == "" {
		return nil
	}
	return operationError(live[k.rules.LastOperation])
}

// asInput returns a live value as a program would give it.
func (k *kind) asInput(path value.Path, live value.Value) value.Value {
	return k.prune(live, k.fieldAt(path).Type, noInput)
}
