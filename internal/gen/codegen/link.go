package codegen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// IDOutput is the Output of a Piece that stands for a resource's ID.
const IDOutput = "$id"

// Piece is a part of an input: Text, or if Output is set, that output of a resource.
type Piece struct {
	Text     string
	Resource int
	Output   value.Path
	// LastPart takes of the output what follows its last slash: the number of projects/123.
	LastPart bool
}

// follow has the inputs that links cover written as references, and notes each resource that is referred to.
func (w *function) follow(links map[string][]Piece, referred map[int]bool) {
	w.computed = nil
	if len(links) == 0 {
		return
	}
	w.computed = func(t schema.Type, path value.Path) (string, bool) {
		pieces := links[path.String()]
		code, ok := w.link(t, pieces)
		for _, piece := range pieces {
			if ok && piece.Output != nil {
				referred[piece.Resource] = true
				w.markUsed(piece.Resource)
				w.usesPath = w.usesPath || piece.LastPart
			}
		}
		return code, ok
	}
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
		if piece.LastPart && kind == schema.String {
			code = "purlin.Apply(" + code + ", func(name string) (string, error) { return path.Base(name), nil })"
		}
		if len(pieces) == 1 && (kind == t.Kind || t.Kind == schema.Any) {
			return code, true
		}
		verb := "%v"
		if kind == schema.String {
			verb = "%s"
		}
		layout, operands = layout+verb, operands+", "+code
	}
	return "purlin.Sprintf(" + quote(layout) + operands + ")", t.Kind == schema.String || t.Kind == schema.Any
}

// output returns the code of an Output that is a plain string, an integer or a bool.
func (w *function) output(piece Piece) (string, schema.Kind, bool) {
	dir, r, err := w.resource(w.Resources[piece.Resource].Token)
	if err != nil {
		return "", "", false
	}
	if piece.Output.Top() == IDOutput {
		return w.variable(piece.Resource) + ".ID", schema.String, true
	}
	name := piece.Output.Top()
	top := cmp.Or(w.model[dir].objectOf(r).Fields.Find(name), r.Args.Find(name), addressOutputs(r).Find(name))
	if top == nil {
		return "", "", false
	}
	code := w.variable(piece.Resource) + "." + w.namers[dir].field(r.Object, top.Name)
	code, t, ok := w.nested(code, top.Type, piece.Output[1:])
	return code, t.Kind, ok && len(t.Enum) == 0 && goScalars[t.Kind] != ""
}

// goScalars holds the Go types of the outputs that a link can use.
var goScalars = map[schema.Kind]string{schema.String: "string", schema.Int: "int64", schema.Bool: "bool"}

// nested returns the code and the type of what lies at a path in an Output of type t.
func (w *function) nested(code string, t schema.Type, path value.Path) (string, schema.Type, bool) {
	for i, step := range path {
		name, isKey := step.Key()
		switch index, isIndex := step.Index(); {
		case t.Kind == schema.List && isIndex:
			code, t = fmt.Sprintf("purlin.Index(%s, %d)", code, index), *t.Elem
		case t.Kind == schema.Map && isKey:
			code, t = fmt.Sprintf("purlin.Lookup(%s, %q)", code, name), *t.Elem
		case t.Kind == schema.Struct:
			selector, end, ok := w.selector(t, path[i:])
			if !ok || len(end.Enum) > 0 || goScalars[end.Kind] == "" { // naming the struct would import its package
				return "", t, false
			}
			pick := fmt.Sprintf("func(v %s) %s { return v%s }", w.objectName(t.Ref), goScalars[end.Kind], selector)
			return "purlin.Pick(" + code + ", " + pick + ")", end, true
		default:
			return "", t, false
		}
	}
	return code, t, true
}

// selector returns a path in a plain value as Go writes it, such as .Ingress[0].Ip, and the type at its end.
func (w *function) selector(t schema.Type, path value.Path) (code string, end schema.Type, ok bool) {
	for _, step := range path {
		name, isKey := step.Key()
		switch index, isIndex := step.Index(); {
		case t.Kind == schema.List && isIndex:
			code, t = fmt.Sprintf("%s[%d]", code, index), *t.Elem
		case t.Kind == schema.Map && isKey:
			code, t = fmt.Sprintf("%s[%q]", code, name), *t.Elem
		case t.Kind == schema.Struct && isKey:
			field := w.model.object(t.Ref).Fields.Find(name)
			if field == nil {
				return "", t, false
			}
			dir, object := splitID(t.Ref)
			code, t = code+"."+w.namers[dir].field(object, name), field.Type
		default:
			return "", t, false
		}
	}
	return code, t, true
}
