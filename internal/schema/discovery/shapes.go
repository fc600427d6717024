package discovery

import (
	_ "embed"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/schema"
)

//go:embed shapes.yaml
var shapeFile []byte

// shapes is one API's section of shapes.yaml, which explains each key.
type shapes struct {
	Singletons []string
	Deletes    map[string]string
	Issued     map[string]issuedEntry
	Parts      map[string]partEntry
	Generated  map[string]generatedEntry
	Access     map[string]string
}

type issuedEntry struct {
	Secrets      map[string]string
	BeforeDelete map[string]string `yaml:"beforeDelete"`
}

type generatedEntry struct{ Method, Self, Object string }

// readShapes adds the types that are more than create, get, update and delete. They
// come after all others, so that they take no token from one.
func (r *reader) readShapes() error {
	var byAPI map[string]shapes
	if err := yaml.Unmarshal(shapeFile, &byAPI); err != nil {
		return fmt.Errorf("the built-in shapes: %w", err)
	}
	s := byAPI[r.api.Name]
	for _, name := range slices.Sorted(maps.Keys(s.Parts)) {
		r.addPart(name, s.Parts[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Generated)) {
		r.addGenerated(name, s.Generated[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Access)) {
		r.addAccessMember(name, s.Access[name])
	}
	r.addCollectionsWithoutGet()
	for _, name := range slices.Sorted(maps.Keys(r.api.Resources)) {
		switch resource := r.api.Resources[name]; resource.Lifecycle {
		case schema.ReadOnly:
			r.makeSingleton(resource, slices.Contains(s.Singletons, resource.REST.Collection))
		case "":
			r.findCustomDelete(resource.REST, s.Deletes[resource.REST.Collection])
			r.addIssued(resource, s.Issued[resource.REST.Collection])
		}
	}
	return nil
}

// methodsIn returns the keys of a collection's own methods, in order.
func (r *reader) methodsIn(collection string) (keys []string) {
	for key := range r.api.Methods {
		if name, ok := strings.CutPrefix(key, collection+"."); ok && !strings.Contains(name, ".") {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// findCustomDelete gives a type without a delete the listed method, or else any DELETE of its own URL, such as dropDatabase.
func (r *reader) findCustomDelete(rest *schema.REST, listed string) {
	if rest.Delete != "" {
		return
	}
	for _, key := range r.methodsIn(rest.Collection) {
		m := r.api.Methods[key]
		if lastPart(key) == listed || m.Verb == http.MethodDelete && m.Flat() == r.api.Methods[rest.Get].Flat() {
			rest.Delete = key
			return
		}
	}
}

// addIssued gives a type the secret outputs that only the reply to its create holds.
func (r *reader) addIssued(resource *schema.Resource, entry issuedEntry) {
	if entry.Secrets == nil {
		return
	}
	resource.Lifecycle, resource.REST.Issued, resource.REST.BeforeDelete = schema.Issued, entry.Secrets, entry.BeforeDelete
	object := r.api.Objects[resource.Object]
	for name := range entry.Secrets {
		object.Fields = withFields(object.Fields, ownField(name, schema.String, schema.OutputOnly|schema.Secret))
	}
}

// addGenerated makes a type of a method that makes something if it is not there yet, and returns it either way.
func (r *reader) addGenerated(name string, entry generatedEntry) {
	m, object := r.api.Methods[entry.Method], r.api.Objects[entry.Object]
	if m == nil || object == nil || r.isTaken(name) {
		return
	}
	variables := variablesOf(entry.Self)
	fields := withFields(object.Fields, ownField("member", schema.String, 0))
	r.add(&schema.Resource{
		Name: name, Doc: object.Doc, Object: r.addObject(name, fields), Args: pathArgs(variables), Lifecycle: schema.Generated,
		REST: &schema.REST{
			Collection: entry.Method, Write: entry.Method, SelfPath: versionOf(m) + entry.Self, IDArg: variables[len(variables)-1],
		},
	})
}

// addAccessMember makes an IAM member of a collection that keeps its grants in a list called access.
func (r *reader) addAccessMember(name, collection string) {
	get, patch := r.api.Methods[collection+".get"], r.api.Methods[collection+".patch"]
	if get == nil || patch == nil || r.isTaken(name) {
		return
	}
	access := r.api.Fields(get.Response).Find("access")
	if access == nil || r.api.Objects[access.Type.Innermost().Ref] == nil {
		return
	}
	path, variables := namedPath(get)
	path = strings.ReplaceAll(path, "{+", "{")
	args := withFields(pathArgs(variables[:len(variables)-1]), ownField("name", schema.String, schema.Parameter|schema.Required),
		ownField("role", schema.String, schema.Required), ownField("member", schema.String, schema.Required))
	args = withFields(args, borrowed(r.api.Objects[access.Type.Innermost().Ref], "condition", 0)...)
	r.add(&schema.Resource{
		Name: name, Object: r.addObject(name, args), Args: args, Lifecycle: schema.IAMMember,
		REST: &schema.REST{
			Collection: collection, Get: collection + ".get", Write: collection + ".patch", SelfPath: path, IDArg: "name", AccessList: true,
		},
	})
}

// versionOf returns the start of a method's path that names the version, such as "v1/". Some APIs have that in their service path.
func versionOf(m *schema.Method) string {
	first, _, _ := strings.Cut(m.Flat(), "/")
	if len(first) > 1 && first[0] == 'v' && first[1] >= '0' && first[1] <= '9' {
		return first + "/"
	}
	return ""
}

func variablesOf(path string) (variables []string) {
	for _, s := range slotsOf(&schema.Method{Path: path}) {
		variables = append(variables, s.name)
	}
	return variables
}
