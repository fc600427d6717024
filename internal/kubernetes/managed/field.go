package managed

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/purlin-iac/purlin/internal/value"
)

// Member returns the field with a name inside parent.
func Member(parent Field, name string) Field { return slices.Concat(parent, Named(name)) }

// Element returns the element of a list that has the given key fields.
func Element(list Field, key value.Object) Field {
	element, _ := fieldpath.DeserializePathElement("k:" + string(key.Value().JSON())) // any JSON object is a valid key
	return slices.Concat(list, Field{element})
}

// Seize makes owner the only one to own a field and all that is in it, so that its next apply can remove the field.
func (l *Ledger) Seize(owner Owner, field Field) {
	for _, claim := range l.Claims() {
		if len(claim.Field) >= len(field) && claim.Field[:len(field)].Equals(field) {
			l.Revoke(claim)
			l.Grant(owner, claim.Field)
		}
	}
	l.Grant(owner, field)
}
