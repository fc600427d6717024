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
	for key := range object.Get(k.PlainText).Fields() {
		entry := object.Get(k.PlainText, key)
		if entry.Kind() == value.KindString {
			entry = value.String(base64.StdEncoding.EncodeToString([]byte(entry.Text()))).Secret()
		}
		object = object.With(value.Keys(k.Encoded, key), entry)
	}
	return object.With(value.Keys(k.PlainText), value.Value{})
}

// WithPlainText adds the plain text of those encoded entries that the inputs give so.
func (k *Kind) WithPlainText(object value.Value, inputs value.Object) value.Value {
	if plain := k.PlainText; plain != "" {
		for key := range inputs[plain].Fields() {
			encoded := object.Get(k.Encoded, key)
			if text, err := base64.StdEncoding.DecodeString(encoded.Text()); err == nil && utf8.Valid(text) && !encoded.IsNull() {
				object = object.With(value.Keys(plain, key), value.String(string(text)).Secret())
			}
		}
	}
	return object
}

// Respelled returns earlier inputs with each entry in plain text or encoded as
// inputs have it, since the server cannot tell the two apart.
func (k *Kind) Respelled(earlier value.Value, inputs value.Object) value.Value {
	plain, encoded := k.PlainText, k.Encoded
	if plain == "" || inputs[plain].IsUnknown() || inputs[encoded].IsUnknown() {
		return earlier
	}
	earlier = k.WithPlainText(k.Encode(earlier), inputs)
	for key := range earlier.Get(plain).Fields() {
		// Plain text outranks an encoded entry of the same key, which then means nothing.
		earlier = earlier.With(value.Keys(encoded, key), inputs.Get(encoded, key))
	}
	for _, field := range []string{plain, encoded} {
		if earlier.Get(field).IsZero() && inputs[field].IsZero() {
			earlier = earlier.With(value.Keys(field), inputs[field])
		}
	}
	return earlier
}
