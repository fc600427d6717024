package quirks

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

// Encode returns an object with its plain text entries where the server keeps them.
func (k *Kind) Encode(object value.Value) value.Value {
	if k.PlainText == "" || object.Get(k.PlainText).Kind() != value.KindObject {
		return object
	}
	entries := value.Object{}
	for key := range object.Get(k.PlainText).Fields() {
		entries[key] = object.Get(k.PlainText, key)
		if entries[key].Kind() == value.KindString {
			entries[key] = value.String(base64.StdEncoding.EncodeToString([]byte(entries[key].Text()))).Secret()
		}
	}
	object = withEntries(object, k.Encoded, entries)
	return object.With(value.Keys(k.PlainText), value.Value{})
}

// WithPlainText adds the plain text of those encoded entries that the inputs give so.
func (k *Kind) WithPlainText(object value.Value, inputs value.Object) value.Value {
	if k.PlainText == "" {
		return object
	}
	entries := value.Object{}
	for key := range inputs[k.PlainText].Fields() {
		encoded := object.Get(k.Encoded, key)
		if text, err := base64.StdEncoding.DecodeString(encoded.Text()); err == nil && utf8.Valid(text) && !encoded.IsNull() {
			entries[key] = value.String(string(text)).Secret()
		}
	}
	return withEntries(object, k.PlainText, entries)
}

// withEntries is With for many entries of one map, which it copies once. A null entry is removed.
func withEntries(object value.Value, field string, entries value.Object) value.Value {
	before := object.Get(field)
	if len(entries) == 0 || before.IsUnknown() || before.Kind() == value.KindSealed {
		return object
	}
	fields := before.Fields().Clone()
	for key, entry := range entries {
		fields[key] = entry
		if entry.IsNull() {
			delete(fields, key)
		}
	}
	if before.IsNull() && len(fields) == 0 {
		return object
	}
	return object.With(value.Keys(field), fields.Value().SecretIf(before.IsSecret()))
}

// Respelled returns earlier inputs with each entry in plain text or encoded as
// inputs have it, since the server cannot tell the two apart.
func (k *Kind) Respelled(earlier value.Value, inputs value.Object) value.Value {
	plain, encoded := k.PlainText, k.Encoded
	if plain == "" || inputs[plain].IsUnknown() || inputs[encoded].IsUnknown() {
		return earlier
	}
	earlier = k.WithPlainText(k.Encode(earlier), inputs)
	outranked := value.Object{}
	for key := range earlier.Get(plain).Fields() {
		// Plain text outranks an encoded entry of the same key, which then means nothing.
		outranked[key] = inputs.Get(encoded, key)
	}
	earlier = withEntries(earlier, encoded, outranked)
	for _, field := range []string{plain, encoded} {
		if earlier.Get(field).IsZero() && inputs[field].IsZero() {
			earlier = earlier.With(value.Keys(field), inputs[field])
		}
	}
	return earlier
}
