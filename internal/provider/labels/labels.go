// Package labels is the part of default labels that is the same in every cloud: the
// setting, and how it goes under a resource's own labels. It does no I/O.
package labels

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Setting is the name of a provider's setting.
const Setting = "defaultLabels"

// Defaults is a map of text, null or unknown.
type Defaults struct {
	labels   value.Value
	adopting bool
}

// Parse reads the setting, which is a map or the JSON text of one. Check says why a known label is unfit, if it is.
func Parse(setting value.Value, check func(key, text string) error) (Defaults, error) {
	setting = asMap(setting)
	if setting.IsUnknown() {
		return Defaults{labels: setting}, nil
	}
	if setting.IsZero() {
		return Defaults{}, nil
	}
	if setting.Kind() != value.KindObject {
		return Defaults{}, &diag.Error{Field: Setting, Cause: errors.New("the setting is not a map"), Next: "write it like {team: web}"}
	}
	if setting.HasSecret() {
		return Defaults{}, &diag.Error{Field: Setting, Cause: errors.New("a label is shown to all, and so cannot be secret"),
			Next: "give it in clear, with `purlin config set --plain`"}
	}
	texts := value.Object{}
	for _, key := range setting.Fields().Keys() {
		label := setting.Get(key)
		var err error
		switch label.Kind() {
		case value.KindNull:
			continue
		case value.KindBool, value.KindNumber:
			label = value.String(string(label.JSON()))
		case value.KindList, value.KindObject:
			err = fmt.Errorf("it is a %s, and a label is text", label.Kind())
		}
		if err == nil {
			err = check(key, label.Text())
		}
		if err != nil {
			return Defaults{}, &diag.Error{Field: value.Keys(Setting, key).String(), Cause: err, Next: "correct the label, or remove it"}
		}
		texts[key] = label
	}
	return Defaults{labels: texts.Value()}, nil
}

func asMap(setting value.Value) value.Value {
	if setting.Kind() != value.KindString {
		return setting
	}
	parsed, err := value.ParseJSON([]byte(setting.Text()))
	if err != nil {
		return setting
	}
	return parsed.SecretIf(setting.IsSecret())
}

// Merged lays one setting over another, label by label. One that is no map is returned for Parse to refuse.
func Merged(under, over value.Value) value.Value {
	under, over = asMap(under), asMap(over)
	if over.Kind() != value.KindObject || over.IsSecret() {
		return over
	}
	if under.Kind() != value.KindObject {
		return under
	}
	all := under.Fields().Clone()
	maps.Copy(all, over.Fields())
	return all.Value()
}

// Adopting returns defaults that change no existing object, for the trial run of an adoption.
func (d Defaults) Adopting(adopting bool) Defaults {
	d.adopting = adopting
	return d
}

// For returns the defaults for an object, which is nil if it is yet to be made. Path is that of its labels.
func (d Defaults) For(old *provider.Object, path value.Path) Defaults {
	if !d.adopting || old == nil {
		return d
	}
	return d.Kept(old.Outputs.At(path), nil)
}

// Kept returns, as defaults, those of an object's present labels that equal a default or have one of the keys.
func (d Defaults) Kept(present value.Value, keys []value.Value) Defaults {
	kept := value.Object{}
	for key, label := range present.Fields() {
		isListed := slices.ContainsFunc(keys, func(listed value.Value) bool { return listed.Text() == key })
		if isListed || value.Equal(label, d.labels.Get(key)) {
			kept[key] = label
		}
	}
	return Defaults{labels: kept.Value()}
}

// IsZero reports whether there are no default labels.
func (d Defaults) IsZero() bool { return !d.labels.IsUnknown() && len(d.labels.Fields()) == 0 }

// Under returns inputs with the defaults added to the labels at path, and the keys that were added.
// The resource's own label wins.
func (d Defaults) Under(inputs value.Object, path value.Path) (_ value.Object, added []string) {
	if d.IsZero() {
		return inputs, nil
	}
	for i := range path {
		if v := inputs.At(path[:i+1]); !v.IsNull() && v.Kind() != value.KindObject {
			return inputs, nil // it is unknown, or else the provider refuses it
		}
	}
	if d.labels.IsUnknown() {
		return inputs.With(path, d.labels), nil
	}
	own := inputs.At(path)
	for _, key := range d.labels.Fields().Keys() {
		if own.Get(key).IsNull() {
			inputs, added = inputs.With(path.Append(value.Key(key)), d.labels.Get(key)), append(added, key)
		}
	}
	return inputs, added
}

// Strip returns inputs without the labels at path that the defaults would put back.
func (d Defaults) Strip(inputs value.Object, path value.Path) value.Object {
	for key, label := range d.labels.Fields() {
		at := path.Append(value.Key(key))
		if !value.Equal(inputs.At(at), label) {
			continue
		}
		inputs = inputs.With(at, value.Value{})
		if len(inputs.At(path).Fields()) == 0 {
			inputs = inputs.With(path, value.Value{})
		}
	}
	return inputs
}
