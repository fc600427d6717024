package cloud

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// rivalry refuses a resource that cannot exist beside another of its type.
type rivalry struct {
	tx   *tx
	api  *route.API
	kind *route.Kind
}

// rivals claims some values for a resource, as if they were a reference, and returns
// the keys of the others of its kind that have claimed the same.
func (rv *rivalry) rivals(o *object, rule string, values []string) []string {
	claim := "#" + rule + "/" + keyOf(o.API, o.Word) + "/" + digest(values)
	o.Refs = append(o.Refs, claim)
	return slices.DeleteFunc(slices.Collect(rv.tx.store.Referrers(claim)), func(key string) bool { return key == o.key() })
}

func (rv *rivalry) checkUnique(o *object) error {
	var values []string
	for _, path := range rv.kind.Rules.Unique {
		if tree.Get(o.Body, path) == nil {
			return nil
		}
		values = append(values, tree.Text(tree.Get(o.Body, path)))
	}
	if values == nil {
		return nil
	}
	if others := rv.rivals(o, "unique", values); len(others) > 0 {
		return wire.Errorf(http.StatusConflict, "The resource '%s' already exists with the same %s", nameOf(others[0]),
			strings.Join(rv.kind.Rules.Unique, " and "))
	}
	return nil
}

// checkNeighbours refuses a resource that cannot stand beside another of its group.
func (rv *rivalry) checkNeighbours(o *object) error {
	rule := rv.kind.Rules.Neighbours
	if rule == nil {
		return nil
	}
	alone := func(o *object) bool { return rule.Alone != nil && holds(rv.api, rule.Alone, nil, o.Body) }
	for _, key := range rv.rivals(o, "neighbours", []string{rv.tx.scope(o).text(rule.Group)}) {
		other := read[object](rv.tx, key)
		if alone(o) || alone(other) {
			return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot exist beside '%s'.", o.Name, other.Name)
		}
		theirs := addressRanges(other, rule.Disjoint)
		for _, ours := range addressRanges(o, rule.Disjoint) {
			if slices.ContainsFunc(theirs, ours.Overlaps) {
				return wire.Errorf(http.StatusBadRequest, "The range %s overlaps one of '%s'.", ours, other.Name)
			}
		}
	}
	return nil
}

func addressRanges(o *object, paths []string) (ranges []netip.Prefix) {
	for _, path := range paths {
		for _, slot := range tree.Present(o.Body, path) {
			if addresses, err := netip.ParsePrefix(tree.Text(slot.Value)); err == nil {
				ranges = append(ranges, addresses)
			}
		}
	}
	return ranges
}
