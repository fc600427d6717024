package model

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Imported returns what state keeps of an object that Purlin did not make. Like is as in provider.LookupRequest.
func (o Observer) Imported(live value.Object, like *provider.Object, project value.Value) *provider.Object {
	k, at := o.kind, o.compare.At
	var before provider.Object
	inputs := k.allInputs(live, project)
	if like != nil {
		before = provider.Object{Private: like.Private, AutoNamed: like.AutoNamed}
		inputs = spellOutEverything(k, o.inputsLike(like.Inputs, live), live)
	}
	for variable, text := range at {
		if variable != OwnID {
			inputs = inputs.With(value.Keys(variable), value.String(text))
		} else if k.Names.IDPath != nil {
			inputs = inputs.With(k.Names.IDPath, value.String(strings.TrimSuffix(text, k.Names.idSuffix(at))))
		}
	}
	before.AutoNamed = before.AutoNamed || k.Names.IDPath == nil
	object := k.ObjectFrom(at, before, k.Shape.markSecrets(inputs), live)
	if like == nil {
		object.Private[privateSinceImport] = value.List()
	}
	return &object
}

// allInputs returns every field of a read that a program could have set.
func (k *Kind) allInputs(live value.Object, project value.Value) value.Object {
	inputs := value.Object{}
	for _, arg := range k.Shape.Args {
		path := value.Keys(arg.Name)
		switch {
		case arg.Name == "project" && k.Names.identifies(path):
			inputs = inputs.With(path, project)
		case k.readable(path) && (arg.Name != k.REST.IDField || arg.Flags.Has(schema.Required)):
			inputs = inputs.With(path, k.Shape.asInput(path, live[arg.Name]))
		case k.isShownParameter(arg):
			inputs = inputs.With(path, live[arg.Name])
		}
	}
	return inputs.With(StampPath(), value.Value{})
}

// isShownParameter reports whether a create insists on a parameter that a read then has as a field, like an HMAC key's account.
func (k *Kind) isShownParameter(arg schema.Field) bool {
	if !arg.Flags.Has(schema.Parameter) || !arg.Flags.Has(schema.Required) {
		return false
	}
	return k.Shape.Outputs.Find(arg.Name) != nil && !k.Names.identifies(value.Keys(arg.Name))
}

// inputsLike returns the declared inputs, with the live value wherever that means something else.
func (o Observer) inputsLike(declared, live value.Object) value.Object {
	inputs, live := declared, growth{o.kind}.hidden(declared, live)
	for name, input := range declared {
		path := value.Keys(name)
		inputs = inputs.With(path, o.observed(path, input, live[name]))
	}
	return inputs
}

func (o Observer) observed(path value.Path, input, live value.Value) value.Value {
	switch list, keyed := o.compare.membersAt(path); {
	case !o.kind.readable(path):
		return input
	case keyed && !o.compare.holds(path, input, live):
		return list.observed(input, live, func(input, live value.Value) bool { return o.compare.holds(list.elementPath(), input, live) })
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		live, out := o.compare.rekey(path, live, input), input
		keys := input.Fields().Keys()
		if o.kind.Rules.Projects.Has(path) {
			keys = keysOf(input.Fields(), live.Fields())
		}
		for _, key := range keys {
			out = out.With(value.Keys(key), o.observed(path.Append(value.Key(key)), input.Get(key), live.Get(key)))
		}
		return out
	case !input.IsNull() && o.compare.holds(path, input, live):
		return input
	}
	return o.kind.Shape.asInput(path, live).SecretLike(input)
}

// Restored completes an object of which another tool kept the id, inputs and outputs.
func (k *Kind) Restored(old provider.Object, settings value.Object) (provider.Object, error) {
	ch := Checker{kind: k, coercer: coercer{kind: k}, defaults: &DefaultChooser{Settings: settings}}
	ch.checked.Inputs = ch.coercer.inputs(old.Inputs)
	ch.splitFullName()
	old.AutoNamed = old.AutoNamed || k.Names.IDPath == nil || ch.checked.Inputs.At(k.Names.IDPath).IsNull()
	at, named := k.Names.firstAddress(old.ID, old.Outputs["selfLink"].Text(), old.Outputs["name"].Text())
	ch.checked.Inputs = k.Names.placedAt(at, ch.checked.Inputs)
	ch.checkPlace()
	old.Inputs = ch.checked.Inputs
	if old.ID == "" {
		return old, nil
	}
	id := at[OwnID]
	at = k.Names.AddressIn(old.Inputs)
	if named {
		at[OwnID] = id
	}
	if _, ok := k.Names.NameAt(at); !ok {
		_, err := k.Names.AddressOf(provider.Object{ID: old.ID})
		return provider.Object{}, err
	}
	old.Outputs = old.Outputs.Clone()
	object := k.ObjectFrom(at, old, old.Inputs, old.Outputs)
	object.Problem = old.Problem
	return object, nil
}
