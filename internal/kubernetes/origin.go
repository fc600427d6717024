package kubernetes

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// clientFields says, for each path that a client set something in, whether it set
// the whole of it.
type clientFields map[string]bool

func isControlPlane(manager string) bool {
	return slices.Contains([]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet"}, manager)
}

// setByClients leaves out what the server and its controllers assigned, which could
// not be sent again. It returns nil where managedFields cannot tell.
func setByClients(live value.Value) clientFields {
	ledger, err := managed.Read(live)
	if err != nil {
		return nil
	}
	claims := ledger.Claims()
	claims = slices.DeleteFunc(claims, func(c managed.Claim) bool { return isControlPlane(c.Manager) || c.Subresource == "status" })
	// The fields of another version may have other names.
	if len(claims) == 0 || slices.ContainsFunc(claims, func(c managed.Claim) bool { return c.APIVersion != live.Get("apiVersion").Text() }) {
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
func (set clientFields) keep(at value.Path, s shape, v value.Value) value.Value {
	if set == nil || set[at.String()] {
		return v
	}
	switch v.Kind() {
	case value.KindObject:
		fields := value.Object{}
		for key, field := range v.Fields() {
			path, child := at.Append(value.Key(key)), s.child(value.Key(key))
			if _, touched := set[path.String()]; touched {
				fields[key] = set.keep(path, child, field)
			} else if s.Kind == schema.Struct && child.flags.Has(schema.Required) {
				fields[key] = field
			}
		}
		return fields.Value().SecretIf(v.IsSecret())
	case value.KindList:
		var items []value.Value
		for i, item := range v.Items() {
			path := at.Append(value.Index(i))
			if _, touched := set[path.String()]; !touched {
				continue
			}
			kept := set.keep(path, s.child(value.Index(i)), item)
			for _, key := range s.ListKeys {
				kept = kept.With(value.Keys(key), item.Get(key))
			}
			items = append(items, kept)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	}
	return v
}
