package discovery

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
)

//go:embed lifecycles.yaml
var lifecycleFile []byte

// lifecycleEntry is one collection in lifecycles.yaml. One with a name makes a
// new type; any other adds to the collection's plain type.
type lifecycleEntry struct {
	Lifecycle           schema.Lifecycle
	Name, Write, Delete string
}

func (r *reader) readLifecycles() error {
	var byAPI map[string]map[string]lifecycleEntry
	if err := yaml.Unmarshal(lifecycleFile, &byAPI); err != nil {
		return fmt.Errorf("the built-in lifecycles: %w", err)
	}
	entries := byAPI[r.api.Name]
	for _, resource := range r.api.Resources {
		if entry, ok := entries[resource.REST.Collection]; ok && entry.Name == "" {
			r.extend(resource, entry.Lifecycle)
		}
	}
	for _, collection := range slices.Sorted(maps.Keys(entries)) {
		r.addListed(collection, entries[collection])
	}
	return nil
}

func (r *reader) extend(resource *schema.Resource, lifecycle schema.Lifecycle) {
	resource.Lifecycle = lifecycle
	switch object := r.api.Objects[resource.Object]; lifecycle {
	case schema.Media:
		resource.Args = withFields(resource.Args,
			ownField("content", schema.String, schema.Parameter), ownField("contentBytes", schema.Bytes, schema.Parameter),
			ownField("contentFile", schema.String, schema.Parameter))
	case schema.Cluster:
		object.Fields = withFields(object.Fields, ownField("kubeconfig", schema.String, schema.OutputOnly))
	}
}

func (r *reader) addListed(collection string, entry lifecycleEntry) {
	get, write := r.api.Methods[collection+".get"], r.api.Methods[entry.Write]
	if get == nil || get.Response == "" || write == nil || r.api.Methods[entry.Delete] == nil || r.isTaken(entry.Name) {
		return
	}
	resource := &schema.Resource{Name: entry.Name, Object: get.Response, Lifecycle: entry.Lifecycle}
	resource.REST = &schema.REST{Collection: collection, Get: collection + ".get", Write: entry.Write, Delete: entry.Delete}
	if r.api.Methods[collection+".list"] != nil {
		resource.REST.List = collection + ".list"
	}
	if entry.Lifecycle == schema.Service {
		// The document leaves open what kind of parent it is.
		version, _, _ := strings.Cut(get.Path, "/")
		resource.REST.SelfPath, resource.REST.IDArg = version+"/projects/{project}/services/{service}", "service"
		resource.Args = withFields(pathArgs([]string{"project", "service"}),
			ownField("disableOnDestroy", schema.Bool, schema.Parameter), ownField("disableDependentServices", schema.Bool, schema.Parameter))
	} else {
		path, variables := namedPath(get)
		if len(variables) < 2 || write.Request == "" {
			return
		}
		resource.REST.SelfPath, resource.REST.IDArg, resource.REST.IDStyle = path, variables[len(variables)-2], schema.IDFromServer
		resource.Args = withFields(pathArgs(variables[:len(variables)-1]), r.api.Objects[write.Request].Fields...)
		resource.Args = withFields(resource.Args, ownField("secretData", schema.String, schema.Parameter|schema.Secret))
		if payload := resource.Args.Find("payload"); payload != nil {
			payload.Flags &^= schema.Required
		}
	}
	r.add(resource)
}

func (r *reader) add(resource *schema.Resource) {
	r.api.Resources[resource.Name], r.taken[strings.ToLower(resource.Name)] = resource, true
}

func (r *reader) isTaken(name string) bool { return r.taken[strings.ToLower(name)] }

// freeName returns the first of the names that no type has, or else the last with a number.
func (r *reader) freeName(suffix string, names ...string) string {
	for _, name := range names {
		if name != "" && name[0] > '9' && !r.isTaken(name+suffix) {
			return name
		}
	}
	last := strings.TrimLeft(names[len(names)-1], "0123456789")
	if last == "" {
		last = "Resource"
	}
	for n := 2; ; n++ {
		if name := fmt.Sprint(last, n); !r.isTaken(name + suffix) {
			return name
		}
	}
}

// ownField returns a field that Purlin adds to those of the document.
func ownField(name string, kind schema.Kind, flags schema.Flags) schema.Field {
	return schema.Field{Name: name, Type: schema.Type{Kind: kind}, Flags: flags}
}

// withFields returns a sorted copy of fields with those of more that it lacks.
func withFields(fields schema.Fields, more ...schema.Field) schema.Fields {
	out := slices.Clone(fields)
	for _, f := range more {
		if out.Find(f.Name) == nil {
			out = append(out, f)
		}
	}
	out.Sort()
	return out
}

// namedPath returns a method's flat path with each placeholder renamed to an
// argument that is not among reserved, and those arguments in order.
func namedPath(m *schema.Method, reserved ...string) (path string, variables []string) {
	// A name with no pattern may have any number of segments.
	open := strings.Contains(m.Path, "{+") && len(slotsOf(m)) == 1 && strings.Count(m.FlatPath, "/") <= 1
	path = rewrite(m, func(s slot) string {
		name := s.argument()
		for name == "" || slices.Contains(reserved, name) || slices.Contains(variables, name) {
			name += "Id"
		}
		variables = append(variables, name)
		if open || strings.Contains(m.FlatPath, "{+"+s.name+"}") || m.FlatPath == "" && strings.Contains(m.Path, "{+"+s.name+"}") {
			return "+" + name
		}
		return name
	})
	return path, variables
}

// pathArgs returns the arguments for the variables of a path. Only the last is
// required, since it may be a full name.
func pathArgs(variables []string) (args schema.Fields) {
	for i, name := range variables {
		arg := ownField(name, schema.String, schema.Parameter)
		if i == len(variables)-1 && !hasDefault(name) {
			arg.Flags |= schema.Required
		}
		args = append(args, arg)
	}
	args.Sort()
	return args
}
