package discovery

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// addCollectionsWithoutGet makes a type of each collection whose members can be created, and read from a list.
func (r *reader) addCollectionsWithoutGet() {
	var drafts []*draft
	for _, collection := range slices.Sorted(maps.Keys(r.api.Skipped)) {
		d := &draft{api: r.api, correction: r.collections[collection]}
		get := r.virtualGet(d.findMethods(collection))
		if get == nil {
			continue
		}
		r.api.Methods[collection+".get"] = get
		d.Resource = &schema.Resource{REST: d.findMethods(collection), Lifecycle: schema.Listed}
		if d.complete() != nil || !d.showsID() {
			delete(r.api.Methods, collection+".get")
			continue
		}
		delete(r.api.Skipped, collection)
		drafts = append(drafts, d)
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return slices.Compare(a.rank(), b.rank()) })
	for _, d := range drafts {
		name := d.plainName()
		d.Name = r.freeName("", d.correction.Name, name, d.prefix([]string{"projects", "locations"})+name, d.prefix(nil)+name)
		r.add(d.Resource)
	}
}

// showsID reports whether an item of the list says which member it is.
func (d *draft) showsID() bool { return d.REST.IDField != "" }

// virtualGet returns the get that a collection would have, going by its delete and its list, or nil.
func (r *reader) virtualGet(rest *schema.REST) *schema.Method {
	create, list, remove := r.api.Methods[rest.Create], r.api.Methods[rest.List], r.api.Methods[rest.Delete]
	if rest.Get != "" || list == nil || remove == nil || list.Verb != http.MethodGet {
		return nil
	}
	member, inCollection := strings.CutPrefix(remove.Flat(), list.Flat()+"/")
	needsQuery := slices.ContainsFunc(list.Query, func(f schema.Field) bool { return f.Flags.Has(schema.Required) })
	if !inCollection || strings.Contains(member, "/") || needsQuery || len(slotsOf(list)) == 0 {
		return nil
	}
	for _, f := range r.api.Fields(list.Response) {
		if f.Type.Kind == schema.List && f.Type.Elem.Ref != "" && r.carries(create.Request, f.Type.Elem.Ref) {
			return &schema.Method{
				Verb: http.MethodGet, Path: remove.Path, FlatPath: remove.FlatPath, PathParams: remove.PathParams,
				Response: f.Type.Elem.Ref, APIVersion: remove.APIVersion, Virtual: true,
			}
		}
	}
	return nil
}

// carries reports whether a request is an object, or wraps it.
func (r *reader) carries(request, object string) bool {
	return request == object || slices.ContainsFunc(r.api.Fields(request), func(f schema.Field) bool { return f.Type.Ref == object })
}
