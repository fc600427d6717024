// Package value is the property tree that programs, the engine, providers and
// state exchange: JSON, plus values that are unknown or secret.
//
// Trees are shared and never changed in place. Methods that edit return a copy
// of the nodes along the edited path.
package value

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of value.
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindList
	KindObject
	KindUnknown // a value that only the apply will produce
	KindSealed  // an encrypted secret
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "list", "object", "unknown", "encrypted secret"}[k]
}

// Value is one node of a tree. The zero Value is null, which stands for absent.
// Accessors see through secrecy, and a child taken from a secret is secret.
type Value struct {
	kind   Kind
	secret bool
	text   string // a string, a number's or boolean's JSON, or a ciphertext
	nested any    // []Value or Object
}

// Object is a set of named values.
type Object map[string]Value

// Bool returns a boolean value.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// Int returns a number value.
func Int(n int64) Value { return Value{kind: KindNumber, text: strconv.FormatInt(n, 10)} }

// Float returns a number value, equal to Int's when f is whole. JSON has no NaN
// or infinity, so those become the strings that Google's APIs use for them.
func Float(f float64) Value {
	switch {
	case math.IsNaN(f):
		return String("NaN")
	case math.IsInf(f, 1):
		return String("Infinity")
	case math.IsInf(f, -1):
		return String("-Infinity")
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return Int(int64(f))
	}
	return Value{kind: KindNumber, text: strconv.FormatFloat(f, 'g', -1, 64)}
}

// String returns a string value.
func String(s string) Value { return Value{kind: KindString, text: s} }

// List returns a list value.
func List(items ...Value) Value { return Value{kind: KindList, nested: items} }

// Unknown returns a value that is not known until the apply.
func Unknown() Value { return Value{kind: KindUnknown} }

// Sealed returns an encrypted secret.
func Sealed(ciphertext string) Value { return Value{kind: KindSealed, secret: true, text: ciphertext} }

// Value returns o as a value.
func (o Object) Value() Value { return Value{kind: KindObject, nested: o} }

// Keys returns the names in o, sorted.
func (o Object) Keys() []string { return o.appendKeys(nil) }

func (o Object) appendKeys(empty []string) []string {
	keys := slices.Grow(empty, len(o))
	for key := range o {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Clone returns a shallow copy of o that is never nil.
func (o Object) Clone() Object {
	if o == nil {
		return Object{}
	}
	return maps.Clone(o)
}

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsUnknown reports whether v itself is unknown.
func (v Value) IsUnknown() bool { return v.kind == KindUnknown }

// IsZero reports whether v is null, false, 0 or empty.
func (v Value) IsZero() bool {
	switch v.kind {
	case KindBool:
		return !v.Bool()
	case KindNumber:
		return v.text == "0"
	case KindUnknown:
		return false
	}
	return v.text == "" && len(v.Items()) == 0 && len(v.Fields()) == 0
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.kind == KindBool && v.text == "true" }

// Text returns a string's contents, the JSON of a number or boolean, or a sealed
// value's ciphertext. It is empty for other kinds.
func (v Value) Text() string { return v.text }

// Int returns v as an integer, be it a number or a string of digits.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(v.text, 10, 64)
	return n, err == nil
}

// Float returns v as a float, be it a number or a numeric string.
func (v Value) Float() (float64, bool) {
	f, err := strconv.ParseFloat(v.text, 64)
	return f, err == nil
}

// Items returns a list's elements as stored, without the list's own secrecy.
func (v Value) Items() []Value {
	items, _ := v.nested.([]Value)
	return items
}

// Fields returns an object's fields as stored, without the object's own secrecy.
func (v Value) Fields() Object {
	fields, _ := v.nested.(Object)
	return fields
}

// Get follows object keys down from v. What is absent is null, and what lies
// inside an unknown is unknown.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		v = v.child(Key(key))
	}
	return v
}

// Get follows object keys down from o.
func (o Object) Get(keys ...string) Value { return o.Value().Get(keys...) }

// Transform rebuilds v from the top down. Where visit returns true its result
// stands for the node; elsewhere the node's children are visited. The path is
// valid only during the call.
func (v Value) Transform(visit func(Path, Value) (Value, bool)) Value {
	return v.transform(make(Path, 0, 8), visit)
}

func (v Value) transform(at Path, visit func(Path, Value) (Value, bool)) Value {
	if replaced, done := visit(at, v); done {
		return replaced
	}
	switch v.kind {
	case KindList:
		items := make([]Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = item.transform(append(at, Index(i)), visit)
		}
		v.nested = items
	case KindObject:
		fields := make(Object, len(v.Fields()))
		for key, field := range v.Fields() {
			fields[key] = field.transform(append(at, Key(key)), visit)
		}
		v.nested = fields
	}
	return v
}

// Walk visits v from the top down, and leaves out the children of a node for which
// visit returns false. The path is valid only during the call.
func (v Value) Walk(visit func(Path, Value) bool) { v.walk(make(Path, 0, 8), visit) }

func (v Value) walk(at Path, visit func(Path, Value) bool) {
	if !visit(at, v) {
		return
	}
	for i, item := range v.Items() {
		item.walk(append(at, Index(i)), visit)
	}
	for key, field := range v.Fields() {
		field.walk(append(at, Key(key)), visit)
	}
}

// Contains reports whether match holds for v or any value inside it.
func (v Value) Contains(match func(Value) bool) bool {
	if found := match(v); found || v.nested == nil {
		return found
	}
	for _, item := range v.Items() {
		if item.Contains(match) {
			return true
		}
	}
	for _, field := range v.Fields() {
		if field.Contains(match) {
			return true
		}
	}
	return false
}

// HasUnknown reports whether any part of v is unknown.
func (v Value) HasUnknown() bool { return v.Contains(Value.IsUnknown) }

// Depth returns how many steps lead from v to its deepest value.
func (v Value) Depth() (depth int) {
	for _, item := range v.Items() {
		depth = max(depth, item.Depth()+1)
	}
	for _, field := range v.Fields() {
		depth = max(depth, field.Depth()+1)
	}
	return depth
}
