package googletypes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// methodsOf returns the methods that the provider may call for the named resources.
func methodsOf(api *schema.API, names []string, project registry.Project) (map[string]*schema.Method, error) {
	library := Rules(project)
	methods := map[string]*schema.Method{}
	for _, name := range names {
		rules, err := library.For(api.Name, api.Version, name)
		if err != nil {
			return nil, err
		}
		// A rule may name a method of another collection, which takes the fingerprint of that collection's read.
		var named []string
		for _, key := range rules.Methods() {
			named = append(named, key, strings.TrimSuffix(key, path.Ext(key))+".get")
		}
		for key, method := range api.Methods {
			if serves(key, method, api.Resources[name]) || slices.Contains(named, key) {
				methods[key] = method
			}
		}
	}
	return methods, nil
}

// serves reports whether a provider may call the method for the resource: it is
// of the same collection, follows an operation, or reads a child of the resource.
func serves(key string, method *schema.Method, resource *schema.Resource) bool {
	rest, dot := resource.REST, strings.LastIndex(key, ".")
	switch {
	case rest == nil || dot < 0:
		return false
	case slices.Contains(rest.Methods(), key):
		return true
	case method.Virtual, resource.Lifecycle.IsIAM(), resource.Lifecycle == schema.ReadOnly:
		return false
	}
	collection, name := key[:dot], key[dot+1:]
	followsOperation := strings.HasSuffix(strings.ToLower(collection), "operations") && slices.Contains([]string{"get", "wait", "list"}, name)
	if collection == rest.Collection || followsOperation {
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
