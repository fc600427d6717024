package model

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Shape is what a type's schema says of its fields.
type Shape struct {
	api      *schema.API
	Args     schema.Fields
	Object   string        // the type of a read
	Outputs  schema.Fields // its fields
	patterns sync.Map      // by source: *regexp.Regexp
}

func (s *Shape) isZero(path value.Path, v value.Value) bool {
	return v.IsZero() || v.Text() == "0" && s.fieldAt(path).Type.Kind == schema.Int
}

// inEntry reports whether path is a key of a map, whose presence counts whatever its value.
func (s *Shape) inEntry(path value.Path) bool {
	return len(path) > 1 && s.fieldAt(path[:len(path)-1]).Type.Kind == schema.Map
}

// Fields returns the fields of a named object type.
func (s *Shape) Fields(ref string) schema.Fields { return s.api.Fields(ref) }

// child returns the field one step inside a value of type t. What the schema does
// not describe is free-form.
func (s *Shape) child(t schema.Type, step value.Step) schema.Field {
	if t.Elem != nil {
		return schema.Field{Type: *t.Elem}
	}
	key, _ := step.Key()
	if f := s.Fields(t.Ref).Find(key); f != nil {
		return *f
	}
	return schema.Field{Type: schema.Type{Kind: schema.Any}}
}

// fieldAt returns the input at path, with the flags that it inherits.
func (s *Shape) fieldAt(path value.Path) schema.Field {
	top := cmp.Or(s.Args.Find(path.Top()), s.Outputs.Find(path.Top()))
	if top == nil {
		return schema.Field{Type: schema.Type{Kind: schema.Any}}
	}
	f := *top
	for _, step := range path[1:] {
		inherited := f.Flags & (schema.InputOnly | schema.Immutable | schema.Parameter)
		f = s.child(f.Type, step)
		f.Flags |= inherited
	}
	return f
}

// InBody reports whether an argument is a field of the resource as it is sent.
func (s *Shape) InBody(name string) bool {
	arg := s.Args.Find(name)
	return arg != nil && !arg.Flags.Has(schema.Parameter)
}

// matches reports whether text fits a pattern. One that Go cannot read is left to the service.
func (s *Shape) matches(pattern, text string) bool {
	stored, ok := s.patterns.Load(pattern)
	if !ok {
		compiled, _ := regexp.Compile(`^(?:` + pattern + `)$`)
		stored, _ = s.patterns.LoadOrStore(pattern, compiled)
	}
	compiled := stored.(*regexp.Regexp)
	return pattern == "" || compiled == nil || compiled.MatchString(text)
}

// prune returns v without the fields that drop selects, at any depth. A field that
// the schema lacks is passed to it as nil.
func (s *Shape) prune(v value.Value, t schema.Type, drop func(*schema.Field) bool) value.Value {
	switch {
	case v.Kind() == value.KindList && t.Elem != nil:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = s.prune(item, *t.Elem, drop)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && (t.Kind == schema.Struct || t.Kind == schema.Map):
		out := value.Object{}
		for key, field := range v.Fields() {
			if !field.IsNull() && (t.Kind == schema.Map || !drop(s.Fields(t.Ref).Find(key))) {
				out[key] = s.prune(field, s.child(t, value.Key(key)).Type, drop)
			}
		}
		return out.Value().SecretIf(v.IsSecret())
	}
	return v
}

// noInput selects what a program cannot set.
func noInput(f *schema.Field) bool { return f == nil || f.Flags.Has(schema.OutputOnly|schema.Lock) }

// noRequest selects what a write must leave out. A field newer than the schema is
// sent back, or a whole update would reset it.
func noRequest(f *schema.Field) bool {
	return f != nil && f.Flags.Has(schema.OutputOnly) && !f.Flags.Has(schema.Lock)
}

