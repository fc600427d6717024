package cloud

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
)

// unalias returns the stored name of a resource that is named by its unique id, or under the
// project "-", as in projects/-/serviceAccounts/1234.
func (t *tx) unalias(api *route.API, name string) string {
	name = t.byNumericID(api, name)
	s := strings.SplitN(name, "/", 5)
	if len(s) < 4 || s[0] != "projects" {
		return name
	}
	if s[1] != "-" && !isNumber(s[3]) {
		return name
	}
	if r := api.Rules.Kinds[s[2]]; r == nil || !r.AnyProject {
		return name
	}
	for key := range t.store.Members(keyOf(api.Name, s[2]), "", "") {
		o := read[object](t, key)
		if (s[1] == "-" || s[1] == o.Project) && (s[3] == o.UID || s[3] == lastSegment(o.Name)) {
			return strings.Join(append([]string{o.Name}, s[4:]...), "/")
		}
	}
	return name
}

// byNumericID returns the stored name of a resource that is named by the number in its id
// field, as Compute allows: global/instanceTemplates/1234.
func (t *tx) byNumericID(api *route.API, name string) string {
	id := lastSegment(name)
	if !isNumber(id) {
		return name
	}
	kind := api.KindOf(name)
	if kind == nil {
		return name
	}
	if f := api.Codec.Fields(kind.Object).Find("id"); f == nil || f.Type.Format != "uint64" {
		return name
	}
	for key := range t.store.Members(keyOf(api.Name, kind.Word), keyOf(api.Name, parentOf(name))+"/", "") {
		if o := read[object](t, key); o.UID == id {
			return o.Name
		}
	}
	return name
}

func qualified(name, qualifier string) string {
	if qualifier == "" {
		return name
	}
	return name + "@" + route.Segment(qualifier)
}
