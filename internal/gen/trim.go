package gen

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
)

// trim returns as much of the API as the named resources need.
func trim(api *schema.API, names []string, library *quirks.Library) (*schema.API, error) {
	out := *api
	out.Resources, out.Objects, out.Methods = map[string]*schema.Resource{}, map[string]*schema.Object{}, map[string]*schema.Method{}
	out.Skipped = nil
	var roots schema.Fields
	need := func(object string) { roots = append(roots, schema.Field{Type: schema.Type{Ref: object}}) }
	for _, name := range names {
		resource := api.Resources[name]
		out.Resources[name] = resource
		roots = append(roots, resource.Args...)
		need(resource.Object)
		var named []string // by the quirks, which may borrow those of another collection
		if resource.REST != nil {
			rules, err := library.For(api.Name, api.Version, name)
			if err != nil {
				return nil, err
			}
			for _, key := range rules.Methods() { // a borrowed one takes the fingerprint of its own collection's read
				named = append(named, key, strings.TrimSuffix(key, path.Ext(key))+".get")
			}
		}
		for key, method := range api.Methods {
			if serves(key, method, resource) || slices.Contains(named, key) {
				out.Methods[key] = method
				need(method.Request)
				need(method.Response)
			}
		}
	}
	reached := map[string]bool{}
	api.Reach(roots, 0, reached)
	for key := range reached {
		out.Objects[key] = api.Objects[key]
	}
	return &out, nil
}

// serves reports whether a provider may call the method for the resource: it is
// of the same collection, follows an operation, or reads a child of the resource.
func serves(key string, method *schema.Method, resource *schema.Resource) bool {
	rest, dot := resource.REST, strings.LastIndex(key, ".")
	switch {
	case rest == nil || dot < 0:
		return false
	case key == rest.Get || key == rest.Write:
		return true
	case resource.Lifecycle.IsIAM() || resource.Lifecycle == schema.ReadOnly:
		return false
	}
	collection, name := key[:dot], key[dot+1:]
	if collection == rest.Collection || strings.HasSuffix(strings.ToLower(collection), "operations") && (name == "get" || name == "wait" || name == "list") {
		return true
	}
	if method.Verb != "GET" {
		return false
	}
	below, isChild := strings.CutPrefix(shape(cmp.Or(method.FlatPath, method.Path)), shape(rest.SelfPath)+"/")
	return isChild && strings.Count(below, "/") <= 1
}

// shape blanks the placeholders of a path.
func shape(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// overlay returns top, with whatever of bottom it lacks.
func overlay(top, bottom *schema.API) *schema.API {
	out := *top
	out.Resources, out.Objects, out.Methods = merged(top.Resources, bottom.Resources), merged(top.Objects, bottom.Objects), merged(top.Methods, bottom.Methods)
	return &out
}

func merged[T any](top, bottom map[string]*T) map[string]*T {
	out := map[string]*T{}
	maps.Copy(out, bottom)
	maps.Copy(out, top)
	return out
}

// keepTokens returns the source with each added type under the name that it has
// already. A newer document may give that name to another collection, and a stack
// must never find that its token has come to mean something else.
func keepTokens(source, added *schema.API) *schema.API {
	wanted := map[string]string{} // by role
	for name, resource := range added.Resources {
		if resource.REST != nil {
			wanted[role(resource)] = name
		}
	}
	if len(wanted) == 0 {
		return source
	}
	out := *source
	out.Resources = map[string]*schema.Resource{}
	for name, resource := range source.Resources {
		if kept, ok := wanted[role(resource)]; ok {
			name = kept
		} else if added.Resources[name] != nil {
			for name += "2"; added.Resources[name] != nil || source.Resources[name] != nil; {
				name += "2"
			}
		}
		renamed := *resource
		renamed.Name = name
		out.Resources[name] = &renamed
	}
	return &out
}

// role tells a type from the others of its API, whatever it is called.
func role(r *schema.Resource) string {
	switch {
	case r.Lifecycle.IsIAM():
		return r.REST.Get + " " + string(r.Lifecycle)
	case r.Lifecycle == schema.ReadOnly && !strings.HasSuffix(r.REST.Get, ".get"):
		return r.REST.Get
	}
	return r.REST.Collection
}
