package kubernetes

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

// Encoded returns an object with its plain text entries where the server keeps them.
func Encoded(object value.Value) value.Value {
	return quirksOf(addressOf(object.Fields(), record{})).encode(object)
}

func (q quirks) encode(object value.Value) value.Value {
	if q.plainText == "" || object.Get(q.plainText).Kind() != value.KindObject {
		return object
	}
	for key := range object.Get(q.plainText).Fields() {
		entry := object.Get(q.plainText, key)
		if entry.Kind() == value.KindString {
			entry = value.String(base64.StdEncoding.EncodeToString([]byte(entry.Text()))).Secret()
		}
		object = object.With(value.Keys(q.encoded, key), entry)
	}
	return object.With(value.Keys(q.plainText), value.Value{})
}

// withPlainText adds the plain text of those encoded entries that the inputs give so.
func (s *subject) withPlainText(object value.Value) value.Value {
	if plain := s.quirks.plainText; plain != "" {
		for key := range s.inputs[plain].Fields() {
			encoded := object.Get(s.quirks.encoded, key)
			if text, err := base64.StdEncoding.DecodeString(encoded.Text()); err == nil && utf8.Valid(text) && !encoded.IsNull() {
				object = object.With(value.Keys(plain, key), value.String(string(text)).Secret())
			}
		}
	}
	return object
}

// respelled returns earlier inputs with each entry in plain text or encoded as the
// subject has it, since the server cannot tell the two apart.
func (s *subject) respelled(earlier value.Value) value.Value {
	plain, encoded := s.quirks.plainText, s.quirks.encoded
	if plain == "" || s.inputs[plain].IsUnknown() || s.inputs[encoded].IsUnknown() {
		return earlier
	}
	earlier = s.withPlainText(s.quirks.encode(earlier))
	for key := range earlier.Get(plain).Fields() {
		// Plain text outranks an encoded entry of the same key, which then means nothing.
		earlier = earlier.With(value.Keys(encoded, key), s.inputs.Get(encoded, key))
	}
	for _, field := range []string{plain, encoded} {
		if earlier.Get(field).IsZero() && s.inputs[field].IsZero() {
			earlier = earlier.With(value.Keys(field), s.inputs[field])
		}
	}
	return earlier
}
