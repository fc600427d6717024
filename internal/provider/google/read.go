package google

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/google/transport"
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
	live, err := c.get(c.logging(ctx, stored.URN, &old), k, at, nil)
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
	object := k.objectFrom(at, old, c.comparer(ctx, k, at).drifted(old, live), live)
	if k.rules.LastOperation == "" || k.problemIn(live) != nil {
		object.Problem = old.Problem
	}
	return &object
}

// get reads an object. It is nil if there is none.
func (c *cloud) get(ctx context.Context, k *kind, at address, status func(string)) (value.Object, error) {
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
	if code := transport.Code(err); code == http.StatusNotFound || slices.Contains(k.rules.Missing, code) {
		return nil, nil
	} else if err != nil {
		return nil, Advise(err)
	}
	if k.gone(reply) {
		return nil, nil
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

// drifted returns an object's inputs, with the live value wherever one of them has changed since it was stored.
func (c comparer) drifted(old provider.Object, live value.Object) value.Object {
	inputs := old.Inputs
	for name, input := range old.Inputs {
		path := value.Keys(name)
		if now := c.drift(path, input, old.Outputs[name], live[name]); now.IsNull() || !value.Identical(now, input) {
			inputs = inputs.With(path, now)
		}
	}
	return c.markSecrets(inputs)
}

func (c comparer) drift(path value.Path, input, stored, live value.Value) value.Value {
	if !c.readable(path) || value.Equal(stored, live) || c.same(path, stored, live) {
		return input
	}
	if list, ok := c.membersAt(path); ok && !c.holds(path, input, live) {
		return list.observed(input, live, func(input, live value.Value) bool {
			was := list.twin(live, stored)
			return c.holds(list.elementPath(), input, live) || !was.IsNull() && c.same(list.elementPath(), was, live)
		})
	}
	sameLength := len(input.Items()) == len(live.Items()) && len(stored.Items()) == len(live.Items())
	switch {
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		stored, live = c.rekey(path, stored, input), c.rekey(path, live, input)
		keys := input.Fields().Keys()
		if c.rules.Projects.Has(path) { // a project that someone else let in is drift too
			keys = keysOf(input.Fields(), live.Fields())
		}
		out := input
		for _, key := range keys {
			out = out.With(value.Keys(key), c.drift(path.Append(value.Key(key)), input.Get(key), stored.Get(key), live.Get(key)))
		}
		return out
	case input.Kind() == value.KindList && sameLength && !c.unordered(path):
		items := make([]value.Value, len(input.Items()))
		for i := range items {
			step := value.Path{value.Index(i)}
			items[i] = c.drift(path.Append(step...), input.At(step), stored.At(step), live.At(step))
		}
		return withSecrecyOf(input, value.List(items...))
	case !input.IsNull() && c.holds(path, input, live) && (!live.IsNull() || !c.inEntry(path)):
		return input
	}
	return c.asInput(path, live).SecretLike(input)
}

// asInput returns a live value as a program would give it.
func (k *kind) asInput(path value.Path, live value.Value) value.Value {
	return k.prune(live, k.fieldAt(path).Type, noInput)
}
