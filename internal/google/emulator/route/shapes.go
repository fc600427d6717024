package route

import "github.com/purlin-iac/purlin/internal/schema"

// addResource makes a kind of a type that clients create, or that is always there. The parts of a parent are no kind.
func (a *API) addResource(resource *schema.Resource) {
	rest := resource.REST
	if rest == nil || rest.Part != nil || a.routes[rest.Create] == nil {
		return
	}
	if resource.Lifecycle == schema.Listed { // its names have a shape, although no request can use it
		a.addRoute(rest.Get, a.Methods[rest.Get])
	}
	get := a.routes[rest.Get]
	if get == nil {
		return
	}
	if resource.Lifecycle != schema.Singleton || get.Short == "get" {
		kind := a.addKind(get)
		kind.Resource, kind.Emulated = resource, true
		return
	}
	// A getter such as getSettings shares its collection with the parent.
	kind := a.newKind(get)
	kind.Resource, kind.Emulated = resource, true
	a.Kinds[get.Key], get.Kind, a.routes[rest.Create].Kind = kind, kind, kind
}

// AlwaysExists reports whether each parent has a member of the kind, which no call creates.
func (k *Kind) AlwaysExists() bool {
	return k.Resource != nil && k.Resource.Lifecycle == schema.Singleton
}
