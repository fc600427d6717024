package model

import "github.com/purlin-iac/purlin/internal/value"

// MarkFromState returns outputs with the secret marks of the attributes that a Terraform state has for them.
func MarkFromState(outputs, attributes value.Object) value.Object {
	marked := markFromState(outputs.Value(), attributes.Value()).Fields()
	// A state leaves a provider's copies of a secret unmarked, such as effective_labels, and an upgrade may have moved one.
	var secrets []value.Value
	attributes.Value().Walk(func(_ value.Path, node value.Value) bool {
		if node.IsSecret() {
			secrets = append(secrets, node)
		}
		return !node.IsSecret()
	})
	return Conceal(marked, nil, value.Object{"(secrets)": value.List(secrets...)})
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
