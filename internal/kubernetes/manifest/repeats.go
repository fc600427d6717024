package manifest

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// WithoutRepeats drops each object that is the very same as an earlier one, as when several files declare their Namespace.
func WithoutRepeats(objects []Object) []Object {
	seen := make(map[[3]string]value.Value, len(objects))
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool {
		tree := o.Fields.Value()
		key := [3]string{tree.Get("kind").Text(), tree.Get("metadata", "namespace").Text(), tree.Get("metadata", "name").Text()}
		earlier, repeated := seen[key]
		seen[key] = tree
		return repeated && value.Equal(earlier, tree)
	})
}
