package monitor

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// decode reads what the program sent, and tells the engine of its secrets.
func (r *run) decode(properties *structpb.Struct) (value.Object, error) {
	decoded, err := property.Decode(properties)
	r.Engine.Conceal(decoded.Value())
	return decoded, err
}

// plain leaves nothing in inputs that only Pulumi knows: a resource stands for its id,
// or its URN if it has none, and an asset for its bytes.
func (r *run) plain(inputs value.Object) (value.Object, error) {
	return asset.Inline(property.WithoutReferences(inputs), r.Dir)
}

// markSecrets makes secret the outputs that are named, and those whose inputs are.
func markSecrets(outputs, inputs value.Object, named []string) value.Object {
	marked := outputs.Value().SecretLike(inputs.Value()).Fields().Clone()
	for _, name := range named {
		if output, ok := marked[name]; ok {
			marked[name] = output.Secret()
		}
	}
	return marked
}

// asReferred completes the outputs of a stack reference. A resource among them becomes
// a plain object with its URN and id, since the program could not look it up.
func asReferred(reference value.Object) value.Object {
	if reference["outputs"].Kind() != value.KindObject {
		return reference
	}
	outputs := property.Spread(reference["outputs"])
	var names []value.Value
	for _, name := range outputs.Keys() {
		if outputs[name].HasSecret() {
			names = append(names, value.String(name))
		}
	}
	reference = reference.Value().Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if property.TagOf(node) != property.Reference {
			return node, false
		}
		return node.With(value.Keys(property.TagKey), value.Value{}), true
	}).Fields()
	reference["secretOutputNames"] = value.List(names...)
	return reference
}

// nodeResource marks, in a preview, a resource that Node exports as an object of its outputs.
const nodeResource = "@isPulumiResource"

// asExported undoes what SDKs do to resources among a preview's outputs. Node makes
// every absent output unknown, which would show as a change for ever.
func asExported(v value.Value) value.Value {
	return v.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		id := node.Fields()["id"]
		switch {
		case property.TagOf(node) == property.Reference && value.Equal(id, value.String("")):
			return node.With(value.Keys("id"), value.Unknown()), true
		case node.Fields()[nodeResource].Bool():
			fields := node.Fields().Clone()
			maps.DeleteFunc(fields, func(name string, field value.Value) bool {
				return name == nodeResource || (name != "id" && field.IsUnknown())
			})
			return asExported(fields.Value()).SecretIf(node.IsSecret()), true
		}
		return node, false
	})
}
