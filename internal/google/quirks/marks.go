package quirks

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Marks lists fields by the flag that they get in the schema.
type Marks struct {
	Secret     Paths `yaml:"secret"`
	OutputOnly Paths `yaml:"outputOnly"`
	InputOnly  Paths `yaml:"inputOnly"`
	Required   Paths `yaml:"required"`
	Immutable  Paths `yaml:"immutable"`
	Lock       Paths `yaml:"lock"`
}

// mark sets or clears one flag of one field.
type mark struct {
	path value.Path
	flag schema.Flags
	set  bool
	drop *Drop // if set, the mark adds this rule's argument instead

	byProject bool
	extracted bool
}

func (m Marks) list(set bool) (marks []mark) {
	byFlag := map[schema.Flags]Paths{
		schema.Secret: m.Secret, schema.OutputOnly: m.OutputOnly, schema.InputOnly: m.InputOnly,
		schema.Required: m.Required, schema.Immutable: m.Immutable, schema.Lock: m.Lock,
	}
	for _, flag := range slices.Sorted(maps.Keys(byFlag)) {
		for _, path := range byFlag[flag] {
			marks = append(marks, mark{path: path, flag: flag, set: set})
		}
	}
	return marks
}

func (m Marks) paths() (paths Paths) {
	for _, one := range m.list(true) {
		paths = append(paths, one.path)
	}
	return paths
}

// notInput holds the flags of a field that a program cannot set.
const notInput = schema.OutputOnly | schema.Lock

// keepsGoField reports whether generated code passes over the mark. An import writes every argument
// that a read shows into the program, which must still compile once one is known to be the service's.
func (m mark) keepsGoField() bool { return m.extracted && m.set && m.flag.Has(notInput) }

func (m mark) put(f *schema.Field) {
	if !m.set {
		f.Flags &^= m.flag
		return
	}
	f.Flags |= m.flag
	if m.flag.Has(notInput) {
		f.Flags &^= schema.Required
	}
}

// copyMark follows the key of an object in the keys of its copies: Expr#12.
const copyMark = "#"

// editor changes a copy of an API. The original, which others share, stays as it is.
type editor struct {
	api *schema.API
	// uses counts the places where each object appears among the resources.
	uses map[string]int
	// keepShapes is set for generated code, where all the places that use an object share one
	// Go type. Without it, a place gets a copy of its own when a mark lands in a shared object.
	keepShapes bool
}

// newEditor copies an API, so that the given resources can be changed.
func newEditor(api *schema.API, resources ...*schema.Resource) *editor {
	clone := *api
	clone.Objects, clone.Resources = maps.Clone(api.Objects), maps.Clone(api.Resources)
	e := &editor{api: &clone, uses: map[string]int{}}
	reached := map[string]bool{}
	for _, original := range resources {
		resource, rest := *original, *original.REST
		resource.Args, resource.REST = slices.Clone(original.Args), &rest
		clone.Resources[resource.Name] = &resource

		reached[resource.Object] = true
		e.uses[resource.Object]++
		outputs := api.Fields(resource.Object)
		api.Reach(slices.Concat(resource.Args, outputs), 0, reached)
		for _, arg := range resource.Args {
			if outputs.Find(arg.Name) == nil {
				e.uses[arg.Type.Innermost().Ref]++
			}
		}
	}
	for key := range reached {
		for _, f := range api.Fields(key) {
			e.uses[f.Type.Innermost().Ref]++
		}
	}
	return e
}

// copyObject stores a copy of an object under a key, and returns its fields for changing.
func (e *editor) copyObject(from, to string) schema.Fields {
	if e.api.Objects[from] == nil {
		return nil
	}
	object := *e.api.Objects[from]
	object.Fields = slices.Clone(object.Fields)
	e.api.Objects[to] = &object
	return object.Fields
}

