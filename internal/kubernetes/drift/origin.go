package drift

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// SetByClients returns the part of contents that clients set, with what the schema requires. It leaves out what the
// server and its controllers assigned, which could not be sent again. live is the same object as the server sent it.
func SetByClients(s shape.Shape, contents, live value.Value) value.Value {
	return clientFieldsOf(live).keep(nil, s, contents)
}

// TellsClients reports whether an object's managedFields say which fields clients set. If not, SetByClients keeps all.
func TellsClients(live value.Value) bool { return clientFieldsOf(live) != nil }

// ControllerOf returns the controller that made an object, as far as its field managers tell, or "" if a person did.
// It needs the metadata only. Anyone may label an object, so those who set its contents decide, if there are any.
func ControllerOf(live value.Value) string {
	var ofContents, ofMetadata []string
	for _, entry := range live.Get("metadata", "managedFields").Items() {
		owner := managed.OwnerOf(entry)
		if owner.Subresource != "" || slices.Contains(quirks.OfOrigins().TouchUpManagers, owner.Manager) {
			continue
		}
		setsContents := slices.ContainsFunc(entry.Get("fieldsV1").Fields().Keys(), func(key string) bool {
			return key != "f:metadata" && key != "f:status"
		})
		if setsContents {
			ofContents = append(ofContents, owner.Manager)
		} else {
			ofMetadata = append(ofMetadata, owner.Manager)
		}
	}
	makers := ofContents
	if len(makers) == 0 {
		makers = ofMetadata
	}
	if len(makers) == 0 || slices.ContainsFunc(makers, func(manager string) bool { return !quirks.IsController(manager) }) {
		return ""
	}
	return makers[0]
}

// clientFields says, for each path that a client set something in, whether it set
// the whole of it.
type clientFields map[string]bool

// clientFieldsOf returns nil where managedFields cannot tell.
func clientFieldsOf(live value.Value) clientFields {
	ledger, err := managed.Read(live)
	if err != nil {
		return nil
	}
	claims := ledger.Claims()
	isNoClient := quirks.IsController
	if ControllerOf(live) != "" { // whoever imports such an object takes the controller's place
		isNoClient = quirks.IsControlPlane
	}
	claims = slices.DeleteFunc(claims, func(c managed.Claim) bool { return isNoClient(c.Manager) || c.Subresource == "status" })
	// The fields of another version may have other names.
	inAnotherVersion := func(c managed.Claim) bool { return c.APIVersion != live.Get("apiVersion").Text() }
	if len(claims) == 0 || slices.ContainsFunc(claims, inAnotherVersion) {
		return nil
	}
	set := clientFields{"apiVersion": true, "kind": true, "metadata": false, "metadata.name": true, "metadata.namespace": true}
	for _, claim := range claims {
		path, _ := managed.Locate(claim.Field, live)
		for n := 1; n <= len(path); n++ {
			text := path[:n].String()
			set[text] = set[text] || n == len(path) && claim.Leaf
		}
	}
	return set
}

// keep returns the part of v that clients set, with what the schema requires.
func (set clientFields) keep(at value.Path, s shape.Shape, v value.Value) value.Value {
	if set == nil || set[at.String()] {
		return v
	}
	switch v.Kind() {
	case value.KindObject:
		fields := value.Object{}
		for key, field := range v.Fields() {
			path, child := at.Append(value.Key(key)), s.Child(value.Key(key))
			if _, touched := set[path.String()]; touched {
				fields[key] = set.keep(path, child, field)
			} else if s.Kind == schema.Struct && child.Flags.Has(schema.Required) {
				fields[key] = field
			}
		}
		return fields.Value().SecretIf(v.IsSecret())
	case value.KindList:
		var items []value.Value
		for i, item := range v.Items() {
			path := at.Append(value.Index(i))
			if key := shape.KeyOfItem(s, item); len(key) > 0 { // a claim leads to the first of the elements that repeat a key
				path = at.Append(value.Index(managed.Find(v, key)))
			}
			if _, touched := set[path.String()]; !touched {
				continue
			}
			kept := set.keep(path, s.Child(value.Index(i)), item)
			for _, key := range s.ListKeys {
				kept = kept.With(value.Keys(key), item.Get(key))
			}
			items = append(items, kept)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	}
	return v
}
