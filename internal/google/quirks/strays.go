package quirks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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
	m, err := l.merge(api.Name, api.Version, resource.Name)
	if err != nil {
		return nil // For has reported it
	}
	warnings = slices.Clone(m.missed)
	files, _ := l.projectFiles(api.Name)
	for _, f := range files {
		warnings = append(warnings, f.strays(schemas, api, resource)...)
	}
	return warnings
}

func (f *file) strays(schemas schema.Source, api *schema.API, resource *schema.Resource) (warnings []string) {
	for _, s := range f.sections(api.Version) {
		for _, name := range slices.Sorted(maps.Keys(s.Types)) {
			if _, _, err := schemas.Resource(api.Token(name)); err != nil {
				warnings = append(warnings, f.warning(api.Module(), stray{"type " + name, name, slices.Sorted(maps.Keys(api.Resources))}))
			}
		}
		for _, found := range typeStrays(new(s.Types[resource.Name]), api, resource) {
			warnings = append(warnings, f.warning(api.Module()+":"+resource.Name, found))
		}
		for _, object := range slices.Sorted(maps.Keys(s.Objects)) {
			for _, found := range objectStrays(new(s.Objects[object]), api, object) {
				warnings = append(warnings, f.warning(api.Module()+":"+object, found))
			}
		}
	}
	return warnings
}

func (f *file) warning(owner string, s stray) string {
	return fmt.Sprintf("%s: %s has no %s, so that rule does nothing; correct it, or put it under the versions that have it", f.path, owner, s)
}

func typeStrays(node *yaml.Node, api *schema.API, resource *schema.Resource) (found []stray) {
	top := slices.Concat(resource.Args, api.Fields(resource.Object))
	for _, one := range blocksOf(node) {
		var b block[typeFacts]
		if one.Decode(&b) != nil {
			continue // merging has reported it
		}
		paths := slices.Concat(b.Facts.Rules.paths(), b.Facts.Marks.paths())
		if b.Not != nil {
			paths = append(paths, b.Not.Marks.paths()...)
		}
		found = slices.Concat(found, strayFields(api, top, paths), strayMethods(api, resource, b.Facts.Rules.Methods()))
	}
	slices.SortFunc(found, func(a, b stray) int { return strings.Compare(a.what, b.what) })
	return slices.CompactFunc(found, func(a, b stray) bool { return a.what == b.what })
}

// objectStrays passes over an object that the API lacks, since a project holds only the objects of the types that it added.
func objectStrays(node *yaml.Node, api *schema.API, object string) (found []stray) {
	for _, one := range blocksOf(node) {
		var b block[objectFacts]
		if api.Objects[object] == nil || one.Decode(&b) != nil {
			continue
		}
		paths := b.Facts.Marks.paths()
		if b.Not != nil {
			paths = append(paths, b.Not.Marks.paths()...)
		}
		for _, field := range slices.Sorted(maps.Keys(b.Facts.Patterns)) {
			paths = append(paths, value.Keys(field))
		}
		found = append(found, strayFields(api, api.Fields(object), paths)...)
	}
	return found
}

func strayFields(api *schema.API, top schema.Fields, paths Paths) (found []stray) {
	for _, path := range paths {
		if word, known, leads := follow(api, top, path); !leads {
			found = append(found, stray{"field " + path.String(), word, known})
		}
	}
	return found
}

func strayMethods(api *schema.API, resource *schema.Resource, methods []string) (found []stray) {
	prefix := resource.REST.Collection + "."
	for _, method := range methods {
		if api.Methods[prefix+method] != nil || api.Methods[method] != nil {
			continue
		}
		s := stray{what: "method " + method, word: method}
		for _, key := range slices.Sorted(maps.Keys(api.Methods)) {
			s.known = append(s.known, strings.TrimPrefix(key, prefix))
		}
		found = append(found, s)
	}
	return found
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
