package auto

import (
	"encoding/json"
	"errors"

	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/value"
)

// Value is JSON-like data, any part of which may be secret or not yet known. It never
// shows a secret until [Value.Reveal] is called. The zero Value is null.
type Value struct {
	// A function, because printers that use reflection cannot look inside one.
	load func() value.Value
}

func wrap(v value.Value) Value { return Value{func() value.Value { return v }} }

func (v Value) tree() value.Value {
	if v.load == nil {
		return value.Value{}
	}
	return v.load()
}

func valuesOf(object value.Object) map[string]Value {
	values := make(map[string]Value, len(object))
	for name, v := range object {
		values[name] = wrap(v)
	}
	return values
}

// Get follows object keys down from v. What is absent is null, and what lies inside a
// secret or an unknown is secret or unknown too.
func (v Value) Get(keys ...string) Value { return wrap(v.tree().Get(keys...)) }

// Items returns a list's elements, or nil if v is no list.
func (v Value) Items() (items []Value) {
	for _, item := range v.tree().Items() {
		items = append(items, wrap(item.SecretIf(v.tree().IsSecret())))
	}
	return items
}

// Keys returns an object's keys, sorted. It is empty if v is no object, or is itself secret.
func (v Value) Keys() []string {
	if v.tree().IsSecret() {
		return nil
	}
	return v.tree().Fields().Keys()
}

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return v.tree().IsNull() }

// HasUnknown reports whether any part of v is one that only the apply will produce.
func (v Value) HasUnknown() bool { return v.tree().HasUnknown() }

// HasSecret reports whether any part of v is secret.
func (v Value) HasSecret() bool { return v.tree().HasSecret() }

// Reveal returns v with its secrets in clear.
func (v Value) Reveal() Value { return wrap(v.tree().Reveal()) }

// String returns a string's contents, and anything else as JSON. It has [secret] and
// [unknown] in the places of those.
func (v Value) String() string {
	text := v.tree().String()
	if text[0] == '"' {
		_ = json.Unmarshal([]byte(text), &text) // it is a JSON string
	}
	return text
}

// MarshalJSON returns v as JSON, with "[secret]" and "[unknown]" in the places of those.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v.tree().String()), nil }

// Decode stores v through a pointer, to a generated plain struct or to any type that
// [json.Unmarshal] could fill. It fails if any part of v is secret or unknown.
func (v Value) Decode(pointer any) error {
	switch {
	case v.HasUnknown():
		return &Error{Cause: errors.New("the value is not known until the apply"), Next: "use Get to reach the parts that are known"}
	case v.HasSecret():
		return &Error{Cause: errors.New("the value holds a secret"), Next: "call Reveal first"}
	}
	return sdk.Decode(v.tree(), pointer)
}
