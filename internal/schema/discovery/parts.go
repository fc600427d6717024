package discovery

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// partEntry is one type under parts in shapes.yaml.
type partEntry struct {
	schema.Part `yaml:",inline"`
	Self        string
	Object      string
	Fields      []string
	Required    []string
	Outputs     []string
	Unread      []string
	Secret      []string
}

// addPart makes a type of a piece of a parent, if this version has its methods.
func (r *reader) addPart(name string, entry partEntry) {
	part := entry.Part
	if part.Rewrites {
		part.Change, part.Remove = part.Add, part.Add
	}
	if part.Always {
		part.Add = part.Change
	}
	entry.Object = r.objectEndingIn(entry.Object)
	if r.isTaken(name) || !r.placeCalls(&part, entry.Self) {
		return
	}
	if !r.leadsToField(r.api.Methods[part.Read.Method].Response, part.In) {
		return
	}
	add := r.api.Methods[part.Add.Method]
	self := versionOf(add) + entry.Self
	object := &schema.Object{Name: r.addObject(name, nil), Fields: r.partFields(entry)}
	r.api.Objects[object.Name] = object

	collection := "parts." + name
	rest := &schema.REST{Collection: collection, Create: part.Add.Method, CreatePath: part.Add.Path, SelfPath: self, Part: &part}
	rest.IDStyle = schema.IDOfParent
	for field, template := range part.Key {
		if template == "{"+ownID+"}" {
			rest.IDStyle, rest.IDArg, rest.IDField = schema.IDInBody, field, field
		}
	}
	virtual := func(short, verb string, call schema.Call) string {
		actual := r.api.Methods[call.Method]
		if actual == nil {
			return ""
		}
		m := &schema.Method{Verb: verb, Path: self, Response: object.Name, Operation: actual.Operation, APIVersion: actual.APIVersion}
		m.Virtual = true
		if verb == http.MethodPut {
			m.Request = object.Name
		}
		r.api.Methods[collection+"."+short] = m
		return collection + "." + short
	}
	rest.Get = virtual("get", http.MethodGet, part.Read)
	rest.Put = virtual("update", http.MethodPut, part.Change)
	rest.Delete = virtual("delete", http.MethodDelete, part.Remove)

	resource := &schema.Resource{Name: name, Object: object.Name, Lifecycle: schema.PartOfParent, REST: rest}
	resource.Args = r.partArgs(entry, object, rest.IDArg)
	if part.Always {
		resource.Lifecycle = schema.Singleton
	}
	r.add(resource)
}

// partArgs returns the variables of a part's name, and its writable fields.
func (r *reader) partArgs(entry partEntry, object *schema.Object, idArg string) schema.Fields {
	args := parentArgs(slices.DeleteFunc(variablesOf(entry.Self), func(variable string) bool { return variable == ownID }))
	for i, arg := range args {
		if f := r.api.Fields(entry.Object).Find(arg.Name); f != nil && f.Type.Kind == schema.Int {
			args[i].Type = f.Type
		}
	}
	for i, f := range object.Fields {
		if f.Name == idArg || entry.Always {
			f.Flags &^= schema.Required
			object.Fields[i] = f
		}
		if !f.Flags.Has(schema.OutputOnly | schema.Lock) {
			args = withFields(args, f)
		}
	}
	return args
}

// leadsToField reports whether an object has a dotted path, which may be empty.
func (r *reader) leadsToField(object, path string) bool {
	for name := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		f := r.api.Fields(object).Find(name)
		if f == nil {
			return false
		}
		object = f.Type.Ref
	}
	return true
}

// placeCalls gives each call its whole path, and reports whether the API has all their methods.
// A call that states no path takes the variables of self in order.
func (r *reader) placeCalls(part *schema.Part, self string) bool {
	for _, call := range []*schema.Call{&part.Read, &part.Add, &part.Change, &part.Remove} {
		m := r.api.Methods[call.Method]
		switch {
		case call.Method == "":
		case m == nil:
			return false
		case call.Path != "":
			call.Path = versionOf(m) + call.Path
		default:
			variables, i := variablesOf(self), -1
			call.Path = rewrite(m, func(slot) string {
				i++
				return variables[min(i, len(variables)-1)]
			})
		}
	}
	return true
}

// partFields returns the fields of a part. They are a copy, so that the parent's own code stays as it is.
func (r *reader) partFields(entry partEntry) schema.Fields {
	names := map[string]string{}
	for name, wire := range entry.Renamed {
		names[wire] = name
	}
	var fields schema.Fields
	for _, f := range r.api.Fields(entry.Object) {
		f.Name = cmp.Or(names[f.Name], f.Name)
		if slices.Contains(entry.Required, f.Name) {
			f.Flags |= schema.Required
		}
		if slices.Contains(entry.Outputs, f.Name) {
			f.Flags = schema.OutputOnly
		}
		if slices.Contains(entry.Unread, f.Name) {
			f.Flags |= schema.InputOnly
		}
		if slices.Contains(entry.Secret, f.Name) {
			f.Flags |= schema.Secret
		}
		isChosen := entry.Fields == nil || slices.Contains(entry.Fields, f.Name)
		if isChosen && !strings.Contains(entry.Self, "{"+f.Name+"}") { // an argument stands for that
			fields = append(fields, f)
		}
	}
	fields.Sort()
	return fields
}

// objectEndingIn returns the object of a name, which may follow a prefix with the version, as in GoogleIamV2Policy.
func (r *reader) objectEndingIn(name string) string {
	if name == "" || r.api.Objects[name] != nil {
		return name
	}
	for _, key := range slices.Sorted(maps.Keys(r.api.Objects)) {
		if strings.HasSuffix(key, upperCamel(r.api.Version)+name) {
			return key
		}
	}
	return name
}
