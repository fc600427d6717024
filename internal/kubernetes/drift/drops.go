package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/value"
)

// Drops are the fields that one body sets and the next does not. An apply removes such a field only
// if nobody else owns it, and even then the server may put it back.
type Drops struct {
	Shape          shape.Shape
	Quirks         *quirks.Kind
	Manager        string
	Previous, Next value.Value
	Drifted        value.Object // see Record.ChangedBy
}

// Leftover is a dropped field that an object still has, with the same value.
type Leftover struct{ InputPath, LivePath value.Path }

// LeftIn returns the dropped fields that an object still has.
func (d Drops) LeftIn(object value.Value) []Leftover {
	return leftovers(place{shape: d.Shape}, d.Previous, d.Next, object)
}

// Any reports whether a field is dropped.
func (d Drops) Any() bool { return len(d.LeftIn(d.Previous)) > 0 }

func leftovers(at place, previous, next, live value.Value) (found []Leftover) {
	switch {
	case live.IsNull() || next.IsUnknown() || at.shape.Same(previous, next):
	case len(previous.Fields()) > 0:
		for _, key := range previous.Fields().Keys() {
			step := value.Key(key)
			found = append(found, leftovers(at.child(previous, step, step), previous.Get(key), next.Get(key), live.Get(key))...)
		}
	case len(previous.Items()) > 0:
		for i, item := range previous.Items() {
			inNext, inLive := shape.Counterpart(at.shape, previous, i, next), shape.Counterpart(at.shape, previous, i, live)
			inside := at.child(previous, value.Index(i), inLive)
			found = append(found, leftovers(inside, item, next.At(value.Path{inNext}), live.At(value.Path{inLive}))...)
		}
	case next.IsNull() && at.shape.Same(previous, live):
		found = append(found, Leftover{slices.Clone(at.inputPath), slices.Clone(at.livePath)})
	}
	return found
}

func (d Drops) includes(field managed.Field) bool {
	return managed.In(field, d.Previous) && !managed.In(field, d.Next)
}

// takes reports whether a dropped field goes although another manager claims it. A claim of kubectl's only
// records that someone once ran a command, so it does not keep the field. But if kubectl changed the value,
// dropping the field from the program is how users leave it to kubectl, so then it stays.
func (d Drops) takes(claim managed.Claim) bool {
	if !strings.HasPrefix(claim.Manager, "kubectl") || claim.Subresource != "" || !d.includes(claim.Field) {
		return false
	}
	if !claim.Leaf && claim.Field[len(claim.Field)-1].Key == nil { // a map may have other keys
		return false
	}
	path, _ := managed.Locate(claim.Field, d.Previous)
	if d.Quirks.Encoded != "" && path.Top() == d.Quirks.Encoded {
		if plain := value.Keys(d.Quirks.PlainText).Append(path[1:]...); !d.Drifted[plain.String()].IsNull() {
			return false
		}
	}
	return d.Drifted[path.String()].IsNull()
}

// Claim makes ours what the next apply must remove.
func (d Drops) Claim(ledger *managed.Ledger, ours managed.Owner) {
	for _, claim := range ledger.Claims() {
		if d.takes(claim) {
			ledger.Revoke(claim)
			ledger.Grant(ours, claim.Field)
		}
	}
}

// Staying words the dropped fields that other managers keep in live. ends tells the claims that the update ends anyway.
func (d Drops) Staying(live value.Value, ends func(managed.Claim) bool, name func(manager string) string) (warnings []string) {
	const format = "%s leaves the program but stays in the cluster, since %s sets it"
	ledger, err := managed.Read(live)
	if err != nil {
		return nil // the update reports it
	}
	for _, claim := range ledger.Claims() {
		if claim.Manager == d.Manager || !claim.Leaf || !d.includes(claim.Field) {
			continue
		}
		if d.takes(claim) || ends(claim) {
			continue
		}
		if path, _ := managed.Locate(claim.Field, d.Previous); !d.Previous.At(path[:len(path)-1]).IsSecret() {
			warnings = append(warnings, fmt.Sprintf(format, path, name(claim.Manager)))
		}
	}
	return warnings
}
