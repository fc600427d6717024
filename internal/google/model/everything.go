package model

import (
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// checkEverything refuses each list that came out empty where the service would read that as "everything".
// An object that is that way already only gets a warning, so that its stack is not blocked.
func (ch *Checker) checkEverything() {
	inputs, old := ch.checked.Inputs, ch.request.Old
	for _, rule := range ch.kind.Rules.Everything {
		last := len(rule.Path) - 1
		holders := []value.Path{nil}
		if last > 0 {
			holders = inputs.Value().Expand(rule.Path[:last])
		}
		for _, holder := range holders {
			path := holder.Append(rule.Path[last])
			if !meansEverything(rule, inputs, path) {
				continue
			}
			problem, next := "it is empty, which Google takes for "+rule.Means, "give it an element, or leave it unset if that is what you mean"
			if rule.Spelled != "" {
				next = fmt.Sprintf("give it an element, which is %q if that is what you mean", rule.Spelled)
			}
			if old != nil && meansEverything(rule, old.Inputs, path) {
				ch.checked.Warnings = append(ch.checked.Warnings, fmt.Sprintf("%s: %s; %s", path, problem, next))
			} else {
				ch.coercer.fail(path, next, "%s", problem)
			}
		}
	}
}

// spellOutEverything gives the inputs of an adopted object each list that they leave out and a program must set.
func spellOutEverything(k *Kind, inputs, live value.Object) value.Object {
	for _, rule := range k.Rules.Everything {
		if rule.Spelled != "" && !inList(rule.Path) && meansEverything(rule, inputs, rule.Path) && !live.At(rule.Path).IsNull() {
			inputs = inputs.With(rule.Path, live.At(rule.Path))
		}
	}
	return inputs
}

// meansEverything reports whether the list at path is known to narrow nothing, with no other field in its place.
func meansEverything(rule quirks.Everything, inputs value.Object, path value.Path) bool {
	list, holder := inputs.At(path), inputs.At(path[:len(path)-1])
	if list.IsUnknown() || holder.IsUnknown() || len(list.Items()) > 0 {
		return false
	}
	if list.IsNull() && rule.Spelled == "" {
		return false
	}
	for field, exempt := range rule.Except {
		if inputs[field].IsUnknown() || inputs[field].Text() == exempt {
			return false
		}
	}
	return !slices.ContainsFunc(rule.Unless, func(field string) bool {
		other := holder.Get(field)
		return other.IsUnknown() || !other.IsZero()
	})
}
