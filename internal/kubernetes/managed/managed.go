// Package managed reads and edits an object's managedFields, the server's record
// of who owns which field. It does no I/O.
package managed

import (
	"bytes"
	"fmt"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/purlin-iac/purlin/internal/value"
)

// Field names a field as the server does: list elements by key, not by position.
// Its String is what a conflict reports.
type Field = fieldpath.Path

// Named returns the field that a run of object keys leads to.
func Named(keys ...string) Field {
	field := make(Field, len(keys))
	for i := range keys {
		field[i].FieldName = &keys[i]
	}
	return field
}

// Owner is one manager in one role. The server tells the roles apart.
type Owner struct{ Manager, Operation, APIVersion, Subresource string }

// Applier returns the owner that a server-side apply writes as.
func Applier(manager, apiVersion string) Owner {
	return Owner{Manager: manager, Operation: "Apply", APIVersion: apiVersion}
}

// OwnerOf reads what Owner.Object writes.
func OwnerOf(v value.Value) Owner {
	return Owner{v.Get("manager").Text(), v.Get("operation").Text(), v.Get("apiVersion").Text(), v.Get("subresource").Text()}
}

// Object returns o in the form of a managedFields entry.
func (o Owner) Object() value.Object {
	object := value.Object{
		"manager": value.String(o.Manager), "operation": value.String(o.Operation), "apiVersion": value.String(o.APIVersion),
	}
	if o.Subresource != "" {
		object["subresource"] = value.String(o.Subresource)
	}
	return object
}

func (o Owner) same(other Owner) bool {
	if o.Operation == "Apply" { // an applier is the same in every version
		other.APIVersion = o.APIVersion
	}
	return o == other
}

type entry struct {
	Owner
	time   value.Value
	fields *fieldpath.Set
}

// Ledger is the ownership of one object's fields.
type Ledger struct {
	entries []entry
	edited  bool
}

// Read returns the ledger of an object as the server sent it.
func Read(object value.Value) (*Ledger, error) {
	var l Ledger
	for _, item := range object.Get("metadata", "managedFields").Items() {
		e := entry{OwnerOf(item), item.Get("time"), fieldpath.NewSet()}
		if err := e.fields.FromJSON(bytes.NewReader(item.Get("fieldsV1").JSON())); err != nil {
			return nil, fmt.Errorf("reading the fields that %q manages: %w", e.Manager, err)
		}
		l.entries = append(l.entries, e)
	}
	return &l, nil
}

// Owners returns those who own a field.
func (l *Ledger) Owners(field Field) []Owner {
	var owners []Owner
	for _, e := range l.entries {
		if e.fields.Has(field) {
			owners = append(owners, e.Owner)
		}
	}
	return owners
}

// Claim is one owner's hold on one field.
type Claim struct {
	Owner
	Field Field
	Leaf  bool // the owner holds nothing further inside the field
}

// Claims returns every claim, as they stand at the call.
func (l *Ledger) Claims() []Claim {
	var claims []Claim
	for _, e := range l.entries {
		leaves := e.fields.Leaves()
		e.fields.Iterate(func(field Field) { claims = append(claims, Claim{e.Owner, field.Copy(), leaves.Has(field)}) })
	}
	return claims
}

// Grant makes owner one of a field's owners.
func (l *Ledger) Grant(owner Owner, field Field) {
	i := slices.IndexFunc(l.entries, func(e entry) bool { return e.same(owner) })
	if i < 0 {
		i, l.entries = len(l.entries), append(l.entries, entry{Owner: owner, fields: fieldpath.NewSet()})
	}
	l.edited = l.edited || !l.entries[i].fields.Has(field)
	l.entries[i].fields.Insert(field)
}

// Revoke ends a claim, and leaves the field's value alone.
func (l *Ledger) Revoke(claim Claim) {
	for i, e := range l.entries {
		if e.Owner == claim.Owner && e.fields.Has(claim.Field) {
			l.entries[i].fields, l.edited = e.fields.Difference(fieldpath.NewSet(claim.Field)), true
		}
	}
}

// Edited reports whether Grant or Revoke changed anything.
func (l *Ledger) Edited() bool { return l.edited }

// Value returns the ledger as a value for metadata.managedFields.
func (l *Ledger) Value() (value.Value, error) {
	var items []value.Value
	for _, e := range l.entries {
		if e.fields.Empty() {
			continue
		}
		data, err := e.fields.ToJSON()
		if err != nil {
			return value.Value{}, err
		}
		item := e.Object()
		item["time"], item["fieldsType"] = e.time, value.String("FieldsV1")
		if item["fieldsV1"], err = value.ParseJSON(data); err != nil {
			return value.Value{}, err
		}
		items = append(items, item.Value())
	}
	if items == nil { // the server takes an empty list to mean no change
		items = append(items, value.Object{}.Value())
	}
	return value.List(items...), nil
}

// Restate records the claims that were made in other versions of the kind as made in apiVersion.
// It is right only where the fields have the same names in both.
func (l *Ledger) Restate(apiVersion string) {
	for _, claim := range l.Claims() {
		if claim.APIVersion == apiVersion {
			continue
		}
		if claim.Operation != "Apply" {
			l.Revoke(claim)
			claim.APIVersion = apiVersion
			l.Grant(claim.Owner, claim.Field)
		}
	}
	for i, e := range l.entries {
		if e.Operation == "Apply" && e.APIVersion != apiVersion { // an applier has one entry for all versions
			l.entries[i].APIVersion, l.edited = apiVersion, true
		}
	}
}
