package google

import (
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// prune returns v without the fields that drop selects, at any depth. A field that
// the schema lacks is passed to it as nil.
func (k *kind) prune(v value.Value, t schema.Type, drop func(*schema.Field) bool) value.Value {
	switch {
	case v.Kind() == value.KindList && t.Elem != nil:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = k.prune(item, *t.Elem, drop)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && (t.Kind == schema.Struct || t.Kind == schema.Map):
		out := value.Object{}
		for key, field := range v.Fields() {
			if !field.IsNull() && (t.Kind == schema.Map || !drop(k.fields(t.Ref).Find(key))) {
				out[key] = k.prune(field, k.child(t, value.Key(key)).Type, drop)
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
func (k *kind) markSecrets(live value.Object) value.Object {
	marked := live.Clone()
	live.Value().Walk(func(at value.Path, v value.Value) bool {
		secret := len(at) > 0 && k.fieldAt(at).Flags.Has(schema.Secret)
		if secret && !v.IsNull() {
			marked = marked.With(at, v.Secret())
		}
		return !secret
	})
	return marked
}
