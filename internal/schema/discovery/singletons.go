package discovery

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// makeSingleton lets a program manage a lookup that has an update at the same URL. That holds for
// the one child of a parent, such as …/settings. One with an id of its own must be listed.
func (r *reader) makeSingleton(resource *schema.Resource, listed bool) {
	rest := resource.REST
	if strings.HasSuffix(rest.SelfPath, "}") && !listed || strings.ContainsAny(rest.SelfPath, "+:") {
		return
	}
	update := r.updateAt(rest)
	if update == "" {
		return
	}
	variables := variablesOf(rest.SelfPath)
	var fields schema.Fields
	for _, f := range r.api.Fields(resource.Object) {
		if !f.Flags.Has(schema.OutputOnly|schema.Lock) && f.Name != "name" && !slices.Contains(variables, f.Name) {
			f.Flags &^= schema.Required // it has a value already
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 {
		return
	}
	resource.Lifecycle, resource.Args = schema.Singleton, withFields(parentArgs(variables), fields...)
	rest.Create, rest.CreatePath, rest.IDStyle = update, rest.SelfPath, schema.IDOfParent
	if r.api.Methods[update].Verb == http.MethodPatch {
		rest.Patch = update
	} else {
		rest.Put = update
	}
}

// updateAt returns the method that writes what a getter reads, or "". A PATCH comes before a PUT.
func (r *reader) updateAt(rest *schema.REST) string {
	get := r.api.Methods[rest.Get]
	for _, verb := range []string{http.MethodPatch, http.MethodPut} {
		for _, key := range r.methodsIn(rest.Collection) {
			if m := r.api.Methods[key]; m.Verb == verb && m.Flat() == get.Flat() && m.Request == get.Response {
				return key
			}
		}
	}
	return ""
}

// parentArgs returns an argument for each variable of a path. Those without a default are required.
func parentArgs(variables []string) (args schema.Fields) {
	for _, name := range variables {
		arg := ownField(name, schema.String, schema.Parameter)
		if !hasDefault(name) {
			arg.Flags |= schema.Required
		}
		args = withFields(args, arg)
	}
	return args
}
