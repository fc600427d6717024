package sdk

import (
	"reflect"
	"slices"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Assignment gives an Input to the field that a pointer points to.
type Assignment struct{ Field, Input any }

// DeclareCustom records a resource of a type that is written in Go. Args points to its struct.
func (c *Context) DeclareCustom(t *CustomType, name string, args any, options *Options) (*Resource, error) {
	d := Declaration{Kind: wire.Managed, Token: t.described.Token, Name: name, Skip: 2}
	assignments := options.Assignments
	options.Assignments = nil

	problem := t.problem()
	if problem == nil {
		var f *flaw
		if d.Args, f = t.inputs(reflect.ValueOf(args), assignments); f != nil {
			problem = f.problem()
		}
	}
	if problem != nil {
		placed := *problem
		placed.Resource, placed.Source = c.urn(options.Parent.address(), d.Token, name), c.source(callSite(2))
		return nil, c.report(&placed)
	}
	for _, f := range t.described.Fields {
		if f.Role == wire.Setting {
			c.noteAsked(Setting{Key: f.Name, Secret: f.Secret})
		}
	}
	return c.Declare(d, options)
}

// problem returns why the type cannot be used, which may be a later definition of its name.
func (t *CustomType) problem() *wire.Problem {
	if t.described.Problem != nil {
		return t.described.Problem
	}
	return definedType(t.described.Token).described.Problem
}

// inputs returns the Output of a declaration's inputs.
func (t *CustomType) inputs(args reflect.Value, assignments []Assignment) (Output, *flaw) {
	if args.IsNil() {
		args = reflect.New(t.Struct)
	}
	if f := t.checkOnlyInputsSet(args.Elem()); f != nil {
		return Output{}, f
	}
	literal, f := t.encode(args.Elem())
	if f != nil {
		return Output{}, f
	}
	concealLiteral(literal)
	paths, inputs := make([]value.Path, len(assignments)), make([]any, len(assignments))
	for i, assignment := range assignments {
		paths[i], _ = pathTo(args.Elem(), reflect.ValueOf(assignment.Field), 0)
		if t.roleAt(paths[i]) != wire.Input {
			return Output{}, &flaw{paths[i], "purlin.Set is given something other than an input of this resource",
				"pass it the address of an input in the struct that New is given, such as &args.Name"}
		}
		inputs[i] = assignment.Input
	}
	return combine(func(values []cell) (cell, error) { return t.assign(literal, paths, values), nil }, inputs...), nil
}

// concealLiteral tells the engine of tagged fields at once, as the program may print them and then fail.
func concealLiteral(literal value.Object) {
	if c := processRun.Load(); c != nil && literal.Value().HasSecret() {
		c.out.Send(wire.FromProgram{Conceal: &wire.Conceal{Secrets: literal.Value()}}) // nothing waits for the answer
	}
}

// roleAt returns the role of the top-level field that holds a path, or "" if there is none.
func (t *CustomType) roleAt(path value.Path) wire.Role {
	i := slices.IndexFunc(t.described.Fields, func(f wire.Field) bool { return len(path) > 0 && f.Name == path.Top() })
	if i < 0 {
		return ""
	}
	return t.described.Fields[i].Role
}

// checkOnlyInputsSet refuses values that would never reach a handler.
func (t *CustomType) checkOnlyInputsSet(args reflect.Value) (first *flaw) {
	for _, f := range reflect.VisibleFields(t.Struct) {
		if member, err := args.FieldByIndexErr(f.Index); err == nil && isHidden(f) && !f.Anonymous && !member.IsZero() {
			return &flaw{value.Keys(f.Name), "the field is not kept in state, so handlers would find it empty",
				`export it, or tag it resource:"config" to fill it from the stack's settings`}
		}
	}
	t.eachOwnField(args, func(f wire.Field, v reflect.Value) {
		if f.Role != wire.Input && !v.IsZero() && first == nil {
			first = &flaw{value.Keys(f.Name), "the field is tagged " + string(f.Role) + ", so the program cannot set it", "leave it out"}
		}
	})
	return first
}

// assign puts values into a literal. The result passes through the struct, so that it has the form that a Read gives.
func (t *CustomType) assign(literal value.Object, paths []value.Path, values []cell) cell {
	if len(paths) == 0 {
		return cell{value: literal.Value()}
	}
	given := literal.Value()
	for i, path := range paths {
		if values[i].flaw != nil {
			return cell{flaw: values[i].flaw.under(path...)}
		}
		if !values[i].value.IsNull() { // an absent Output leaves the literal as the default
			given = given.With(path, values[i].value)
		}
	}
	var unknown []value.Path
	known := given.Transform(func(at value.Path, v value.Value) (value.Value, bool) {
		if v.IsUnknown() {
			unknown = append(unknown, slices.Clone(at))
		}
		return value.Value{}, v.IsUnknown()
	})
	pointer, f := t.decode(known.Fields())
	if f != nil {
		return cell{flaw: f}
	}
	inputs, f := t.encode(pointer.Elem())
	for _, path := range unknown {
		inputs = inputs.With(path, value.Unknown())
	}
	return cell{value: t.described.Marked(inputs).Value().SecretLike(given), flaw: f}
}

// CustomField returns the output of r for the part of args that a pointer points to. R is nil if it was never declared.
func CustomField(r *Resource, args, pointer any) Output {
	var path value.Path
	var top Output
	if r != nil {
		path, _ = pathTo(reflect.ValueOf(args).Elem(), reflect.ValueOf(pointer), 0)
		top = r.Output(path.Top())
	}
	isField := r != nil && slices.Contains([]wire.Role{wire.Input, wire.Output}, definedType(r.Token()).roleAt(path))
	zero := capture(reflect.Zero(reflect.TypeOf(pointer).Elem()).Interface()).tree
	return combine(func(values []cell) (cell, error) {
		if !isField {
			return cell{}, &flaw{
				cause: "purlin.Field is given something other than an input or output of the resource",
				next:  "pass it the address of a field in the struct that New was given, such as &args.Name",
			}
		}
		found := values[0].value.At(path[1:])
		if found.IsNull() { // state leaves zero values out
			found = zero
		}
		return values[0].part(found), nil
	}, top)
}
