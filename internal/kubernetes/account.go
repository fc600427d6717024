package kubernetes

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// accountFields are the two names of a Pod's service account, as keys from the object's root. The server
// fills in each from the other, so the account stays unless an apply removes both.
type accountFields [][]string

func accountFieldsOf(q quirks) accountFields {
	if q.podSpec == nil {
		return nil
	}
	return accountFields{slices.Concat(q.podSpec, []string{"serviceAccountName"}), slices.Concat(q.podSpec, []string{"serviceAccount"})}
}

// in returns the account that an object names.
func (a accountFields) in(object value.Value) value.Value {
	for _, keys := range a {
		if name := object.Get(keys...); !name.IsZero() {
			return name
		}
	}
	return value.String("")
}

// changes reports whether the account that previous names gives way to another, or to none.
func (a accountFields) changes(previous, next value.Value) bool {
	return !a.in(previous).IsZero() && !value.Equal(a.in(previous), a.in(next))
}

// spelledOut sets both fields, so that a dry run shows what the real apply will do after claim.
func (a accountFields) spelledOut(previous, next value.Value) value.Value {
	if !a.changes(previous, next) {
		return next
	}
	name := a.in(next)
	for _, keys := range a {
		next = next.With(value.Keys(keys...), name)
	}
	return next
}

// claim makes ours the fields that the server filled in, so that the apply of next removes them.
// Those of other managers are taken too if mayTake says so.
func (a accountFields) claim(ledger *managed.Ledger, ours managed.Owner, previous, next value.Value, mayTake func(manager string) bool) {
	if !a.changes(previous, next) {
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

// stranded adds to the inputs an account that they do not name and nobody owns. An earlier
// release left one behind when the program dropped it.
func (a accountFields) stranded(inputs value.Object, live value.Value, holders *managed.Holders) value.Object {
	if !a.in(inputs.Value()).IsZero() || a.in(live).IsZero() || !holders.Tracked() {
		return inputs
	}
	for _, keys := range a {
		if len(holders.At(live, value.Keys(keys...)).Managers) > 0 {
			return inputs
		}
	}
	return inputs.With(value.Keys(a[0]...), a.in(live))
}

// claimPatchedAccount is claim for a patch, which takes nothing from anyone.
func claimPatchedAccount(s *subject, ledger *managed.Ledger, previous, next value.Value) {
	account, ours := accountFieldsOf(s.quirks), managed.Applier(s.manager, s.addr.apiVersion)
	holds := slices.ContainsFunc(account, func(keys []string) bool { return slices.Contains(ledger.Owners(managed.Named(keys...)), ours) })
	if holds {
		account.claim(ledger, ours, previous, next, func(string) bool { return false })
	}
}
