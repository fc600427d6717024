package quirks

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
)

// Rules reach a schema at two times. The built-in ones under objects and collections mend
// a Discovery document as it is read, so they are in the catalog and in a project's gen
// folder. All others are laid over a schema when it is used, and are never stored: an edit
// to a file takes effect at once, and the emulator does not see it.

// Collection says how a collection of a Discovery document becomes a resource type.
type Collection struct {
	Evidence  Evidence       `yaml:"evidence"`
	Name      string         `yaml:"name"`
	Skip      string         `yaml:"skip"`   // why it is no resource
	Create    string         `yaml:"create"` // a method with an unusual name
	ID        schema.IDStyle `yaml:"id"`
	IDArg     string         `yaml:"idArg"` // name, unless given
	IDField   string         `yaml:"idField"`
	IDPattern string         `yaml:"idPattern"`
}

// Collections returns the rules for the collections of one version of an API, by their keys.
func (l *Library) Collections(api, version string) (map[string]Collection, error) {
	files, err := l.filesOf(api)
	if err != nil {
		return nil, err
	}
	return collectionsIn(files, version)
}

func collectionsIn(files []*file, version string) (map[string]Collection, error) {
	all := map[string]Collection{}
	for _, f := range files {
		for _, s := range f.sections(version) {
			for key, node := range s.Collections {
				collection := all[key]
				if err := add(&collection, &node); err != nil {
					return nil, err
				}
				all[key] = collection
			}
		}
	}
	return all, nil
}

// MendObjects applies the built-in rules under objects to an API that is being read.
func MendObjects(api *schema.API) error {
	f, err := builtInFile(api.Name)
	if err != nil || f == nil {
		return err
	}
	return (&editor{api: api}).applyObjects(f, nil)
}

func (e *editor) applyObjects(f *file, resources []*schema.Resource) error {
	for _, s := range f.sections(e.api.Version) {
		for _, object := range slices.Sorted(maps.Keys(s.Objects)) {
			for _, node := range blocksOf(new(s.Objects[object])) {
				if err := e.applyObject(node, object, resources); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (e *editor) applyObject(node *yaml.Node, object string, resources []*schema.Resource) error {
	var b block[objectFacts]
	if err := node.Decode(&b); err != nil {
		return err
	}
	not := cmp.Or(b.Not, &objectFacts{})
	for _, m := range slices.Concat(not.Marks.list(false), b.Facts.Marks.list(true)) {
		e.markObject(resources, object, m)
	}
	for field := range not.Patterns {
		e.setPattern(resources, object, field, "")
	}
	for field, pattern := range b.Facts.Patterns {
		e.setPattern(resources, object, field, pattern)
	}
	return nil
}

// identify changes how a resource gets its id. An argument that the resource lacks changes nothing.
func (c Collection) identify(resource *schema.Resource) {
	rest := resource.REST
	style, arg := cmp.Or(c.ID, rest.IDStyle), cmp.Or(c.IDArg, rest.IDArg, "name")
	top, _, _ := strings.Cut(arg, ".")
	if style == schema.IDFromServer && c.IDArg == "" {
		rest.IDStyle, rest.IDArg = style, ""
	} else if f := resource.Args.Find(top); f != nil && style != schema.IDFromServer {
		rest.IDStyle, rest.IDArg = style, arg
		f.Flags &^= schema.Required // it has an automatic default
	}
	rest.IDField = cmp.Or(c.IDField, rest.IDField)
	if f := resource.Args.Find(rest.IDArg); f != nil {
		f.Type.Pattern = cmp.Or(c.IDPattern, f.Type.Pattern)
	}
}

// addresses reports whether an argument is a part of a resource's URL.
func addresses(rest *schema.REST, arg string) bool {
	id, _, _ := strings.Cut(rest.IDArg, ".")
	return arg == id || strings.Contains(rest.CreatePath+rest.SelfPath, "{"+arg+"}")
}

// ForCode returns an API as code is generated from it, with the rules laid over all its types.
func (l *Library) ForCode(api *schema.API) (*schema.API, error) {
	return l.layOver(api, slices.Sorted(maps.Keys(api.Resources)), true)
}

// layOver returns an API with the rules applied to the named types. Where no rule has anything to change, that is the API itself.
func (l *Library) layOver(api *schema.API, names []string, keepShapes bool) (*schema.API, error) {
	if api.Package != schema.Google {
		return api, nil
	}
	own, err := l.projectFiles(api.Name)
	if err != nil {
		return nil, err
	}
	marks := map[string][]mark{}
	var resources []*schema.Resource
	for _, name := range names {
		m, err := l.merge(api.Name, api.Version, name)
		if err != nil {
			return nil, err
		}
		wanted := m.marks
		if keepShapes {
			wanted = slices.DeleteFunc(slices.Clone(wanted), mark.keepsGoField)
		}
		if len(wanted) > 0 {
			marks[name] = wanted
		}
		resources = append(resources, api.Resources[name])
	}
	resources = slices.DeleteFunc(resources, func(r *schema.Resource) bool { return r == nil || r.REST == nil })
	if len(marks) == 0 && own == nil {
		return api, nil
	}
	e := newEditor(api, resources...)
	e.keepShapes = keepShapes
	for i, original := range resources {
		resources[i] = e.api.Resources[original.Name]
	}
	return e.api, e.apply(resources, marks, own)
}

// apply lays over the resources the built-in marks, a project's objects and collections, and last its marks.
func (e *editor) apply(resources []*schema.Resource, marks map[string][]mark, own []*file) error {
	markAll := func(byProject bool) {
		for _, resource := range resources {
			for _, m := range marks[resource.Name] {
				if m.byProject == byProject {
					e.markType(resource, m)
				}
			}
		}
	}
	markAll(false)
	for _, f := range own {
		collections, err := collectionsIn([]*file{f}, e.api.Version)
		if err != nil {
			return err
		}
		for _, resource := range resources {
			if c, ok := collections[resource.REST.Collection]; ok && resource.REST.Create != "" && !resource.REST.IsSingleton() {
				c.identify(resource)
			}
		}
		if err := e.applyObjects(f, resources); err != nil {
			return err
		}
	}
	markAll(true)
	return nil
}

// Source returns the schemas with the rules laid over them. The types of other packages pass through.
func (l *Library) Source(schemas schema.Source) schema.Source {
	if done, ok := schemas.(*source); ok && done.library.Dir == l.Dir {
		return done
	}
	return &source{library: l, plain: schemas}
}

type source struct {
	library *Library
	plain   schema.Source
	apis    sync.Map // by token: *schema.API
}

func (s *source) Resource(token string) (*schema.API, *schema.Resource, error) {
	api, resource, err := s.plain.Resource(token)
	if err != nil || api.Package != schema.Google {
		return api, resource, err
	}
	known, ok := s.apis.Load(token)
	if !ok {
		changed, err := s.library.layOver(api, []string{resource.Name}, false)
		if err != nil {
			return nil, nil, err
		}
		known, _ = s.apis.LoadOrStore(token, changed)
	}
	if changed := known.(*schema.API); changed != api {
		return changed, changed.Resources[resource.Name], nil
	}
	return api, resource, nil
}
