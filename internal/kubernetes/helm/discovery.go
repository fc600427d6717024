package helm

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/value"
)

// comingKinds are those that a chart's crds/ define. Helm installs them before it renders, so templates
// find them in .Capabilities. Purlin renders first, and adds them to the cluster's answers instead.
type comingKinds []comingKind

type comingKind struct {
	group, version, kind, plural string
	namespaced                   bool
}

func kindsDefinedBy(definitions []manifest.Object) comingKinds {
	var kinds comingKinds
	for _, definition := range definitions {
		spec := definition.Fields["spec"]
		for _, version := range spec.Get("versions").Items() {
			if version.Get("served").Bool() {
				kinds = append(kinds, comingKind{
					group: spec.Get("group").Text(), version: version.Get("name").Text(),
					kind: spec.Get("names", "kind").Text(), plural: spec.Get("names", "plural").Text(),
					namespaced: spec.Get("scope").Text() == "Namespaced",
				})
			}
		}
	}
	return kinds
}

func (k comingKind) groupVersion() string { return k.group + "/" + k.version }

// addTo completes the reply to a request for discovery, which is null if the cluster had none. Other replies stay as they are.
func (kinds comingKinds) addTo(path string, reply value.Value) value.Value {
	for _, k := range kinds {
		switch strings.TrimSuffix(path, "/") {
		case "/apis":
			reply = k.addToGroups(reply)
		case "/apis/" + k.groupVersion():
			reply = k.addToResources(reply)
		}
	}
	return reply
}

func (k comingKind) addToGroups(reply value.Value) value.Value {
	version := value.Object{"groupVersion": value.String(k.groupVersion()), "version": value.String(k.version)}.Value()
	reply, at := withNamed(reply, "groups", "name", value.Object{"name": value.String(k.group), "preferredVersion": version}.Value())
	group, _ := withNamed(reply.At(at), "versions", "version", version)
	return reply.With(at, group)
}

func (k comingKind) addToResources(reply value.Value) value.Value {
	if reply.IsNull() {
		reply = value.Object{
			"apiVersion": value.String("v1"), "kind": value.String("APIResourceList"), "groupVersion": value.String(k.groupVersion()),
		}.Value()
	}
	resource := value.Object{"name": value.String(k.plural), "kind": value.String(k.kind), "namespaced": value.Bool(k.namespaced)}
	reply, _ = withNamed(reply, "resources", "name", resource.Value())
	return reply
}

// withNamed appends an item to a list in object, unless one has the same key. It returns the path of that item too.
func withNamed(object value.Value, list, key string, item value.Value) (value.Value, value.Path) {
	items := object.Get(list).Items()
	at := slices.IndexFunc(items, func(other value.Value) bool { return other.Get(key).Text() == item.Get(key).Text() })
	if at < 0 {
		at = len(items)
		object = object.With(value.Keys(list), value.List(append(slices.Clone(items), item)...))
	}
	return object, value.Keys(list).Append(value.Index(at))
}
