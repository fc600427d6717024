package kubernetes

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// history holds, for each field that a patch has taken, the values beneath its own,
// newest first. There are several where patches are stacked. A field with none was
// absent. A history is never changed in place.
type history map[string][]layer

// layer is a value that a field had, and who owned it then.
type layer struct {
	value  value.Value
	owners []managed.Owner
}

func readHistory(v value.Value) history {
	if v.IsZero() {
		return nil
	}
	h := history{}
	for _, item := range v.Items() {
		l := layer{value: item.Get("value")}
		for _, owner := range item.Get("owners").Items() {
			l.owners = append(l.owners, managed.OwnerOf(owner))
		}
		field := item.Get("field").Text()
		h[field] = append(h[field], l)
	}
	return h
}

func (h history) value() value.Value {
	var items []value.Value
	for _, field := range slices.Sorted(maps.Keys(h)) {
		for _, l := range h[field] {
			owners := make([]value.Value, len(l.owners))
			for i, owner := range l.owners {
				owners[i] = owner.Object().Value()
			}
			item := value.Object{"field": value.String(field), "value": l.value, "owners": value.List(owners...)}
			items = append(items, item.Value().SecretIf(l.value.HasSecret())) // a field's name may quote a list key
		}
	}
	return value.List(items...)
}

// remember returns the history as it will be once an apply has turned before into after.
func (s *subject) remember(before, after value.Value) (history, error) {
	was, err := managed.Read(before)
	if err != nil {
		return nil, err
	}
	will, err := managed.Read(after)
	if err != nil {
		return nil, err
	}
	h, before := history{}, s.conceal(before)
	for field, layers := range s.earlier {
		h[field] = layers // one that a later patch overrides may yet come back to us
	}
	for _, claim := range will.Claims() {
		if claim.Manager != s.manager || !claim.Leaf {
			continue
		}
		_, old := managed.Locate(claim.Field, before)
		_, next := managed.Locate(claim.Field, after)
		field, owners := claim.Field.String(), was.Owners(claim.Field)
		others := s.others(owners)
		switch ours := len(others) < len(owners); {
		case old.IsNull():
			delete(h, field)
		case ours && (len(others) == 0 || value.Equal(old, next)):
		case !value.Equal(old, next), len(s.others(will.Owners(claim.Field))) == 0 && old.Kind() != value.KindObject:
			h[field] = append([]layer{{old, others}}, s.beneath(others, field)...)
		default: // shared; of several patches, the last to leave gives it back
			h[field] = s.beneath(others, field)
		}
	}
	return h, nil
}

func (s *subject) others(owners []managed.Owner) []managed.Owner {
	return slices.DeleteFunc(slices.Clone(owners), func(o managed.Owner) bool { return o.Manager == s.manager })
}

// beneath returns what the patches among owners would give a field back to.
func (s *subject) beneath(owners []managed.Owner, field string) []layer {
	for _, owner := range owners {
		if other, _ := s.neighbour(owner.Manager); len(other.earlier[field]) > 0 {
			return other.earlier[field]
		}
	}
	return nil
}

// A patch that is deleted while another overrides it has no field to give back, and
// the other's history still names it. So it leaves word in managedFields, as a claim
// on an annotation that does not exist, until no patch holds the field.
const (
	withdrawnManager = "purlin-withdrawn"
	withdrawnJoint   = " from "
)

func withdrawal(manager string, field managed.Field) managed.Field {
	return managed.Named("metadata", "annotations", manager+withdrawnJoint+field.String())
}

// surviving returns the newest layer whose owners have not all withdrawn.
func surviving(layers []layer, field managed.Field, ledger *managed.Ledger) (layer, bool) {
	for _, l := range layers {
		present := slices.DeleteFunc(slices.Clone(l.owners), func(o managed.Owner) bool {
			return len(ledger.Owners(withdrawal(o.Manager, field))) > 0
		})
		if len(present) > 0 || len(l.owners) == 0 {
			return layer{l.value, present}, true
		}
	}
	return layer{}, false
}

// noteWithdrawals leaves word for the fields that were in previous, are not in kept
// and are overridden. It clears the word that is no longer true or needed.
func (s *subject) noteWithdrawals(ledger *managed.Ledger, previous, kept value.Value) {
	claims, patched := ledger.Claims(), map[string]managed.Field{}
	for _, claim := range claims {
		if !s.isPatch(claim.Manager) || !claim.Leaf {
			continue
		}
		patched[claim.Field.String()] = claim.Field
		if claim.Manager != s.manager && managed.In(claim.Field, previous) && !managed.In(claim.Field, kept) {
			ledger.Grant(managed.Applier(withdrawnManager, s.addr.apiVersion), withdrawal(s.manager, claim.Field))
		}
	}
	for _, claim := range claims {
		last := claim.Field[len(claim.Field)-1].FieldName
		if claim.Manager != withdrawnManager || last == nil {
			continue
		}
		manager, name, _ := strings.Cut(*last, withdrawnJoint)
		if field, held := patched[name]; !held || manager == s.manager && managed.In(field, kept) {
			ledger.Revoke(claim)
		}
	}
}
