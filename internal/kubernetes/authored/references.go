package authored

import (
	"cmp"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

// References returns the inputs of an object that name others. The place says which kind
// is meant, since a ConfigMap, a Secret and a Service often share one name.
func References(object provider.Object) []registry.Reference {
	place := record.Read(object.Private)
	f := finder{from: place.Address(object.Inputs)}
	f.add(meta.Path("namespace"), f.from.NamespaceAddress())
	if place.Patch {
		f.add(meta.Path("name"), f.from)
	}
	for _, key := range object.Inputs.Keys() {
		if key != "metadata" {
			f.walk(value.Keys(key), key, object.Inputs[key])
		}
	}
	return f.found
}

type finder struct {
	from  address.Address
	found []registry.Reference
}

func (f *finder) add(path value.Path, target address.Address) {
	if identity := target.Identity(); identity != "" {
		f.found = append(f.found, registry.Reference{Path: path, Identity: identity, Output: value.Keys("$name")})
	}
}

// walk visits v, which is the field with the given key or one of its elements.
func (f *finder) walk(at value.Path, key string, v value.Value) {
	if v.IsSecret() {
		return
	}
	for i, item := range v.Items() {
		f.walk(at.Append(value.Index(i)), key, item)
	}
	for _, inner := range v.Fields().Keys() {
		path, field := at.Append(value.Key(inner)), v.Get(inner)
		if field.Kind() != value.KindString {
			f.walk(path, inner, field)
		} else if kind, groups := f.kindNamed(key, inner, v); kind != "" && !field.IsSecret() {
			f.addNamed(path, field.Text(), kind, groups, v)
		}
	}
}

// kindNamed returns the kind that a field of holder names, if any, and the groups that it may be in.
func (f *finder) kindNamed(outer, inner string, holder value.Value) (kind string, groups []string) {
	group, kind := splitAPIVersion(quirks.OfOrigins().References[outer+"."+inner])
	if inner != "name" || holder.Get("kind").Text() == "" {
		return kind, []string{group}
	}
	stated, _ := splitAPIVersion(holder.Get("apiVersion").Text())
	if stated = cmp.Or(holder.Get("apiGroup").Text(), holder.Get("group").Text(), stated); stated != "" {
		return holder.Get("kind").Text(), []string{stated}
	}
	return holder.Get("kind").Text(), []string{group, f.from.Group()}
}

func (f *finder) addNamed(path value.Path, name, kind string, groups []string, holder value.Value) {
	namespace := f.from.Namespace
	if stated := holder.Get("namespace"); stated.Text() != "" && !stated.IsSecret() {
		namespace = stated.Text()
		elsewhere := address.Address{Cluster: f.from.Cluster, Namespace: namespace}
		f.add(path[:len(path)-1].Append(value.Key("namespace")), elsewhere.NamespaceAddress())
	}
	for _, group := range groups {
		for _, namespaced := range []bool{true, false} { // only one of the two can exist
			f.add(path, address.Address{
				Cluster: f.from.Cluster, Kind: kind, Namespaced: namespaced, Namespace: namespace, Name: name,
				APIVersion: strings.TrimPrefix(group+"/v1", "/"), // an identity has no version
			})
		}
	}
}