// markType puts a mark on the field at a path of a resource: on the argument and on the output.
func (e *editor) markType(resource *schema.Resource, m mark) {
	if m.drop != nil {
		m.drop.addTo(resource)
		return
	}
	name := m.path.Top()
	shared := e.keepShapes && e.uses[resource.Object] > 1
	output, arg := e.copyObject(resource.Object, resource.Object).Find(name), resource.Args.Find(name)
	sameType := output != nil && arg != nil && output.Type.Innermost().Ref == arg.Type.Innermost().Ref
	if output != nil {
		e.markField(output, m.path[1:], m, shared)
	}
	switch {
	case sameType && len(m.path) > 1 && output.Type.Innermost().Kind == schema.Struct:
		arg.Type = output.Type
	case arg != nil:
		e.markField(arg, m.path[1:], m, false)
	}
	if len(m.path) == 1 && m.flag.Has(notInput) {
		fitArgument(resource, name, output, m.set)
	}
}

// markField follows the rest of a path from a field, and marks the field where it ends.
// Shared says that the change will show in other places too.
func (e *editor) markField(f *schema.Field, rest value.Path, m mark, shared bool) {
	t := &f.Type
	for t.Elem != nil && len(rest) > 0 { // a flag holds for all the elements of a list or map
		if rest[0] != value.Any() && m.flag == schema.Secret && !m.set {
			return // to reveal one element would reveal them all
		}
		t.Elem = new(*t.Elem)
		t, rest = t.Elem, rest[1:]
	}
	if len(rest) == 0 || t.Kind != schema.Struct {
		// In shared code a mark may allow more, but must not take a field from another place.
		if !shared || !m.set {
			m.put(f)
		}
		return
	}
	from := t.Ref
	if e.uses[from] > 1 && e.keepShapes {
		shared = true
	} else if e.uses[from] > 1 {
		t.Ref = from + copyMark + strconv.Itoa(len(e.api.Objects))
		for _, inner := range e.api.Fields(from) {
			e.uses[inner.Type.Innermost().Ref]++
		}
	}
	fields := e.copyObject(from, t.Ref)
	key, named := rest[0].Key()
	for i := range fields {
		if !named || fields[i].Name == key {
			e.markField(&fields[i], rest[1:], m, shared)
		}
	}
}

// markObject puts a mark on a field of an object, wherever that object appears.
func (e *editor) markObject(resources []*schema.Resource, object string, m mark) {
	for _, f := range e.fieldsNamed(object, m.path.Top()) {
		m.put(f)
	}
	for _, resource := range resources {
		if resource.Object == object {
			e.markType(resource, m)
		}
	}
}

func (e *editor) setPattern(resources []*schema.Resource, object, field, pattern string) {
	for _, f := range e.fieldsNamed(object, field) {
		f.Type.Pattern = pattern
	}
	for _, resource := range resources {
		if arg := resource.Args.Find(field); arg != nil && resource.Object == object {
			arg.Type.Pattern = pattern
		}
	}
}

// fieldsNamed returns, for changing, a field of an object and of each copy of that object.
func (e *editor) fieldsNamed(object, name string) (fields []*schema.Field) {
	for key := range e.api.Objects {
		if original, _, _ := strings.Cut(key, copyMark); original != object {
			continue
		}
		if f := e.copyObject(key, key).Find(name); f != nil {
			fields = append(fields, f)
		}
	}
	return fields
}

// fitArgument drops the argument of a field that is now the service's to set, or adds one for a field that no longer is.
func fitArgument(resource *schema.Resource, name string, output *schema.Field, drop bool) {
	arg := resource.Args.Find(name)
	switch {
	case drop && arg != nil && addresses(resource.REST, name):
		arg.Flags &^= notInput // without it the object could not be found
	case drop:
		resource.Args = slices.DeleteFunc(resource.Args, func(f schema.Field) bool { return f.Name == name })
	case arg == nil && output != nil && !output.Flags.Has(notInput) && resource.REST.Create != "":
		resource.Args = append(resource.Args, *output)
		resource.Args.Sort()
	}
}
