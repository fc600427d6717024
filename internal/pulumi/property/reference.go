package property

import "github.com/purlin-iac/purlin/internal/value"

// WithoutReferences returns properties in which a resource stands for its id, or its URN if it has none.
func WithoutReferences(properties value.Object) value.Object {
	return properties.Value().Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if TagOf(node) != Reference {
			return node, false
		}
		switch id := node.Get("id"); {
		case id.IsNull():
			return node.Get("urn"), true
		case id.Text() == "":
			return value.Unknown().SecretLike(id), true
		default:
			return id, true
		}
	}).Fields()
}
