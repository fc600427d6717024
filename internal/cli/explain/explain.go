// Package explain finds resource types and describes them for their user: the fields,
// what changing each one does, an example, and how far Purlin's handling of the API is
// proved. The effects are the providers' own answers, and the example is the generator's
// own code. It returns data and text, and prints and writes nothing.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// Explanation describes a type, or one field of it.
type Explanation struct {
	Token string `json:"token"`
	// Proof is how far Purlin's handling of the type is borne out.
	Proof        string `json:"proof"`
	ProofMeaning string `json:"-"`
	// HoldsData is "yes", "no", or says what the answer depends on.
	HoldsData string   `json:"holdsData"`
	Doc       string   `json:"doc,omitempty"`
	Field     *Field   `json:"field,omitempty"`   // the field asked for, if any
	Fields    []Field  `json:"fields"`            // those inside it, or the type's own
	Example   *Example `json:"example,omitempty"` // for the caller to add, from ExampleOf

	// Evidence is that of the facts about the whole type.
	Evidence []registry.Evidence `json:"evidence,omitempty"`
}

// Field describes one field.
type Field struct {
	Path   string   `json:"path"`
	Type   string   `json:"type"`
	Values []string `json:"values,omitempty"`
	// Required holds if the field must be set wherever the one around it is.
	Required bool     `json:"required,omitempty"`
	Marks    []string `json:"marks,omitempty"`
	// Change is empty for a field that cannot be set.
	Change provider.Effect `json:"change,omitempty"`
	Doc    string          `json:"doc,omitempty"`

	Evidence []registry.Evidence `json:"evidence,omitempty"`
}

// Example is the least that uses a type. It compiles, and its values are placeholders.
type Example struct {
	Add     string `json:"add"`     // the command that generates the type
	Imports string `json:"imports"` // an import declaration
	Code    string `json:"code"`    // statements, for a function that has ctx and returns an error
}

// Varies is the effect of a structure whose fields differ in theirs.
const Varies provider.Effect = "depends on the field"

// unsettable are the flags of a field that a program cannot set.
const unsettable = schema.OutputOnly | schema.Lock | schema.Constant

// Split separates TYPE.field into its two parts. A Kubernetes group has dots too.
func Split(word string) (typeWord, field string) {
	start := strings.LastIndexByte(word, ':') + 1
	if strings.Contains(word[start:], "@") { // tofu:hashicorp/tls@4.3.0
		return word, ""
	}
	name, field, _ := strings.Cut(word[start:], ".")
	return word[:start] + name, field
}

// Explain describes the type with a token, or its field at a dotted path.
func Explain(packages registry.Registry, schemas schema.Source, project registry.Project, token, field string) (Explanation, error) {
	parsed, _ := schema.ParseToken(token)
	entry := packages.Find(parsed.Package)
	if entry == nil || entry.Explain.Facts == nil {
		return Explanation{}, catalog.UnknownType(token, packages.Tokens())
	}
	facts, err := entry.Explain.Facts(schemas, project, parsed)
	if err != nil {
		return Explanation{}, err
	}
	api := facts.API
	resource := api.Resources[parsed.Name]
	e := explainer{api: api, resource: resource, effects: facts.Effects, evidence: facts.Evidence}
	told := Explanation{
		Token: token, Proof: facts.Proof.Level, ProofMeaning: facts.Proof.Meaning, HoldsData: facts.HoldsData, Doc: resource.Doc,
	}
	at := node{settable: true, members: topFields(api, resource)}
	told.Evidence = e.evidenceOf(at)
	for name := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == '.' }) {
		name, _, _ = strings.Cut(name, "[")
		member, err := find(at, name)
		if err != nil {
			return Explanation{}, err
		}
		at = e.child(at, member)
		told.Field = new(e.describe(at))
	}
	told.Fields = make([]Field, len(at.members))
	for i, member := range at.members {
		told.Fields[i] = e.describe(e.child(at, member))
	}
	slices.SortStableFunc(told.Fields, func(a, b Field) int { return cmp.Compare(a.urgency(), b.urgency()) })
	return told, nil
}

// urgency puts required fields first, and those that cannot be set last.
func (f Field) urgency() int {
	switch {
	case f.Required:
		return 0
	case f.Change != "":
		return 1
	}
	return 2
}

// topFields returns the arguments, and then the outputs that are none.
func topFields(api *schema.API, resource *schema.Resource) schema.Fields {
	fields := slices.Clone(resource.Args)
	for _, output := range api.Objects[resource.Object].Fields {
		if resource.Args.Find(output.Name) == nil {
			output.Flags = output.Flags&^schema.Required | schema.OutputOnly
			fields = append(fields, output)
		}
	}
	return fields
}

