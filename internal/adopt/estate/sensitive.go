package estate

import (
	"github.com/purlin-iac/purlin/internal/adopt/compose"
	"github.com/purlin-iac/purlin/internal/value"
)

// markOwn marks the inputs that repeat what the member's source calls sensitive about it. Here even a text that is too short
// to be traced counts, and so does each one in a collection that is marked whole, which may hold much that is no secret elsewhere.
func (m *member) markOwn(inputs value.Object) value.Object {
	if !m.Sensitive.Value().HasSecret() {
		return inputs
	}
	exact := map[string]bool{}
	var texts []value.Value
	m.Sensitive.Value().Walk(func(_ value.Path, node value.Value) bool {
		if !node.IsSecret() {
			return true
		}
		exact[node.Text()] = node.Kind() == value.KindString
		compose.EachText(node, nil, func(path value.Path, text value.Value) {
			if !isVariableName(node, path) {
				texts = append(texts, text.Secret())
			}
		})
		return false
	})
	traced := compose.NewTracer([]string{m.object.ID}, texts...).Mark(inputs.Value())
	return traced.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		isExact := v.Kind() == value.KindString && v.Text() != "" && exact[v.Text()] && !m.isInID(v)
		return v.SecretIf(isExact), isExact || v.IsSecret()
	}).Fields()
}

// isVariableName reports whether a path leads to the name in a list of names and values.
func isVariableName(tree value.Value, path value.Path) bool {
	if len(path) != 2 || tree.Kind() != value.KindList {
		return false
	}
	key, _ := path[1].Key()
	return key == "name" && !tree.At(path[:1]).Get("value").IsNull()
}
