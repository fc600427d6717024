package codegen

import (
	"errors"
	"fmt"
	"go/doc"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Function is a function of package main that declares several resources.
type Function struct {
	Name, Doc string
	// Resources come after those that they refer to. Their Taken is not used.
	Resources []Linked
	Taken     []string // as in Declaration
}

// Linked is a resource that may refer to earlier ones, by their index in the Function.
type Linked struct {
	Declaration
	// Links gives, by path, the inputs that are made of other resources' outputs. One
	// that the Go types cannot express keeps its literal value.
	Links map[string][]Piece
	// After lists the resources to wait for. Those that a link uses need no option.
	After []int
}

// Piece is a part of an input: Text, or if Output is set, that output of a resource.
type Piece struct {
	Text     string
	Resource int
	Output   value.Path
}

// Source is a gofmt-clean file for a user's program.
type Source struct {
	Text []byte
	// Secrets are the settings that it reads in place of secret inputs, by key.
	Secrets value.Object
}

// DeclareAll is Declare for a whole function, in a file of its own.
func DeclareAll(req Request, f Function) (Source, error) {
	t, err := newTree(req)
	if err != nil {
		return Source{}, err
	}
	w := &function{snippet: newSnippet(t), resources: f.Resources, used: map[int]bool{}}
	if err := w.nameVariables(); err != nil {
		return Source{}, err
	}
	calls := make([]string, len(f.Resources))
	var problems []error
	for i, r := range f.Resources {
		r.Taken = f.Taken
		calls[i], err = w.linkedCall(r)
		if err != nil {
			problems = append(problems, diag.About("", strconv.Quote(r.Name), err))
		}
	}
	if len(problems) > 0 {
		return Source{}, errors.Join(problems...)
	}
	var body strings.Builder
	for i, call := range calls {
		if w.used[i] {
			fmt.Fprintf(&body, "%s, err := %s\nif err != nil {\nreturn err\n}\n\n", w.variables[i], call)
		} else {
			fmt.Fprintf(&body, "if _, err := %s; err != nil {\nreturn err\n}\n\n", call)
		}
	}
	text, err := format.Source(fmt.Appendf(nil, "package main\n\n%s%sfunc %s(ctx *purlin.Context) error {\n%sreturn nil\n}\n",
		w.importBlock(), comment(f.Doc), f.Name, &body))
	return Source{Text: text, Secrets: w.secrets}, err
}

// Identifier returns an unexported Go name made of the words in some text.
func Identifier(text string) string {
	name := exported(strings.Join(words(text), "-"))
	return strings.ToLower(name[:1]) + name[1:]
}

// function is a Function in the making.
type function struct {
	*snippet
	resources []Linked
	variables []string
	used      map[int]bool // the resources whose variables are read
}

// nameVariables gives each resource a name that hides nothing.
func (w *function) nameVariables() error {
	for _, r := range w.resources {
		dir, resource, err := w.resource(r.Token)
		if err != nil {
			return err
		}
		w.qualified(dir, key(kindResource, resource.Name))
	}
	reserved := append(slices.Collect(maps.Values(w.imports)), "ctx", "err", "purlin")
	taken := func(name string) bool {
		return token.IsKeyword(name) || doc.IsPredeclared(name) || slices.Contains(reserved, name) || slices.Contains(w.variables, name)
	}
	for _, r := range w.resources {
		parsed, _ := schema.ParseToken(r.Token)
		name := Identifier(r.Name)
		if taken(name) {
			name += exported(parsed.Name)
		}
		for stem, i := name, 2; taken(name); i++ {
			name = stem + strconv.Itoa(i)
		}
		w.variables = append(w.variables, name)
	}
	return nil
}

func (w *function) linkedCall(r Linked) (string, error) {
	linked := map[int]bool{}
	w.computed = func(t schema.Type, path value.Path) (string, bool) {
		pieces := r.Links[path.String()]
		code, ok := w.link(t, pieces)
		for _, piece := range pieces {
			if ok && piece.Output != nil {
				linked[piece.Resource], w.used[piece.Resource] = true, true
			}
		}
		return code, ok
	}
	call, err := w.call(r.Declaration)
	var after []string
	for _, i := range r.After {
		if !linked[i] {
			after, linked[i], w.used[i] = append(after, w.variables[i]), true, true
		}
	}
	if len(after) > 0 {
		call += ", purlin.DependsOn(" + strings.Join(after, ", ") + ")"
	}
	return call + ")", err
}

// link returns an Input of type t that is made of the pieces.
func (w *function) link(t schema.Type, pieces []Piece) (string, bool) {
	if len(pieces) == 0 || len(t.Enum) > 0 {
		return "", false
	}
	var layout, operands string
	for _, piece := range pieces {
		if piece.Output == nil {
			layout += strings.ReplaceAll(piece.Text, "%", "%%")
			continue
		}
		code, kind, ok := w.output(piece)
		if !ok {
			return "", false
		}
		if len(pieces) == 1 && kind == t.Kind {
			return code, true
		}
		layout, operands = layout+"%v", operands+", "+code
	}
	return "purlin.Sprintf(" + quote(layout) + operands + ")", t.Kind == schema.String
}

// output returns the code of an Output that is a plain string, an integer or a bool.
func (w *function) output(piece Piece) (string, schema.Kind, bool) {
	dir, r, _ := w.resource(w.resources[piece.Resource].Token) // nameVariables found it
	top := unite(w.model[dir].objectOf(r).Fields, r.Args).Find(piece.Output.Top())
	if top == nil {
		return "", "", false
	}
	code, t := w.variables[piece.Resource]+"."+w.namers[dir].field(r.Object, top.Name), top.Type
	for _, step := range piece.Output[1:] {
		name, isKey := step.Key()
		switch index, isIndex := step.Index(); {
		case t.Kind == schema.List && isIndex:
			code, t = fmt.Sprintf("purlin.Index(%s, %d)", code, index), *t.Elem
		case t.Kind == schema.Map && isKey:
			code, t = fmt.Sprintf("purlin.Lookup(%s, %q)", code, name), *t.Elem
		case t.Kind == schema.Struct && isKey:
			var ok bool
			code, t, ok = w.member(code, t.Ref, name)
			if !ok {
				return "", "", false
			}
		default:
			return "", "", false
		}
	}
	return code, t.Kind, len(t.Enum) == 0 && (t.Kind == schema.String || t.Kind == schema.Int || t.Kind == schema.Bool)
}

// member returns the code that picks a field from an Output of the struct with the given id.
func (w *function) member(code, id, name string) (string, schema.Type, bool) {
	dir, object := splitID(id)
	field := w.model.object(id).Fields.Find(name)
	if field == nil || field.Type.Kind == schema.Struct && w.use.cycle[field.Type.Ref] == w.use.cycle[id] { // that one is a pointer
		return "", schema.Type{}, false
	}
	return fmt.Sprintf("purlin.Apply(%s,\nfunc(v %s) (%s, error) { return v.%s, nil })", code, w.objectName(id),
		w.plainTypeIn(dir, field.Type, key(kindEnum, object, name)), w.namers[dir].field(object, name)), field.Type, true
}
