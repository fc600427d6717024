package secrets

import (
	"github.com/purlin-iac/purlin/internal/value"
)

// Spread returns tree marked secret wherever inputs is, and wherever a string
// repeats one of the secrets in inputs. A secret that inputs also holds in the
// open, as a user name that is part of the object's name, does not spread.
func Spread(tree, inputs value.Object) value.Object {
	if tree == nil || !inputs.Value().HasSecret() {
		return tree
	}
	marked := tree.Value().SecretLike(inputs.Value())
	_, open := texts(marked)
	hidden := hiddenForms(inputs, open)
	return marked.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if node.IsSecret() {
			return node, true
		}
		repeats := node.Kind() == value.KindString && hidden.occursIn(node.Text())
		return node.SecretIf(repeats), repeats
	}).Fields()
}

// hiddenForms returns the forms of the secrets in inputs that may be in the searched texts, and that inputs does not hold in the open.
func hiddenForms(inputs value.Object, searched []string) *index {
	longest := 0
	for _, text := range searched {
		longest = max(longest, len(text))
	}
	secret, public := texts(inputs.Value())
	hidden := new(index)
	for _, text := range secret {
		for _, form := range formsUpTo(longest, text) {
			hidden.add(form, true)
		}
	}
	for _, text := range public {
		for form := range hidden.in(text) {
			hidden.remove(form)
		}
	}
	return hidden
}
