// Package coerce checks a program's inputs against a schema and puts them in the form
// that the service takes. It reports every problem, not only the first, and no
// message shows a secret. What differs between services is in Options.
package coerce

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options describe one service. API, Scalar and Wording are required.
type Options struct {
	API *schema.API
	// Scalar returns v in the wire form of t, or false if v is not of that type.
	Scalar func(v value.Value, t schema.Type) (value.Value, bool)
	// Validate is asked about each scalar of the right type. v is marked secret if a message must
	// mask it, and at is valid only during the call. A problem's Field is filled in afterwards.
	Validate func(at value.Path, v value.Value, t schema.Type) []*diag.Error
	// EnumsOnly says that Validate judges nothing but enums, so that plain text can pass unseen.
	EnumsOnly bool
	// MayOmit excuses a required field that is not set. at is the field's path.
	MayOmit func(at value.Path, field schema.Field) bool
	// Ignored are top-level fields that are no inputs, and are dropped without complaint.
	Ignored schema.Fields

	MarkSecrets   bool // a field that the schema calls secret is marked so in the result, not only masked in messages
	FillConstants bool // an unset constant, such as kind, gets its value
	TrustOpen     bool // an object that allows unlisted fields is passed on unchecked

	Wording Wording
}

// Wording is how a service's problems read.
type Wording struct {
	// WrongType describes a value that Scalar refused.
	WrongType func(v value.Value, t schema.Type) *diag.Error
	// Required is the cause given for a required field that is not set.
	Required string
	// Owner fills "… has no such field". If empty, the object's name does.
	Owner string
	// UnknownField is the next step for an unknown field that resembles no known one.
	UnknownField string
}

// Object coerces inputs, which have the fields of described. Nulls and fields that only
// the service sets are dropped. Unknown values pass. Each problem is a *diag.Error.
func Object(inputs value.Object, described *schema.Object, options Options) (value.Object, []error) {
	w := walker{Options: options}
	coerced := w.object(place{path: make(value.Path, 0, 8)}, inputs.Value(), described)
	return coerced, w.problems
}

type walker struct {
	Options
	problems []error
}

// place is where the walk is.
type place struct {
	path   value.Path
	masked bool // the schema calls this field secret, or one around it
	// secretMap is the path of the secret map around this place, if any. Problems
	// are reported there, since the map's keys are secret too.
	secretMap value.Path
}

func (p place) child(step value.Step) place {
	p.path = append(p.path, step)
	return p
}

func (w *walker) report(at place, problem *diag.Error) {
	problem.Field = at.path.String()
	if at.secretMap != nil {
		problem.Field = at.secretMap.String()
	}
	w.problems = append(w.problems, problem)
}

func (w *walker) value(at place, v value.Value, t schema.Type) value.Value {
	switch {
	case v.IsUnknown(), v.Kind() == value.KindSealed, t.Kind == schema.Any, t.Kind == "":
		return v
	case t.Kind == schema.Struct && v.Kind() == value.KindObject:
		return w.structure(at, v, w.API.Objects[t.Ref])
	case t.Kind == schema.Map && v.Kind() == value.KindObject:
		return withSecrecyOf(v, w.entries(at, v, elementOf(t)))
	case t.Kind == schema.List && v.Kind() == value.KindList:
		return withSecrecyOf(v, w.items(at, v, elementOf(t)))
	}
	return w.scalar(at, v, t)
}

func elementOf(t schema.Type) schema.Type {
	if t.Elem == nil {
		return schema.Type{Kind: schema.Any}
	}
	return *t.Elem
}

func (w *walker) structure(at place, v value.Value, described *schema.Object) value.Value {
	if described == nil {
		described = &schema.Object{Open: true}
	}
	if described.Open && w.TrustOpen {
		return v
	}
	return withSecrecyOf(v, w.object(at, v, described).Value())
}

// unchanged reports whether a rebuilt list or object has the very children of the original.
func unchanged(original, rebuilt value.Value) bool {
	same := func(a, b value.Value) bool {
		isContainer := a.Kind() == value.KindList || a.Kind() == value.KindObject
		if isContainer {
			return value.Shared(a, b) && a.IsSecret() == b.IsSecret()
		}
		return value.Identical(a, b)
	}
	return maps.EqualFunc(original.Fields(), rebuilt.Fields(), same) && slices.EqualFunc(original.Items(), rebuilt.Items(), same)
}

