package model

import "github.com/purlin-iac/purlin/internal/value"

// MarkFromState returns outputs with the secret marks of the attributes that a Terraform state has for them.
func MarkFromState(outputs, attributes value.Object) value.Object {
	marked := markFromState(outputs.Value(), attributes.Value()).Fields()
	// An upgrade may have moved a secret to another attribute. Under a key that no schema has, only its text counts.
	return Conceal(marked, nil, value.Object{"(state)": attributes.Value()})
}

func markFromState(output, attribute value.Value) value.Value {
	switch {
	case output.IsNull(), !attribute.HasSecret():
		return output
	case attribute.IsSecret(), output.Kind() != value.KindObject: // the items of a set may have changed places
		return output.Secret()
	case len(attribute.Items()) == 1: // a block of which there is one at most
		return markFromState(output, attribute.Items()[0])
	}
	fields := output.Fields().Clone()
	for name, field := range fields {
		fields[name] = markFromState(field, attribute.Get(name))
	}
	return fields.Value().SecretIf(output.IsSecret())
}
