package quirks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// stray is a name in a rule that leads nowhere, so that the rule does nothing.
type stray struct {
	what  string // field a.b
	word  string // the part that is unknown
	known []string
}

func (s stray) String() string {
	if near := diag.Nearest(s.word, s.known); near != "" {
		return fmt.Sprintf("%s (did you mean %s?)", s.what, near)
	}
	return s.what
}

// Strays warns of the types in the project's file that a version of an API lacks, and of
// the fields and methods that one of its types lacks. They are no errors, since another
// version may have them.
func (l *Library) Strays(schemas schema.Source, api *schema.API, resource *schema.Resource) (warnings []string) {
	files, _ := l.filesOf(api.Name) // For has reported the error
	for _, f := range files {
		if f.path == "" {
			continue
		}
		for _, types := range []map[string]Rules{f.Types, f.Versions[api.Version].Types} {
			for _, name := range slices.Sorted(maps.Keys(types)) {
				if _, _, err := schemas.Resource(api.Token(name)); err != nil {
					warnings = append(warnings, f.warning(api.Module(), stray{"type " + name, name, slices.Sorted(maps.Keys(api.Resources))}))
				}
			}
			for _, s := range types[resource.Name].strays(api, resource) {
				warnings = append(warnings, f.warning(api.Module()+":"+resource.Name, s))
			}
		}
	}
	return warnings
}

func (f file) warning(owner string, s stray) string {
	return fmt.Sprintf("%s: %s has no %s, so that rule does nothing; correct it, or put it under the versions that have it", f.path, owner, s)
}

func (r Rules) strays(api *schema.API, resource *schema.Resource) (found []stray) {
	top := slices.Concat(resource.Args, api.Fields(resource.Object))
	for _, path := range r.paths() {
		if word, known, leads := follow(api, top, path); !leads {
			found = append(found, stray{"field " + path.String(), word, known})
		}
	}
	prefix := resource.REST.Collection + "."
	for _, method := range r.Methods() {
		if api.Methods[prefix+method] != nil || api.Methods[method] != nil {
			continue
		}
		s := stray{what: "method " + method, word: method}
		for _, key := range slices.Sorted(maps.Keys(api.Methods)) {
			s.known = append(s.known, strings.TrimPrefix(key, prefix))
		}
		found = append(found, s)
	}
	slices.SortFunc(found, func(a, b stray) int { return strings.Compare(a.what, b.what) })
	return slices.CompactFunc(found, func(a, b stray) bool { return a.what == b.what })
}

// follow reports whether a path leads to a field, and if not, where it goes astray.
func follow(api *schema.API, fields schema.Fields, path value.Path) (word string, known []string, leads bool) {
	t := schema.Type{Kind: schema.Struct}
	for _, step := range path {
		key, named := step.Key()
		switch {
		case t.Elem != nil:
			t = *t.Elem
		case t.Kind == schema.Any || t.Kind == schema.Struct && !named: // any field
			return "", nil, true
		case fields.Find(key) != nil:
			t = fields.Find(key).Type
		default:
			for _, f := range fields {
				known = append(known, f.Name)
			}
			return key, known, false
		}
		fields = api.Fields(t.Ref)
	}
	return "", nil, true
}
