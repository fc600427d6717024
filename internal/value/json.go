package value

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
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
func FromAny(decoded any) (Value, error) { return fromAny(decoded, 0) }

// JSON returns v as plain JSON with sorted keys and its secrets in clear, for a
// service. Unknown and sealed values become null.
func (v Value) JSON() []byte { return v.encode(plain) }

// String returns v as JSON for people, with secrets masked, so that printing a
// value by accident is harmless.
func (v Value) String() string { return string(v.encode(masked)) }

// GoString keeps %#v from printing secrets.
func (v Value) GoString() string { return v.String() }

// MarshalJSON returns the tagged form. Secrets that are not sealed are in clear.
func (v Value) MarshalJSON() ([]byte, error) { return v.encode(tagged), nil }

// UnmarshalJSON reads the tagged form.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = parse(data, tagged)
	return err
}

// MarshalJSON returns the tagged form.
func (o Object) MarshalJSON() ([]byte, error) { return o.Value().MarshalJSON() }

// AppendJSON appends the tagged form.
func (o Object) AppendJSON(b []byte) []byte { return o.Value().appendJSON(b, tagged) }

// UnmarshalJSON reads the tagged form.
func (o *Object) UnmarshalJSON(data []byte) (err error) {
	*o, err = new(Decoder).Object(data)
	return err
}

func asObject(v Value, err error) (Object, error) {
	isObject := v.kind == KindObject || v.kind == KindNull
	if err == nil && (v.secret || !isObject) {
		return nil, fmt.Errorf("want an object, got %s", v.kind)
	}
	return v.Fields(), err
}

func fromAny(decoded any, depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, tooDeep()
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
		return fromNumber(string(x))
	case []any:
		items := make([]Value, len(x))
		for i, item := range x {
			var err error
			if items[i], err = fromAny(item, depth+1); err != nil {
				return Value{}, err
			}
		}
		return List(items...), nil
	case map[string]any:
		fields := make(Object, len(x))
		for key, field := range x {
			var err error
			if fields[key], err = fromAny(field, depth+1); err != nil {
				return Value{}, err
			}
		}
		return fields.Value(), nil
	}
	return Value{}, fmt.Errorf("a %T has no JSON form", decoded)
}

// encode makes room first, as growing the text bit by bit costs more than writing it.
func (v Value) encode(f form) []byte { return v.appendJSON(make([]byte, 0, v.roughSize()), f) }

func (v Value) roughSize() int {
	const punctuation = 6
	size := len(v.text) + punctuation
	for _, item := range v.Items() {
		size += item.roughSize()
	}
	for key, field := range v.Fields() {
		size += len(key) + field.roughSize()
	}
	return size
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
		for i, key := range v.Fields().appendKeys(make([]string, 0, 16)) {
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

func needsNoEscape(c byte) bool { return ' ' <= c && c < 0x7f && c != '"' && c != '\\' }

// appendString differs from encoding/json in leaving <, > and & readable.
func appendString(b []byte, s string) []byte {
	ordinary := 0
	for ordinary < len(s) && needsNoEscape(s[ordinary]) {
		ordinary++
	}
	b = append(append(b, '"'), s[:ordinary]...)
	for _, r := range s[ordinary:] {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case unicode.IsControl(r):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
