package record

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// History holds, for each field that a patch has taken, the values beneath its own,
// newest first. There are several where patches are stacked. A field with none was
// absent. A history is never changed in place.
type History map[string][]Layer

// Layer is a value that a field had, and who owned it then.
type Layer struct {
	Value  value.Value
	Owners []managed.Owner
}

func readHistory(v value.Value) History {
	if v.IsZero() {
		return nil
	}
	h := History{}
	for _, item := range v.Items() {
		l := Layer{Value: item.Get("value")}
		for _, owner := range item.Get("owners").Items() {
			l.Owners = append(l.Owners, managed.OwnerOf(owner))
		}
		field := item.Get("field").Text()
		h[field] = append(h[field], l)
	}
	return h
}

func (h History) stored() value.Value {
	var items []value.Value
	for _, field := range slices.Sorted(maps.Keys(h)) {
		for _, l := range h[field] {
			owners := make([]value.Value, len(l.Owners))
			for i, owner := range l.Owners {
				owners[i] = owner.Object().Value()
			}
			item := value.Object{"field": value.String(field), "value": l.Value, "owners": value.List(owners...)}
			items = append(items, item.Value().SecretIf(l.Value.HasSecret())) // a field's name may quote a list key
		}
	}
	return value.List(items...)
}
