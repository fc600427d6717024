package terraform

import (
	"encoding/json"
	"errors"

	"github.com/purlin-iac/purlin/internal/value"
)

// markSensitive makes secret what sensitive_attributes names. Each entry is a path, which is a list of steps, or one bare step.
func markSensitive(attributes value.Value, entries []json.RawMessage) (value.Value, error) {
	for _, entry := range entries {
		path, err := value.ParseJSON(entry)
		steps := path.Items()
		if path.Kind() == value.KindObject {
			steps = []value.Value{path}
		} else if err != nil || path.Kind() != value.KindList {
			return attributes, errors.New("its sensitive_attributes are not paths")
		}
		attributes = markPath(attributes, steps)
	}
	return attributes, nil
}

// markPath marks what the steps lead to. Where it cannot follow them, as into a set, it marks all that it has reached.
func markPath(attributes value.Value, steps []value.Value) value.Value {
	if len(steps) == 0 {
		all := attributes.Fields().Clone()
		for name, held := range all {
			all[name] = held.SecretIf(!isEmpty(held))
		}
		return all.Value()
	}
	var path value.Path
	for _, step := range steps {
		next, ok := follow(attributes.At(path), step.Get("value"), len(path) == 0)
		if !ok {
			break
		}
		path = path.Append(next)
	}
	held := attributes.At(path)
	if len(path) == 0 || isEmpty(held) {
		return attributes
	}
	return attributes.With(path, held.Secret())
}

func follow(node, key value.Value, atTop bool) (value.Step, bool) {
	if key.Kind() == value.KindObject { // an index has its type beside it
		key = key.Get("value")
	}
	if index, ok := key.Int(); ok && node.Kind() == value.KindList {
		return value.Index(int(index)), index >= 0
	}
	if !atTop && isWrapped(node) {
		return value.Step{}, false
	}
	return value.Key(key.Text()), node.Kind() == value.KindObject && key.Kind() == value.KindString
}

// isWrapped reports whether a value may be that of an attribute of any type, which is stored with its type.
func isWrapped(node value.Value) bool {
	return len(node.Fields()) == 2 && !node.Get("type").IsNull() && !node.Get("value").IsNull()
}

// isEmpty reports whether there is nothing to hide. A state lists its schema's sensitive attributes even where they are unset.
func isEmpty(v value.Value) bool {
	return v.IsZero() && v.Kind() != value.KindBool && v.Kind() != value.KindNumber
}

// secretTexts leaves out collections that are marked whole, as a set is if a single value in it is sensitive.
func secretTexts(attributes value.Object) (texts []value.Value) {
	attributes.Value().Walk(func(_ value.Path, node value.Value) bool {
		if node.IsSecret() && node.Kind() == value.KindString {
			texts = append(texts, node)
		}
		return !node.IsSecret()
	})
	return texts
}