// setByService are the flags of the fields that are never inputs.
const setByService = schema.OutputOnly | schema.Lock

func (w *walker) object(at place, v value.Value, described *schema.Object) value.Object {
	out := make(value.Object, len(v.Fields()))
	for _, key := range v.Fields().Keys() {
		given, field := v.Get(key), described.Fields.Find(key)
		switch {
		case given.IsNull():
		case field != nil && field.Flags.Has(setByService):
		case field != nil:
			out[key] = w.field(at.child(value.Key(key)), given, field)
		case len(at.path) == 0 && w.Ignored.Find(key) != nil:
		case described.Open:
			out[key] = given
		default:
			w.report(at.child(value.Key(key)), w.Wording.unknownField(key, described))
		}
	}
	w.complete(at, out, described.Fields)
	return out
}

func (w *walker) field(at place, v value.Value, field *schema.Field) value.Value {
	if field.Flags.Has(schema.Secret) {
		at.masked = true
		v = v.SecretIf(w.MarkSecrets)
	}
	return w.value(at, v, field.Type)
}

// complete fills in the constants that out lacks, and reports the required fields that it lacks.
func (w *walker) complete(at place, out value.Object, fields schema.Fields) {
	for _, field := range fields {
		switch {
		case !field.Flags.Has(schema.Constant | schema.Required), field.Flags.Has(setByService):
		case !out[field.Name].IsNull():
		case field.Flags.Has(schema.Constant) && w.FillConstants:
			out[field.Name] = value.String(field.Default)
		case field.Flags.Has(schema.Required):
			missing := at.child(value.Key(field.Name))
			if w.MayOmit == nil || !w.MayOmit(missing.path, field) {
				w.report(missing, &diag.Error{Cause: errors.New(w.Wording.Required), Next: "set it"})
			}
		}
	}
}

func (w *walker) entries(at place, v value.Value, element schema.Type) value.Value {
	if v.IsSecret() && at.secretMap == nil {
		at.secretMap = slices.Clone(at.path)
	}
	if element.Kind == schema.String && w.EnumsOnly && isPlainText(v, element) {
		return v // labels and data are most of many objects, and need no copy
	}
	out := make(value.Object, len(v.Fields()))
	for _, key := range v.Fields().Keys() {
		if entry := v.Get(key); !entry.IsNull() {
			out[key] = w.value(at.child(value.Key(key)), entry, element)
		}
	}
	return out.Value()
}

func (w *walker) items(at place, v value.Value, element schema.Type) value.Value {
	items := make([]value.Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = w.value(at.child(value.Index(i)), item.SecretIf(v.IsSecret()), element)
	}
	return value.List(items...)
}

func (w *walker) scalar(at place, v value.Value, t schema.Type) value.Value {
	wire, ok := w.Scalar(v, t)
	if !ok {
		w.report(at, w.Wording.WrongType(v.SecretIf(at.masked), t))
		return v
	}
	wire = wire.SecretIf(v.IsSecret())
	if w.Validate != nil {
		for _, problem := range w.Validate(at.path, wire.SecretIf(at.masked), t) {
			w.report(at, problem)
		}
	}
	return wire
}

// withSecrecyOf marks a rebuilt container once, not at each level, if the original was secret.
func withSecrecyOf(original, rebuilt value.Value) value.Value {
	if original.IsSecret() {
		return rebuilt.Reveal().Secret()
	}
	if unchanged(original, rebuilt) { // so that a large tree is not held twice
		return original
	}
	return rebuilt
}

func (w Wording) unknownField(key string, described *schema.Object) *diag.Error {
	names := make([]string, len(described.Fields))
	for i, field := range described.Fields {
		names[i] = field.Name
	}
	next := w.UnknownField
	if nearest := diag.Nearest(key, names); nearest != "" {
		next = "did you mean " + nearest + "?"
	}
	return &diag.Error{Cause: fmt.Errorf("%s has no such field", cmp.Or(w.Owner, described.Name)), Next: next}
}

// isPlainText reports whether a map of strings is in wire form as it is.
func isPlainText(v value.Value, element schema.Type) bool {
	if v.IsSecret() || element.Format != "" || len(element.Enum) > 0 {
		return false
	}
	for _, entry := range v.Fields() {
		if entry.Kind() != value.KindString {
			return false
		}
	}
	return true
}
