package google

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	ownID     = "$id" // the resource's own id in a path template
	requestID = "requestId"
)

// kind is a resource type: its schema and its quirks.
type kind struct {
	api     *schema.API
	rest    *schema.REST
	name    string
	args    schema.Fields
	object  string        // the type of a read
	outputs schema.Fields // its fields
	rules   *quirks.Rules
	library *quirks.Library
	strays  []string // warnings about the project's quirks
	retired bool     // the schema is gone, and the type was rebuilt from state

	service  string           // compute
	root     string           // the URL that relative names follow
	self     resname.Template // the relative name
	idPath   value.Path       // of the id among the inputs; nil if the server picks it
	patterns sync.Map         // by source: *regexp.Regexp
	paces    sync.Map         // by *schema.Method: *transport.Pace

	// storedRemnant is the same for all objects of the type, so they share it.
	storedRemnant value.Value
	remnantOnce   sync.Once
}

func (s *shared) kind(token string) (*kind, error) {
	if known, ok := s.kinds.Load(token); ok {
		return known.(*kind), nil
	}
	api, resource, err := s.Schemas.Resource(token)
	if err != nil {
		return nil, err
	}
	rest := resource.REST
	if rest == nil || api.Methods[rest.Get] == nil || api.Methods[rest.Create] == nil || api.Objects[resource.Object] == nil {
		return nil, fmt.Errorf("the schema of %s does not say how to create and read it", token)
	}
	if !strings.HasPrefix(api.RootURL, "https://") {
		return nil, fmt.Errorf("the schema of %s has the root %q, which is no https URL", token, api.RootURL)
	}
	k := &kind{api: api, rest: rest, name: resource.Name, args: resource.Args, object: resource.Object, library: s.quirks}
	if k.rules, err = s.quirks.For(api.Name, api.Version, resource.Name); err != nil {
		return nil, err
	}
	k.strays = s.quirks.Strays(s.Schemas, api, resource)
	k.outputs, k.service = api.Objects[resource.Object].Fields, resname.Service(api.Host(), api.Name)
	var version string
	version, k.self = renamed(rest.SelfPath, api.Methods[rest.Get]).Split()
	k.root = api.RootURL + api.ServicePath + version
	if rest.IDStyle != schema.IDFromServer {
		k.idPath = dotted(rest.IDArg)
	}
	known, _ := s.kinds.LoadOrStore(token, k)
	return known.(*kind), nil
}

func dotted(path string) value.Path { return value.Keys(strings.Split(path, ".")...) }

func flatPath(m *schema.Method) resname.Template {
	return resname.ParseTemplate(m.Flat())
}

// renamed parses a method's path as written with argument names, and restores
// which of those span segments.
func renamed(path string, m *schema.Method) resname.Template {
	t, original := resname.ParseTemplate(path), flatPath(m)
	for i := range min(len(t), len(original)) {
		t[i].Multi = t[i].Multi || original[i].Multi
	}
	return t
}

func (k *kind) createPath() resname.Template {
	return renamed(k.rest.CreatePath, k.api.Methods[k.rest.Create])
}

// sibling returns another method of the type's collection, or nil. A name with a dot says its own collection.
func (k *kind) sibling(name string) *schema.Method {
	if m := k.api.Methods[name]; m != nil && strings.Contains(name, ".") {
		return m
	}
	return k.api.Methods[k.rest.Collection+"."+name]
}

// fields returns the fields of a named object type.
func (k *kind) fields(ref string) schema.Fields { return k.api.Fields(ref) }

// child returns the field one step inside a value of type t. What the schema does
// not describe is free-form.
func (k *kind) child(t schema.Type, step value.Step) schema.Field {
	if t.Elem != nil {
		return schema.Field{Type: *t.Elem}
	}
	key, _ := step.Key()
	if f := k.fields(t.Ref).Find(key); f != nil {
		return *f
	}
	return schema.Field{Type: schema.Type{Kind: schema.Any}}
}

// fieldAt returns the input at path, with the flags that it inherits.
func (k *kind) fieldAt(path value.Path) schema.Field {
	top := cmp.Or(k.args.Find(path.Top()), k.outputs.Find(path.Top()))
	if top == nil {
		return schema.Field{Type: schema.Type{Kind: schema.Any}}
	}
	f := *top
	for _, step := range path[1:] {
		inherited := f.Flags & (schema.InputOnly | schema.Immutable | schema.Parameter)
		f = k.child(f.Type, step)
		f.Flags |= inherited
	}
	return f
}

// readable reports whether a read shows the input at path.
func (k *kind) readable(path value.Path) bool {
	return k.outputs.Find(path.Top()) != nil && !k.rules.Unread.Cover(path) &&
		!k.fieldAt(path).Flags.Has(schema.InputOnly|schema.Parameter) && !k.identifies(path)
}

// identifies reports whether the input at path says which object is meant.
func (k *kind) identifies(path value.Path) bool {
	top := path.Top()
	if k.idPath != nil && k.idPath.Covers(path) || k.self.Has(top) || slices.Contains(k.rules.Qualifiers, top) {
		return true
	}
	arg := k.args.Find(top)
	return arg != nil && arg.Flags.Has(schema.Parameter) && (settingFor(top) != "" || top == "parent")
}

// inBody reports whether an argument is a field of the resource as it is sent.
func (k *kind) inBody(name string) bool {
	arg := k.args.Find(name)
	return arg != nil && !arg.Flags.Has(schema.Parameter)
}

// wireName returns what the API calls an argument.
func (k *kind) wireName(arg string) string { return cmp.Or(k.rest.Renamed[arg], arg) }

// matches reports whether text fits a pattern. One that Go cannot read is left to the service.
func (k *kind) matches(pattern, text string) bool {
	stored, ok := k.patterns.Load(pattern)
	if !ok {
		compiled, _ := regexp.Compile(`^(?:` + pattern + `)$`)
		stored, _ = k.patterns.LoadOrStore(pattern, compiled)
	}
	compiled := stored.(*regexp.Regexp)
	return pattern == "" || compiled == nil || compiled.MatchString(text)
}
