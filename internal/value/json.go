package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on one tree.
const (
	MaxDepth = 200
	MaxBytes = 64 << 20
)

// A tree has two JSON forms. The plain form is what services speak. The tagged
// form is Purlin's own: it adds {"$unknown":true}, {"$secret":V} and
// {"$sealed":"…"}, and doubles the dollar at the start of any other key.
const (
	tagUnknown = "$unknown"
	tagSecret  = "$secret"
	tagSealed  = "$sealed"
)

type form uint8

const (
	plain form = iota
	tagged
	masked
)

// ParseJSON reads plain JSON. Integers keep every digit.
func ParseJSON(data []byte) (Value, error) { return parse(data, plain) }

// FromAny converts what encoding/json or a YAML library decodes into an any.
func FromAny(decoded any) (Value, error) { return fromAny(decoded, plain, 0) }

// JSON returns v as plain JSON with sorted keys and its secrets in clear, for a
// service. Unknown and sealed values become null.
func (v Value) JSON() []byte { return v.appendJSON(nil, plain) }

// String returns v as JSON for people, with secrets masked, so that printing a
// value by accident is harmless.
func (v Value) String() string { return string(v.appendJSON(nil, masked)) }

// GoString keeps %#v from printing secrets.
func (v Value) GoString() string { return v.String() }

// MarshalJSON returns the tagged form. Secrets that are not sealed are in clear.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil, tagged), nil }

// UnmarshalJSON reads the tagged form.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = parse(data, tagged)
	return err
}

// MarshalJSON returns the tagged form.
func (o Object) MarshalJSON() ([]byte, error) { return o.Value().MarshalJSON() }

// UnmarshalJSON reads the tagged form.
func (o *Object) UnmarshalJSON(data []byte) error {
	v, err := parse(data, tagged)
	if err == nil && (v.secret || v.kind != KindObject && v.kind != KindNull) {
		return fmt.Errorf("want an object, got %s", v.kind)
	}
	*o = v.Fields()
	return err
}

func parse(data []byte, f form) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return Value{}, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return Value{}, errors.New("text follows the JSON value")
	}
	return fromAny(decoded, f, 0)
}

func fromAny(decoded any, f form, depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, fmt.Errorf("the value is nested deeper than the limit of %d levels", MaxDepth)
	}
	switch x := decoded.(type) {
	case nil:
		return Value{}, nil
	case bool:
		return Bool(x), nil
	case string:
		return String(x), nil
	case int:
		return Int(int64(x)), nil
	case int64:
		return Int(x), nil
	case uint64:
		return Value{kind: KindNumber, text: strconv.FormatUint(x, 10)}, nil
	case float64:
		return Float(x), nil
	case json.Number:
		if x != "-0" && !strings.ContainsAny(string(x), ".eE") {
			return Value{kind: KindNumber, text: string(x)}, nil
		}
		n, err := x.Float64()
		return Float(n), err
	case []any:
		items := make([]Value, len(x))
		for i, item := range x {
			var err error
			if items[i], err = fromAny(item, f, depth+1); err != nil {
				return Value{}, err
			}
		}
		return List(items...), nil
	case map[string]any:
		return fromMap(x, f, depth)
	}
	return Value{}, fmt.Errorf("a %T has no JSON form", decoded)
}

func fromMap(decoded map[string]any, f form, depth int) (Value, error) {
	fields := make(Object, len(decoded))
	for key, field := range decoded {
		if f == tagged && strings.HasPrefix(key, "$") {
			if !strings.HasPrefix(key, "$$") {
				return fromTag(key, field, len(decoded) == 1, depth)
			}
			key = key[1:]
		}
		var err error
		if fields[key], err = fromAny(field, f, depth+1); err != nil {
			return Value{}, err
		}
	}
	return fields.Value(), nil
}

func fromTag(tag string, payload any, alone bool, depth int) (Value, error) {
	ciphertext, isText := payload.(string)
	switch {
	case alone && tag == tagUnknown && payload == true:
		return Unknown(), nil
	case alone && tag == tagSealed && isText:
		return Sealed(ciphertext), nil
	case alone && tag == tagSecret:
		// The mark is no level of the tree, but a chain of marks must not escape the limit.
		if fields, _ := payload.(map[string]any); fields[tagSecret] != nil {
			depth++
		}
		inner, err := fromAny(payload, tagged, depth)
		return inner.Secret(), err
	}
	return Value{}, fmt.Errorf("the tag %q is unknown or misused", tag)
}

func (v Value) appendJSON(b []byte, f form) []byte {
	switch {
	case f == masked && v.secret:
		return append(b, `"[secret]"`...)
	case f == masked && v.kind == KindUnknown:
		return append(b, `"[unknown]"`...)
	case f == tagged && v.kind == KindSealed:
		return append(appendString(append(b, `{"`+tagSealed+`":`...), v.text), '}')
	case f == tagged && v.secret:
		v.secret = false
		return append(v.appendJSON(append(b, `{"`+tagSecret+`":`...), f), '}')
	case f == tagged && v.kind == KindUnknown:
		return append(b, `{"`+tagUnknown+`":true}`...)
	}
	switch v.kind {
	case KindBool, KindNumber:
		return append(b, v.text...)
	case KindString:
		return appendString(b, v.text)
	case KindList:
		b = append(b, '[')
		for i, item := range v.Items() {
			b = item.appendJSON(appendComma(b, i), f)
		}
		return append(b, ']')
	case KindObject:
		b = append(b, '{')
		for i, key := range v.Fields().Keys() {
			field := v.Fields()[key]
			if f == tagged && strings.HasPrefix(key, "$") {
				key = "$" + key
			}
			b = field.appendJSON(append(appendString(appendComma(b, i), key), ':'), f)
		}
		return append(b, '}')
	}
	return append(b, "null"...)
}

func appendComma(b []byte, position int) []byte {
	if position == 0 {
		return b
	}
	return append(b, ',')
}

// appendString differs from encoding/json in leaving <, > and & readable.
func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case r < ' ' || r >= 0x7f && r <= 0x9f:
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