func find(at node, name string) (schema.Field, error) {
	var names []string
	for _, member := range at.members {
		if strings.EqualFold(member.Name, name) || strings.EqualFold(strings.ReplaceAll(member.Name, "_", ""), name) { // as Go spells it
			return member, nil
		}
		names = append(names, member.Name)
	}
	next := "leave the field out to list them"
	if near := diag.Nearest(name, names); near != "" {
		next = fmt.Sprintf("did you mean %s?", near)
	}
	return schema.Field{}, &diag.Error{Field: at.shown, Cause: fmt.Errorf("there is no field %q", name), Next: next}
}

type explainer struct {
	api      *schema.API
	resource *schema.Resource
	effects  provider.Effects
	evidence func(value.Path, schema.Flags) []registry.Evidence // may be nil
}

func (e explainer) evidenceOf(n node) []registry.Evidence {
	if e.evidence == nil {
		return nil
	}
	return e.evidence(n.path, n.Flags)
}

// node is a field in its place.
type node struct {
	schema.Field
	shown    string
	path     value.Path // to its first element or some entry, if it holds several
	settable bool
	members  schema.Fields
}

func (e explainer) child(parent node, f schema.Field) node {
	n := node{Field: f, shown: strings.TrimPrefix(parent.shown+"."+f.Name, "."), path: parent.path.Append(value.Key(f.Name)),
		settable: parent.settable && !f.Flags.Has(unsettable)}
	t := f.Type
	for ; t.Elem != nil; t = *t.Elem {
		if t.Kind == schema.List {
			n.path = n.path.Append(value.Index(0))
		} else {
			n.path = n.path.Append(value.Key("key"))
		}
	}
	if object := e.api.Objects[t.Ref]; object != nil {
		n.members = object.Fields
	}
	return n
}

func (e explainer) describe(n node) Field {
	f := Field{Path: n.shown, Type: e.typeName(n.Type), Values: n.Type.Enum, Doc: n.Doc, Evidence: e.evidenceOf(n)}
	for _, mark := range []struct {
		flag schema.Flags
		text string
	}{
		{schema.InputOnly, "input only"}, {schema.WriteOnly, "write only"}, {schema.Computed, "computed if unset"},
		{schema.Nullable, "null differs from unset"}, {schema.Secret, "secret"}, {schema.Deprecated, "deprecated"},
	} {
		if n.Flags.Has(mark.flag) {
			f.Marks = append(f.Marks, mark.text)
		}
	}
	const deepest = 3 // schemas can be recursive, and no rule reaches further below a field
	switch id := e.idArgument(); {
	case n.Flags.Has(schema.Constant):
		f.Marks = append(f.Marks, "filled in")
	case !n.settable:
		f.Marks = append(f.Marks, "output only")
	case n.shown == "name" && id != "" && e.resource.REST.NameStandsForID():
		f.Change, f.Marks = e.effects(value.Keys(strings.Split(id, ".")...)), append(f.Marks, "stands for "+id)
	case n.shown == id:
		f.Change, f.Marks = e.effect(n, deepest), append(f.Marks, "automatic if unset")
	default:
		f.Change = e.effect(n, deepest)
	}
	if rest := e.resource.REST; rest != nil && rest.ParentMayGive(n.shown) {
		f.Marks = append(f.Marks, "a parent's full name gives it")
	}
	f.Required = n.settable && e.required(n)
	return f
}

// idArgument returns the path of the id that a REST type takes from its user, or "".
func (e explainer) idArgument() string {
	if rest := e.resource.REST; rest != nil && rest.Create != "" && rest.IDStyle != schema.IDFromServer {
		return rest.IDArg
	}
	return ""
}

func (e explainer) required(n node) bool {
	if kube := e.resource.Kube; kube != nil && kube.Patch { // it may leave out all but its target
		return n.shown == "metadata" || n.shown == "metadata.name"
	}
	return n.Flags.Has(schema.Required)
}

func (e explainer) effect(n node, depth int) (shared provider.Effect) {
	for _, member := range n.members {
		if inner := e.child(n, member); inner.settable && depth > 0 {
			effect := e.effect(inner, depth-1)
			if shared != "" && effect != shared {
				return Varies
			}
			shared = effect
		}
	}
	return cmp.Or(shared, e.effects(n.path))
}

func (e explainer) typeName(t schema.Type) string {
	switch {
	case t.Set:
		return "set of " + e.typeName(*t.Elem)
	case t.Kind == schema.List:
		return "[]" + e.typeName(*t.Elem)
	case t.Kind == schema.Map:
		return "map of " + e.typeName(*t.Elem)
	case e.api.Objects[t.Ref] != nil:
		return e.api.Objects[t.Ref].Name
	case len(t.Enum) > 0:
		return "enum"
	case t.Format == schema.Decimal:
		return "number"
	}
	return string(t.Kind)
}
