package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateDefaulted lists the labels that came from the defaults, on an object whose labels cannot change.
const privateDefaulted = "defaultedLabels"

var (
	labelKey  = lazy.Regexp(`^[\p{Ll}\p{Lo}][-\p{Ll}\p{Lo}\p{N}_]{0,62}$`)
	labelText = lazy.Regexp(`^[-\p{Ll}\p{Lo}\p{N}_]{0,63}$`)
)

// CheckLabel holds a label to the rule that Google's services share.
func CheckLabel(key, text string) error {
	if !labelKey().MatchString(key) || !labelText().MatchString(text) {
		return errors.New("a label's key and value have at most 63 lowercase letters, digits, '_' and '-', and the key starts with a letter")
	}
	return nil
}

// LabelsPath returns where the type keeps labels that take any key, or nil.
func (k *Kind) LabelsPath() value.Path {
	for _, name := range slices.Concat(k.Rules.Conventions.UserLabels, k.Rules.Conventions.FreeLabels) {
		path := value.Keys(strings.Split(name, ".")...)
		if k.Shape.Args.Find(path.Top()) == nil || !k.Shape.InBody(path.Top()) {
			continue
		}
		field := k.Shape.fieldAt(path)
		holdsText := field.Type.Kind == schema.Map && field.Type.Elem.Kind == schema.String
		if holdsText && !noInput(&field) && k.readable(path) {
			return path
		}
	}
	return nil
}

// labelsChange reports whether a label can be added, changed and dropped in place.
func (k *Kind) labelsChange(path value.Path) bool {
	at, a, b := path.Append(value.Key("key")), value.String("a"), value.String("b")
	for _, change := range []value.Change{{Path: at, New: a}, {Path: at, Old: a, New: b}, {Path: at, Old: a}} {
		if !k.Routes.inPlace(change) {
			return false
		}
	}
	return true
}

// WithLabels returns a request's inputs with the default labels, and what to note of that in the object's private part.
// An object whose labels cannot change keeps the defaults that it was made with.
func (k *Kind) WithLabels(req provider.CheckRequest, defaults labels.Defaults) (inputs value.Object, private value.Object) {
	path := k.LabelsPath()
	if path == nil || len(path) > 1 && req.Inputs[path.Top()].IsNull() {
		return req.Inputs, nil
	}
	if k.labelsChange(path) {
		inputs, _ = defaults.For(req.Old, path).Under(req.Inputs, path)
		return inputs, nil
	}
	if req.Old != nil {
		defaults = defaults.Kept(req.Old.Inputs.At(path), Defaulted(req.Old))
	}
	inputs, added := defaults.Under(req.Inputs, path)
	keys := make([]value.Value, len(added))
	for i, key := range added {
		keys[i] = value.String(key)
	}
	return inputs, value.Object{privateDefaulted: value.List(keys...)}
}

// Defaulted returns the keys that WithLabels noted of an object, which may be nil.
func Defaulted(old *provider.Object) []value.Value {
	if old == nil {
		return nil
	}
	return old.Private[privateDefaulted].Items()
}
