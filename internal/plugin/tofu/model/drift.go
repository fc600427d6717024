package model

import (
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// Drift returns the stored inputs, with the live value wherever the state has changed from before to after.
// What the plugin computes is no drift.
func (b *Body) Drift(inputs, before, after value.Object) value.Object {
	drifted := inputs.Clone()
	for _, f := range b.Fields {
		if !f.configurable() || alike(before[f.Name], after[f.Name]) {
			continue
		}
		drifted[f.Name] = f.drift(inputs[f.Name], before[f.Name], after[f.Name]).SecretLike(inputs[f.Name])
		if drifted[f.Name].IsNull() {
			delete(drifted, f.Name)
		}
	}
	return drifted
}

func (f *Field) drift(input, before, after value.Value) value.Value {
	// The older SDK's schemas do not say that a block is computed, but one that was there unasked must be.
	computed := f.Computed || f.IsBlock && !before.IsZero()
	sameShape := input.Kind() == after.Kind() && len(input.Items()) == len(after.Items()) && len(before.Items()) == len(after.Items())
	switch {
	case input.IsNull() && computed:
		return input
	case f.Body == nil:
		return after
	case sameShape && !f.isCollection() && input.Kind() == value.KindObject:
		return f.Body.Drift(input.Fields(), before.Fields(), after.Fields()).Value()
	case sameShape && f.Nesting == protocol.NestingList:
		items := make([]value.Value, len(input.Items()))
		for i, item := range input.Items() {
			items[i] = f.Body.Drift(item.Fields(), before.Items()[i].Fields(), after.Items()[i].Fields()).Value()
		}
		return value.List(items...)
	case alike(f.AsInput(before), f.AsInput(after)):
		return input
	}
	return f.AsInput(after)
}

// AsInput returns an output without the parts that no program can set, and those that are empty and need not be.
func (f *Field) AsInput(output value.Value) value.Value {
	return f.mapObjects(output, func(object value.Object) value.Object {
		kept := value.Object{}
		for _, inner := range f.Body.Fields {
			if held := object[inner.Name]; inner.worthGiving(held) {
				kept[inner.Name] = inner.AsInput(held)
			}
		}
		return kept
	})
}

func (f *Field) worthGiving(output value.Value) bool {
	if !f.configurable() || output.IsNull() {
		return false
	}
	isEmptyBlock := f.Body != nil && !f.isCollection() // being there may be all that it says
	return f.Required || isEmptyBlock || !output.IsZero()
}

// mapObjects returns a field's value with each of its nested objects replaced.
func (f *Field) mapObjects(v value.Value, replace func(value.Object) value.Object) value.Value {
	one := func(object value.Value) value.Value {
		if object.Kind() != value.KindObject {
			return object
		}
		return replace(object.Fields()).Value().SecretIf(object.IsSecret())
	}
	switch {
	case f.Body == nil:
		return v
	case v.Kind() == value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = one(item)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && f.Nesting == protocol.NestingMap:
		entries := make(value.Object, len(v.Fields()))
		for key, entry := range v.Fields() {
			entries[key] = one(entry)
		}
		return entries.Value().SecretIf(v.IsSecret())
	}
	return one(v)
}

// LeastInputs returns the inputs that an imported object surely needs: what is required, and what is set and not computed.
func (b *Body) LeastInputs(outputs value.Object) value.Object {
	inputs := value.Object{}
	for _, f := range b.Fields {
		if !f.Computed && f.worthGiving(outputs[f.Name]) {
			inputs[f.Name] = f.AsInput(outputs[f.Name])
		}
	}
	return inputs
}

// InputsLike returns an imported object's inputs at the paths that a program's cover. Where the live value
// means the same, or was not read, it is the program's.
func (b *Body) InputsLike(like, outputs value.Object) value.Object {
	inputs := like.Clone()
	for name, input := range like {
		f, live := b.Field(name), outputs[name]
		switch {
		case f == nil, live.IsNull(), alike(input, live):
		case f.Body != nil && !f.isCollection() && input.Kind() == value.KindObject:
			inputs[name] = f.Body.InputsLike(input.Fields(), live.Fields()).Value().SecretLike(input)
		default:
			inputs[name] = f.AsInput(live).SecretLike(input)
		}
	}
	return inputs
}

// Pin returns inputs that say at a path what the outputs have there, even if that is false or empty: its default may differ.
func (b *Body) Pin(inputs, outputs value.Object, path value.Path) value.Object {
	if _, f := b.locate(path); f == nil || !f.configurable() || outputs.At(path).IsNull() {
		return inputs
	}
	// The rest of what holds the value comes along, since some of that may be required.
	if top := path.Top(); inputs[top].IsNull() && b.Field(top) != nil {
		inputs = inputs.With(path[:1], b.Field(top).AsInput(outputs[top]))
	}
	config, err := b.Config(inputs.With(path, outputs.At(path)))
	if err != nil {
		return inputs
	}
	pinned, _ := b.Inputs(config)
	return pinned
}
