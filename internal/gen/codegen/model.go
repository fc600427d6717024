package codegen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// model regroups APIs by the package that each type belongs in, keyed by folder.
// In it a Type.Ref is an id: the folder, a space and the object's name.
type model map[string]*unit

// unit is the content of one package.
type unit struct {
	pkg, module string
	naming      schema.Naming
	resources   map[string]*schema.Resource
	objects     map[string]*schema.Object
}

func (u *unit) dir() string { return u.naming.Dir(u.module) }

func (u *unit) objectOf(r *schema.Resource) *schema.Object { return u.objects[r.Object] }

func splitID(id string) (dir, name string) {
	dir, name, _ = strings.Cut(id, " ")
	return dir, name
}

func (m model) object(id string) *schema.Object {
	dir, name := splitID(id)
	return m[dir].objects[name]
}

// gather merges the APIs. An object that several describe, as many do PodSpec,
// has the fields of them all, and the first description of each.
func gather(apis []*schema.API, namingOf func(pkg string) schema.Naming) model {
	m := model{}
	for _, api := range apis {
		naming := namingOf(api.Package)
		home := m.unit(naming, api.Package, api.Module())
		for name, r := range api.Resources {
			if known := home.resources[name]; known != nil { // a rule may have given it an argument that the API lacks
				known.Args = unite(known.Args, withIDs(naming, api, r.Args))
				continue
			}
			resource := *r
			resource.Object, resource.Args = api.Objects[r.Object].Name, withIDs(naming, api, r.Args)
			home.resources[name] = &resource
		}
		for _, o := range api.Objects {
			m.unit(naming, api.Package, cmp.Or(o.Module, api.Module())).merge(o, withIDs(naming, api, o.Fields))
		}
	}
	return m
}

func (m model) unit(naming schema.Naming, pkg, module string) *unit {
	dir := naming.Dir(module)
	if m[dir] == nil {
		m[dir] = &unit{pkg: pkg, module: module, naming: naming, resources: map[string]*schema.Resource{}, objects: map[string]*schema.Object{}}
	}
	return m[dir]
}

func (u *unit) merge(o *schema.Object, fields schema.Fields) {
	if known := u.objects[o.Name]; known != nil {
		known.Doc, known.Fields = cmp.Or(known.Doc, o.Doc), unite(known.Fields, fields)
		return
	}
	u.objects[o.Name] = &schema.Object{Name: o.Name, Doc: o.Doc, Fields: fields}
}

// unite returns the fields of both lists; first wins where they share a name.
func unite(first, second schema.Fields) schema.Fields {
	all := slices.Concat(first, second)
	slices.SortStableFunc(all, func(a, b schema.Field) int { return strings.Compare(a.Name, b.Name) })
	for i := len(all) - 1; i > 0; i-- {
		if all[i-1].Name == all[i].Name { // a CRD's metadata has no descriptions, and a built-in kind's has
			all[i-1].Doc = cmp.Or(all[i-1].Doc, all[i].Doc)
		}
	}
	return slices.CompactFunc(all, func(a, b schema.Field) bool { return a.Name == b.Name })
}

func withIDs(naming schema.Naming, api *schema.API, fields schema.Fields) schema.Fields {
	out := slices.Clone(fields)
	for i := range out {
		out[i].Type = withID(naming, api, out[i].Type)
	}
	return out
}

func withID(naming schema.Naming, api *schema.API, t schema.Type) schema.Type {
	if t.Elem != nil {
		elem := withID(naming, api, *t.Elem)
		t.Elem = &elem
	} else if t.Kind == schema.Struct {
		o := api.Objects[t.Ref]
		t.Ref = naming.Dir(cmp.Or(o.Module, api.Module())) + " " + o.Name
	}
	return t
}

// ownsEnum reports whether an argument's enum is the resource's own, as a
// parameter's is, and not that of the object's field of the same name.
func (u *unit) ownsEnum(r *schema.Resource, arg schema.Field) bool {
	twin := u.objectOf(r).Fields.Find(arg.Name)
	return twin == nil || !slices.Equal(twin.Type.Innermost().Enum, arg.Type.Innermost().Enum)
}

// enumKey returns the key of the name of the enum that an argument or output may have.
func (u *unit) enumKey(r *schema.Resource, arg schema.Field) string {
	if u.ownsEnum(r, arg) {
		return key(kindArgEnum, r.Name, arg.Name)
	}
	return key(kindEnum, u.objectOf(r).Name, arg.Name)
}
