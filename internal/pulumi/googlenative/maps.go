package googlenative

import (
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// retype converts each value of each map inside v, whose names are the wire's. The
// SDKs declare every map as one of strings, so other values travel as JSON text.
func (k resourceType) retype(v value.Value, t schema.Type, convert func(value.Value, schema.Type) value.Value) value.Value {
	switch {
	case v.Kind() == value.KindList && t.Kind == schema.List:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = k.retype(item, *t.Elem, convert)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case v.Kind() == value.KindObject && (t.Kind == schema.Map || t.Kind == schema.Struct):
		out := v.Fields().Clone()
		for key, inner := range out {
			if t.Kind == schema.Map {
				out[key] = convert(inner, *t.Elem)
			} else if f := k.fieldsOf(t).Find(key); f != nil {
				out[key] = k.retype(inner, f.Type, convert)
			}
		}
		return out.Value().SecretIf(v.IsSecret())
	}
	return v
}

func (k resourceType) toText(entry value.Value, t schema.Type) value.Value {
	switch {
	case entry.HasUnknown():
		return value.Unknown().SecretIf(entry.HasSecret())
	case entry.IsNull() || entry.Kind() == value.KindString:
		return entry
	}
	return value.String(string(k.rename(entry, t, toSDK).JSON())).SecretIf(entry.HasSecret())
}

// fromText leaves text as it is where the API takes text, or where it is no JSON.
func (k resourceType) fromText(entry value.Value, t schema.Type) value.Value {
	structured := t.Kind == schema.Struct || t.Elem != nil || t.Kind == schema.Bool
	if entry.Kind() != value.KindString || !structured {
		return entry
	}
	parsed, err := value.ParseJSON([]byte(entry.Text()))
	if err != nil {
		return entry
	}
	return k.rename(parsed, t, toWire).SecretIf(entry.IsSecret())
}
