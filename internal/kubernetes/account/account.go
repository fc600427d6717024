// Package account handles a Pod's service account, which has two field names. It does no I/O.
package account

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// Fields are the two names of a Pod's service account, as keys from the object's root. The server
// fills in each from the other, so the account stays unless an apply removes both.
type Fields [][]string

// Of returns the fields under a Pod's spec, or none if podSpec is nil.
func Of(podSpec []string) Fields {
	if podSpec == nil {
		return nil
	}
	return Fields{slices.Concat(podSpec, []string{"serviceAccountName"}), slices.Concat(podSpec, []string{"serviceAccount"})}
}

// In returns the account that an object names.
func (a Fields) In(object value.Value) value.Value {
	for _, keys := range a {
		if name := object.Get(keys...); !name.IsZero() {
			return name
		}
	}
	return value.String("")
}

// Changes reports whether the account that previous names gives way to another, or to none.
func (a Fields) Changes(previous, next value.Value) bool {
	return !a.In(previous).IsZero() && !value.Equal(a.In(previous), a.In(next))
}

// SpelledOut sets both fields, so that a dry run shows what the real apply will do after Claim.
func (a Fields) SpelledOut(previous, next value.Value) value.Value {
	if !a.Changes(previous, next) {
		return next
	}
	name := a.In(next)
	for _, keys := range a {
		next = next.With(value.Keys(keys...), name)
	}
	return next
}

// Claim makes ours the fields that the server filled in, so that the apply of next removes them.
// Those of other managers are taken too if mayTake says so.
func (a Fields) Claim(ledger *managed.Ledger, ours managed.Owner, previous, next value.Value, mayTake func(manager string) bool) {
	if !a.Changes(previous, next) {
		return
	}
	var others []managed.Claim
	for _, keys := range a {
		field := managed.Named(keys...)
		for _, owner := range ledger.Owners(field) {
			switch {
			case owner.Manager == ours.Manager || !next.Get(keys...).IsNull():
			case !previous.Get(keys...).IsNull() || !mayTake(owner.Manager): // the account is theirs now
				return
			default:
				others = append(others, managed.Claim{Owner: owner, Field: field})
			}
		}
	}
	for _, claim := range others {
		ledger.Revoke(claim)
	}
	for _, keys := range a {
		if next.Get(keys...).IsNull() {
			ledger.Grant(ours, managed.Named(keys...))
		}
	}
}

// Stranded adds to the inputs an account that they do not name and nobody owns. An earlier
// release left one behind when the program dropped it.
func (a Fields) Stranded(inputs value.Object, live value.Value, holders *managed.Holders) value.Object {
	if !a.In(inputs.Value()).IsZero() || a.In(live).IsZero() || !holders.Tracked() {
		return inputs
	}
	for _, keys := range a {
		if len(holders.At(live, value.Keys(keys...)).Managers) > 0 {
			return inputs
		}
	}
	return inputs.With(value.Keys(a[0]...), a.In(live))
}

// ClaimForPatch is Claim for a patch, which takes nothing from anyone.
func (a Fields) ClaimForPatch(ledger *managed.Ledger, ours managed.Owner, previous, next value.Value) {
	owns := func(keys []string) bool { return slices.Contains(ledger.Owners(managed.Named(keys...)), ours) }
	if slices.ContainsFunc(a, owns) {
		a.Claim(ledger, ours, previous, next, func(string) bool { return false })
	}
}
