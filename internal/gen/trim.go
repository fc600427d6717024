package gen

import (
	"maps"

	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// trim returns as much of the API as the named resources need.
func trim(api *schema.API, names []string, types registry.Types, project registry.Project) (*schema.API, error) {
	out := *api
	out.Resources, out.Objects, out.Methods = map[string]*schema.Resource{}, map[string]*schema.Object{}, map[string]*schema.Method{}
	out.Skipped = nil
	if types.Methods != nil {
		methods, err := types.Methods(api, names, project)
		if err != nil {
			return nil, err
		}
		out.Methods = methods
	}
	var roots schema.Fields
	need := func(object string) { roots = append(roots, schema.Field{Type: schema.Type{Ref: object}}) }
	for _, name := range names {
		resource := api.Resources[name]
		out.Resources[name] = resource
		roots = append(roots, resource.Args...)
		need(resource.Object)
	}
	for _, method := range out.Methods {
		need(method.Request)
		need(method.Response)
	}
	reached := map[string]bool{}
	api.Reach(roots, 0, reached)
	for key := range reached {
		out.Objects[key] = api.Objects[key]
	}
	return &out, nil
}

// overlay returns top, with whatever of bottom it lacks.
func overlay(top, bottom *schema.API) *schema.API {
	out := *top
	out.Resources = merged(top.Resources, bottom.Resources)
	out.Objects = merged(top.Objects, bottom.Objects)
	out.Methods = merged(top.Methods, bottom.Methods)
	return &out
}

func merged[T any](top, bottom map[string]*T) map[string]*T {
	out := map[string]*T{}
	maps.Copy(out, bottom)
	maps.Copy(out, top)
	return out
}
