package lifecycle

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func texts(list value.Value) (out []string) {
	for _, item := range list.Items() {
		out = append(out, item.Text())
	}
	return out
}

func textList(items []string) value.Value {
	list := make([]value.Value, len(items))
	for i, item := range items {
		list[i] = value.String(item)
	}
	return value.List(list...)
}

// over returns base with those fields of more that it lacks.
func over(base, more value.Object) value.Object {
	out := base.Clone()
	for name, v := range more {
		if out[name].IsNull() {
			out[name] = v
		}
	}
	return out
}

func without(object value.Object, names ...string) value.Object {
	out := object.Clone()
	for _, name := range names {
		delete(out, name)
	}
	return out
}

// changed returns the change of one top-level input.
func changed(req provider.PlanRequest, name string, replace bool) provider.Change {
	return provider.Change{Change: value.Change{Path: value.Keys(name), Old: req.Old.Inputs[name], New: req.New.Inputs[name]},
		Replace: replace}
}

// changes returns those of the named inputs that differ.
func changes(req provider.PlanRequest, replace bool, names ...string) (found []provider.Change) {
	for _, name := range names {
		if next := req.New.Inputs[name]; next.HasUnknown() || !value.Equal(req.Old.Inputs[name], next) {
			found = append(found, changed(req, name, replace))
		}
	}
	return found
}
