package secrets

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// Spread returns tree marked secret wherever inputs is, and wherever a string
// repeats one of the secrets in inputs. A secret that inputs also holds in the
// open, as a user name that is part of the object's name, does not spread.
func Spread(tree, inputs value.Object) value.Object {
	if tree == nil || !inputs.Value().HasSecret() {
		return tree
	}
	secret, public := texts(inputs.Value())
	var hidden []string
	for _, text := range secret {
		for _, form := range forms(text) {
			if !slices.ContainsFunc(public, func(open string) bool { return strings.Contains(open, form) }) {
				hidden = append(hidden, form)
			}
		}
	}
	return tree.Value().SecretLike(inputs.Value()).Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		repeats := node.Kind() == value.KindString &&
			slices.ContainsFunc(hidden, func(form string) bool { return strings.Contains(node.Text(), form) })
		return node.SecretIf(repeats), repeats || node.IsSecret()
	}).Fields()
}
