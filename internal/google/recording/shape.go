package recording

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func structOf(ref string) schema.Type { return schema.Type{Kind: schema.Struct, Ref: ref} }

func (s *subject) fields(ref string) schema.Fields { return s.api.Fields(ref) }

// walk rebuilds a value under the schema's field names. Each field passes through
// visit, with nil if the schema lacks it, and is dropped if the result is null.
func (s *subject) walk(v value.Value, t schema.Type, visit func(value.Value, *schema.Field) value.Value) value.Value {
	switch {
	case v.Kind() == value.KindList && t.Elem != nil:
		var items []value.Value
		for _, item := range v.Items() {
			items = append(items, s.walk(visit(item, &schema.Field{Type: *t.Elem}), *t.Elem, visit))
		}
		return value.List(items...)
	case v.Kind() != value.KindObject ||
		t.Elem == nil && (t.Kind != schema.Struct || s.api.Objects[t.Ref] == nil || s.api.Objects[t.Ref].Open):
		return v
	}
	out := value.Object{}
	for key, inner := range v.Fields() {
		f := s.fieldOf(t, key)
		inner = visit(inner, f)
		if f != nil {
			key, inner = f.Name, s.walk(inner, f.Type, visit)
		}
		if !inner.IsNull() {
			out[key] = inner
		}
	}
	return out.Value()
}

// fieldOf finds a field in camel or snake case, or a map's entry.
func (s *subject) fieldOf(t schema.Type, key string) *schema.Field {
	if t.Elem != nil {
		return &schema.Field{Name: key, Type: *t.Elem}
	}
	fields := s.fields(t.Ref)
	if f := fields.Find(key); f != nil {
		return f
	}
	if i := slices.IndexFunc(fields, func(f schema.Field) bool { return sameWord(f.Name, key) }); i >= 0 {
		return &fields[i]
	}
	return nil
}

func sameWord(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// plain returns a message as Discovery describes it.
func (s *subject) plain(v value.Value, ref string) value.Value {
	return s.walk(v, structOf(ref), func(v value.Value, f *schema.Field) value.Value {
		if f == nil {
			return v
		}
		return s.respell(v, f)
	})
}

// writable returns the part of a message that a program could have given.
func (s *subject) writable(v value.Value, ref string) value.Value {
	return s.walk(s.plain(v, ref), structOf(ref), func(v value.Value, f *schema.Field) value.Value {
		if isClientExtra(v, f) {
			return value.Value{}
		}
		return v
	})
}

// leaves calls visit for each scalar, list and empty object in v.
func leaves(at value.Path, v value.Value, visit func(value.Path, value.Value)) {
	for _, key := range v.Fields().Keys() {
		leaves(at.Append(value.Key(key)), v.Get(key), visit)
	}
	if len(v.Fields()) == 0 && !v.IsNull() && len(at) > 0 {
		visit(at, v)
	}
}

// scalars lists the texts of all the values in v that are not zero.
func scalars(v value.Value) (texts []string) {
	v.Contains(func(inner value.Value) bool {
		if inner.Text() != "" && !inner.IsZero() {
			texts = append(texts, inner.Text())
		}
		return false
	})
	return texts
}
