package google

import (
	"context"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Restore completes an object of which another tool kept the id, inputs and outputs.
// It makes no call, and finds no fault with inputs that the service once took. The id
// outranks them, since it says which object there is.
func (h Host) Restore(stored provider.Stored) (provider.Object, error) {
	k, err := h.cloud.kind(stored.URN.Type())
	if err != nil {
		return provider.Object{}, err
	}
	old := stored.Object
	ch := checker{coercer: coercer{kind: k}, settings: h.cloud.settings}
	ch.checked.Inputs = ch.structure(nil, old.Inputs.Value(), k.args, k.outputs)
	ch.splitFullName()
	old.AutoNamed = old.AutoNamed || k.idPath == nil || ch.checked.Inputs.At(k.idPath).IsNull()
	at, named := k.firstAddress(old.ID, old.Outputs["selfLink"].Text(), old.Outputs["name"].Text())
	ch.checked.Inputs = k.placedAt(at, ch.checked.Inputs)
	ch.checkPlace()
	if old.Inputs = ch.checked.Inputs; old.ID == "" {
		return old, nil
	}
	id := at[ownID]
	if at = k.addressIn(old.Inputs); named {
		at[ownID] = id
	}
	if _, ok := k.nameAt(at); !ok {
		_, err := k.addressOf(provider.Object{ID: old.ID})
		return provider.Object{}, err
	}
	old.Outputs = old.Outputs.Clone()
	object := k.objectFrom(at, old, old.Inputs, old.Outputs)
	object.Problem = old.Problem
	return object, nil
}

// Written returns what state keeps of checked inputs that a lifecycle has written by a call
// of its own. The outputs that it is given are the answer to that call.
func (h Host) Written(ctx context.Context, stored provider.Stored) (provider.Object, error) {
	made := stored.Object
	k, at, err := h.cloud.locate(stored.URN.Type(), made)
	if err != nil {
		return provider.Object{}, err
	}
	answer := made.Outputs
	made.Outputs = nil
	object := k.objectFrom(at, made, made.Inputs, answer)
	h.cloud.comparer(ctx, k, at).firstBaseline(made.Inputs, answer, answer).storeIn(&object)
	return object, nil
}

func (k *kind) firstAddress(texts ...string) (address, bool) {
	for _, text := range texts {
		if at, ok := k.parse(text); ok {
			return at, true
		}
	}
	return nil, false
}

// placedAt returns inputs that name the object at an address. They keep a project's
// id where the address has its number.
func (k *kind) placedAt(at address, inputs value.Object) value.Object {
	for variable, text := range at {
		if variable != ownID && (inputs[variable].IsNull() || !resname.IsNumber(text)) {
			inputs = inputs.With(value.Keys(variable), value.String(text))
		}
	}
	if id := at[ownID]; id != "" && k.idPath != nil {
		inputs = inputs.With(k.idPath, value.String(strings.TrimSuffix(id, k.idSuffix(k.addressIn(inputs)))))
	}
	return inputs
}
