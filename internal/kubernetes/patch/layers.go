package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/peers"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/value"
)

// layers works out what lies beneath a patch's fields, and whom they go back to. It does no I/O.
type layers struct {
	manager, apiVersion string
	earlier             record.History
	peers               peers.Group
}

func (p Patch) layers() layers {
	return layers{manager: p.res.Manager, apiVersion: p.res.Addr.APIVersion, earlier: p.res.Earlier, peers: p.res.Peers()}
}

// after returns the history as it will be once an apply has turned live into result. marked is live with its secrets marked.
func (l layers) after(live, marked, result value.Value) (record.History, error) {
	was, err := managed.Read(live)
	if err != nil {
		return nil, err
	}
	will, err := managed.Read(result)
	if err != nil {
		return nil, err
	}
	history := record.History{}
	maps.Copy(history, l.earlier) // a field that a later patch overrides may yet come back to us
	for _, claim := range will.Claims() {
		if claim.Manager != l.manager || !claim.Leaf {
			continue
		}
		_, old := managed.Locate(claim.Field, marked)
		_, next := managed.Locate(claim.Field, result)
		field, owners := claim.Field.String(), was.Owners(claim.Field)
		others := l.others(owners)
		wasOurs, changes := len(others) < len(owners), !value.Equal(old, next)
		becomesOursAlone := len(l.others(will.Owners(claim.Field))) == 0 && old.Kind() != value.KindObject
		switch {
		case old.IsNull():
			delete(history, field)
		case wasOurs && (len(others) == 0 || !changes): // nothing is taken from anyone
		case changes, becomesOursAlone:
			history[field] = append([]record.Layer{{Value: old, Owners: others}}, l.beneath(others, field)...)
		default: // shared; of several patches, the last to leave gives it back
			history[field] = l.beneath(others, field)
		}
	}
	return history, nil
}

func (l layers) others(owners []managed.Owner) []managed.Owner {
	return slices.DeleteFunc(slices.Clone(owners), func(o managed.Owner) bool { return o.Manager == l.manager })
}

// beneath returns what the patches among owners would give a field back to.
func (l layers) beneath(owners []managed.Owner, field string) []record.Layer {
	for _, owner := range owners {
		if other, _ := l.peers.Find(owner.Manager); len(other.Earlier[field]) > 0 {
			return other.Earlier[field]
		}
	}
	return nil
}

// debt is a field that a patch holds and must return.
type debt struct {
	claim managed.Claim
	to    record.Layer
}

// debts lists the fields to give back: those that are not kept, had a value before,
// and are still the patch's alone. One that someone has changed since is theirs.
func (l layers) debts(ledger *managed.Ledger, kept value.Value) []debt {
	var debts []debt
	for _, claim := range ledger.Claims() {
		if claim.Manager != l.manager || managed.In(claim.Field, kept) || len(l.others(ledger.Owners(claim.Field))) > 0 {
			continue
		}
		if to, ok := surviving(l.earlier[claim.Field.String()], claim.Field, ledger); ok {
			debts = append(debts, debt{claim, to})
		}
	}
	return debts
}

// owesAny reports whether a field of live is to be given back.
func (l layers) owesAny(live, kept value.Value) bool {
	ledger, err := managed.Read(live)
	return err == nil && len(l.debts(ledger, kept)) > 0
}

// Say that patch A sets a field, patch B overrides it, and A is deleted. B's history still says to give
// the field back to A. So A leaves a note in managedFields: a claim by withdrawnManager on an annotation
// that does not exist, named "A from FIELD". The note is cleared once no patch holds the field.
const (
	withdrawnManager = "purlin-withdrawn"
	withdrawnJoint   = " from "
)

func withdrawal(manager string, field managed.Field) managed.Field {
	return managed.Named("metadata", "annotations", manager+withdrawnJoint+field.String())
}

// surviving returns the newest layer whose owners have not all withdrawn.
func surviving(layers []record.Layer, field managed.Field, ledger *managed.Ledger) (record.Layer, bool) {
	for _, l := range layers {
		present := slices.DeleteFunc(slices.Clone(l.Owners), func(o managed.Owner) bool {
			return len(ledger.Owners(withdrawal(o.Manager, field))) > 0
		})
		if len(present) > 0 || len(l.Owners) == 0 {
			return record.Layer{Value: l.Value, Owners: present}, true
		}
	}
	return record.Layer{}, false
}

// noteWithdrawals leaves a note for the fields that were in previous, are not in kept
// and are overridden. It clears the notes that are no longer true or needed.
func (l layers) noteWithdrawals(ledger *managed.Ledger, previous, kept value.Value) {
	claims, patched := ledger.Claims(), map[string]managed.Field{}
	for _, claim := range claims {
		if !l.peers.IsPatch(claim.Manager) || !claim.Leaf {
			continue
		}
		patched[claim.Field.String()] = claim.Field
		if claim.Manager != l.manager && managed.In(claim.Field, previous) && !managed.In(claim.Field, kept) {
			ledger.Grant(managed.Applier(withdrawnManager, l.apiVersion), withdrawal(l.manager, claim.Field))
		}
	}
	for _, claim := range claims {
		last := claim.Field[len(claim.Field)-1].FieldName
		if claim.Manager != withdrawnManager || last == nil {
			continue
		}
		manager, name, _ := strings.Cut(*last, withdrawnJoint)
		field, held := patched[name]
		setAgain := held && manager == l.manager && managed.In(field, kept)
		if !held || setAgain {
			ledger.Revoke(claim)
		}
	}
}
