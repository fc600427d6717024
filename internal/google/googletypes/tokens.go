package googletypes

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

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
	case (r.Lifecycle == schema.ReadOnly || r.Lifecycle == schema.Singleton) && !strings.HasSuffix(r.REST.Get, ".get"):
		return r.REST.Get
	}
	return r.REST.Collection
}
