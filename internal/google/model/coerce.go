package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/coerce"
	"github.com/purlin-iac/purlin/internal/value"
)

// Coerce checks inputs against a type's arguments, and puts them in wire form.
func Coerce(api *schema.API, resource *schema.Resource, inputs value.Object) (value.Object, error) {
	c := coercer{kind: bareKind(api, resource)}
	coerced := c.inputs(inputs)
	return coerced, c.err()
}

// MarkSecrets marks the fields of a read that its schema calls secret.
func MarkSecrets(api *schema.API, resource *schema.Resource, live value.Object) value.Object {
	return bareKind(api, resource).Shape.markSecrets(live)
}

// bareKind returns a type without rules or a name, for a lifecycle that needs only its fields.
func bareKind(api *schema.API, r *schema.Resource) *Kind {
	shape := &Shape{api: api, Args: r.Args, Object: r.Object, Outputs: api.Objects[r.Object].Fields}
	return assemble(shape, &Names{}, r.REST, quirks.Rules{})
}

// coercer puts inputs in wire form, and collects what is wrong with them.
type coercer struct {
	kind     *Kind
	problems []error
	old      *provider.Object // nil for a create
}

func (c *coercer) fail(at value.Path, next, format string, args ...any) {
	c.problems = append(c.problems, &diag.Error{Field: at.String(), Cause: fmt.Errorf(format, args...), Next: next})
}

func (c *coercer) err() error { return errors.Join(c.problems...) }

// inputs coerces a resource's inputs. Outputs among them are left out in silence.
func (c *coercer) inputs(given value.Object) value.Object {
	coerced, problems := coerce.Object(given, &schema.Object{Fields: c.kind.Shape.Args}, coerce.Options{
		API: c.kind.API, Scalar: coerce.ProtoJSON, Validate: c.validate, MayOmit: c.mayOmit, Ignored: c.kind.Shape.Outputs,
		MarkSecrets: true, FillConstants: true, TrustOpen: true,
		Wording: coerce.Wording{
			WrongType: wrongType, Required: "it is required", Owner: c.kind.API.Module(),
			UnknownField: "remove it, or take a newer description of the API with `purlin add --from`",
		},
	})
	c.problems = append(c.problems, problems...)
	c.checkExclusive(coerced)
	return coerced
}

// mayOmit excuses a required field that is not set.
func (c *coercer) mayOmit(path value.Path, field schema.Field) bool {
	if c.old != nil && c.old.Inputs.At(path).IsNull() && c.kind.lostOnImport(path) {
		return true
	}
	if path.Covers(c.kind.Names.IDPath) {
		return true // it may get an automatic name
	}
	if len(path) > 1 {
		return field.Type.Elem != nil // unset is empty, which services take whatever the document says
	}
	return c.kind.Names.identifies(path) // it may get a default
}

func (c *coercer) validate(at value.Path, v value.Value, t schema.Type) (problems []*diag.Error) {
	fail := func(next, format string, args ...any) {
		problems = append(problems, &diag.Error{Cause: fmt.Errorf(format, args...), Next: next})
	}
	if t.Enum != nil && !slices.Contains(t.Enum, v.Text()) {
		fail("use one of "+strings.Join(t.Enum, ", "), "%s is not a value that it takes", brief(v))
	}
	facts := c.kind.Rules.Field(at)
	if len(at) > 1 || !c.kind.Names.identifies(at) { // those are checked once they are cut down to ids
		if problem := c.mismatch(v, t.Pattern, facts.Pattern); problem != nil {
			problems = append(problems, problem)
		}
	}
	n, ok := v.Int()
	if ok && facts.Min != nil && n < *facts.Min {
		fail("raise it", "%s is below the minimum of %d", v, *facts.Min)
	}
	if ok && facts.Max != nil && n > *facts.Max {
		fail("lower it", "%s is above the maximum of %d", v, *facts.Max)
	}
	return problems
}

func (c *coercer) match(at value.Path, v value.Value, patterns ...string) {
	if problem := c.mismatch(v, patterns...); problem != nil {
		problem.Field = at.String()
		c.problems = append(c.problems, problem)
	}
}

// mismatch returns the problem with the first pattern that a value does not fit, or nil.
func (c *coercer) mismatch(v value.Value, patterns ...string) *diag.Error {
	for _, pattern := range patterns {
		if !c.kind.Shape.matches(pattern, v.Text()) {
			return &diag.Error{Cause: fmt.Errorf("%s does not match the API's pattern %s", brief(v), pattern), Next: "choose a value that matches"}
		}
	}
	return nil
}

func wrongType(v value.Value, t schema.Type) *diag.Error {
	return &diag.Error{Cause: fmt.Errorf("%s is not %s", brief(v), describe(t)), Next: "give a value of that type"}
}

func describe(t schema.Type) string {
	switch t.Kind {
	case schema.Int:
		return strings.TrimSuffix("an integer that fits "+t.Format, " that fits ")
	case schema.Float:
		return "a number"
	case schema.Bytes:
		return "base64 text"
	case schema.Struct:
		return "an object"
	}
	return "a " + string(t.Kind)
}

// brief shows a value in an error, with secrets masked.
func brief(v value.Value) string {
	if text := []rune(v.String()); len(text) > 100 {
		return string(text[:100]) + "…"
	}
	return v.String()
}
