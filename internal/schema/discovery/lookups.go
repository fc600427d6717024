package discovery

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// readLookups makes a read-only type of each getter that no other type uses. They
// are named last, so that they take no name from a type that can be created.
func (r *reader) readLookups() {
	used := map[string]bool{}
	for _, resource := range r.api.Resources {
		used[resource.REST.Get] = true
	}
	var drafts []*draft
	for _, key := range slices.Sorted(maps.Keys(r.api.Methods)) {
		if collection, ok := strings.CutSuffix(key, "."+lastPart(key)); ok && !used[key] && r.isGetter(collection, key) {
			m := r.api.Methods[key]
			path, _ := namedPath(m)
			drafts = append(drafts, &draft{object: r.api.Objects[m.Response], Resource: &schema.Resource{
				Object: m.Response, Doc: r.api.Objects[m.Response].Doc, Lifecycle: schema.ReadOnly,
				REST: &schema.REST{Collection: collection, Get: key, SelfPath: path},
			}})
		}
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int {
		return slices.Compare(append([]int{min(len(a.aspect()), 1)}, a.rank()...), append([]int{min(len(b.aspect()), 1)}, b.rank()...))
	})
	for _, d := range drafts {
		name := d.plainName() + d.aspect()
		d.Name = r.freeName("", name, d.prefix([]string{"projects", "locations"})+name, d.prefix(nil)+name)
		r.add(d.Resource)
	}
}

// aspect returns what follows "get" in the getter's name, as in getFromFamily.
func (d *draft) aspect() string { return upperCamel(strings.TrimPrefix(lastPart(d.REST.Get), "get")) }

// isGetter reports whether a method reads one thing, given only its name.
func (r *reader) isGetter(collection, key string) bool {
	m := r.api.Methods[key]
	aspect, ok := strings.CutPrefix(lastPart(key), "get")
	return ok && aspect == upperCamel(aspect) && aspect != "IamPolicy" && m.Verb == http.MethodGet &&
		m.Response != "" && len(r.api.Objects[m.Response].Fields) > 0 && m.Operation == "" && len(slotsOf(m)) > 0 &&
		r.collections[collection].Skip == "" && !strings.HasSuffix(strings.ToLower(collection), "operations") &&
		!slices.ContainsFunc(m.Query, func(f schema.Field) bool { return f.Flags.Has(schema.Required) })
}