// markSecrets marks what the schema calls secret.
func (s *Shape) markSecrets(live value.Object) value.Object {
	marked := live.Clone()
	live.Value().Walk(func(at value.Path, v value.Value) bool {
		secret := len(at) > 0 && s.fieldAt(at).Flags.Has(schema.Secret)
		if secret && !v.IsNull() {
			marked = marked.With(at, v.Secret())
		}
		return !secret
	})
	return marked
}

// asInput returns a live value as a program would give it.
func (s *Shape) asInput(path value.Path, live value.Value) value.Value {
	return s.prune(live, s.fieldAt(path).Type, noInput)
}

// withoutArguments returns the read that stored outputs were made from.
func (s *Shape) withoutArguments(outputs value.Object) value.Object {
	live := outputs.Clone()
	for name := range outputs {
		if s.Args.Find(name) != nil && s.Outputs.Find(name) == nil {
			delete(live, name)
		}
	}
	return live
}

// isMarker reports whether a type is a structure without fields, whose presence is all that it says.
func (s *Shape) isMarker(t schema.Type) bool {
	return t.Kind == schema.Struct && len(s.Fields(t.Ref)) == 0
}

func (s *Shape) isFreeText(path value.Path, v value.Value) bool {
	t := s.fieldAt(path).Type
	isText := t.Kind == schema.String || t.Kind == schema.Bytes || t.Kind == schema.Any
	return isText && v.Kind() == value.KindString && t.Enum == nil && t.Format != "google-duration"
}

// ResourceIn returns the object that the last reply to a write shows, if it shows it.
func (s *Shape) ResourceIn(m *schema.Method, reply value.Value) value.Object {
	switch {
	case m.Operation == "" && m.Response == s.Object:
		return reply.Fields()
	case m.Operation == schema.LongRunning && isOfType(reply.Get("response"), s.Object):
		return reply.Get("response").Fields()
	}
	return nil
}

// withLocks copies a read's etags and fingerprints into a body, wherever it has a place for them.
func (s *Shape) withLocks(body value.Object, fields schema.Fields, read value.Object) value.Object {
	body = body.Clone()
	for _, f := range fields {
		switch inner := body[f.Name]; {
		case read[f.Name].IsNull():
		case f.Flags.Has(schema.Lock):
			body[f.Name] = read[f.Name]
		case f.Type.Kind == schema.Struct && inner.Kind() == value.KindObject:
			body[f.Name] = s.withLocks(inner.Fields(), s.Fields(f.Type.Ref), read[f.Name].Fields()).Value().SecretIf(inner.IsSecret())
		}
	}
	return body
}

// HoldsSecret reports whether any part of an object, which may be nil, is secret.
func HoldsSecret(object *provider.Object) bool {
	return object != nil && value.List(object.Inputs.Value(), object.Outputs.Value(), object.Private.Value()).HasSecret()
}

// HasSecretField reports whether the schema calls any of the fields secret, at any depth. Seen holds the types already visited.
func (s *Shape) HasSecretField(fields schema.Fields, seen map[string]bool) bool {
	return slices.ContainsFunc(fields, func(f schema.Field) bool {
		t := f.Type.Innermost()
		first := !seen[t.Ref]
		seen[t.Ref] = true
		return f.Flags.Has(schema.Secret) || first && s.HasSecretField(s.Fields(t.Ref), seen)
	})
}

// arguments returns the inputs that are outputs as they stand, since no read has such a field.
func (s *Shape) arguments(inputs value.Object) value.Object {
	outputs := value.Object{}
	for name, input := range inputs {
		if s.Outputs.Find(name) == nil {
			outputs[name] = input
		}
	}
	return outputs
}

// placeIn follows a path into a type of request.
func (s *Shape) placeIn(request, text string) (path value.Path, t schema.Type, ok bool) {
	path, err := value.ParsePath(text)
	t = schema.Type{Kind: schema.Struct, Ref: request}
	for _, step := range path {
		if key, _ := step.Key(); t.Kind == schema.Struct && s.Fields(t.Ref).Find(key) == nil {
			return nil, t, false
		}
		t = s.child(t, step).Type
	}
	return path, t, err == nil && len(path) > 0
}
