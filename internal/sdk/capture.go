package sdk

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

// capture copies a Go value, so that later changes to it have no effect.
func capture(v any) template {
	var c capturer
	tree := c.value(reflect.ValueOf(v))
	if c.flaw != nil {
		return template{holes: c.holes, flaw: c.flaw}
	}
	return template{tree: tree, holes: c.holes}
}

type capturer struct {
	walker
	holes []hole
	open  []reference // the pointers, maps and slices that lead to the current value
}

type reference struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (c *capturer) value(v reflect.Value) value.Value {
	if !c.count(1) || !v.IsValid() {
		return value.Value{}
	}
	switch v.Kind() {
	case reflect.Interface:
		return c.value(v.Elem())
	case reflect.Pointer, reflect.Map, reflect.Slice:
		if v.IsNil() || !c.enter(v) {
			return value.Value{}
		}
		defer func() { c.open = c.open[:len(c.open)-1] }()
		if v.Kind() == reflect.Pointer {
			return c.value(v.Elem())
		}
	}
	if isOutput(v.Type()) {
		return c.output(v)
	}
	if tree, ok := c.marshaled(v); ok {
		return tree
	}
	return c.plain(v)
}

func (c *capturer) enter(v reflect.Value) bool {
	ref := reference{address: v.Pointer(), of: v.Type()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
	}
	if slices.Contains(c.open, ref) {
		c.fail("the value contains itself", "break the cycle")
		return false
	}
	c.open = append(c.open, ref)
	return true
}

func (c *capturer) output(v reflect.Value) value.Value {
	output := v.Convert(reflect.TypeFor[Output]()).Interface().(Output)
	if output.node == nil {
		return value.Value{}
	}
	c.holes = append(c.holes, hole{output, v.Type()})
	return placeholder(len(c.holes) - 1)
}

// marshaled captures a value that knows its own JSON or text, such as a time.Time.
func (c *capturer) marshaled(v reflect.Value) (tree value.Value, ok bool) {
	if v.CanAddr() {
		v = v.Addr()
	}
	if v.NumMethod() == 0 || !v.CanInterface() {
		return tree, false
	}
	switch v.Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler, json.Number, *json.Number:
	default:
		return tree, false
	}
	data, err := json.Marshal(v.Interface())
	if err == nil {
		tree, err = value.ParseJSON(data)
	}
	if err != nil {
		c.fail(err.Error(), "")
	}
	c.text(string(data))
	return tree, true
}

func (c *capturer) plain(v reflect.Value) value.Value {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return value.String(c.text(v.String()))
	case kind == reflect.Bool:
		return value.Bool(v.Bool())
	case v.CanInt():
		return value.Int(v.Int())
	case v.CanUint():
		return number(v.Uint())
	case v.CanFloat():
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
		return value.Float(shortest)
	case isBytes(v.Type()):
		return value.String(c.text(base64.StdEncoding.EncodeToString(v.Bytes())))
	case kind == reflect.Slice || kind == reflect.Array:
		return c.list(v)
	case kind == reflect.Map:
		return c.entries(v)
	case kind == reflect.Struct:
		return c.fields(v)
	}
	c.fail(fmt.Sprintf("a %s has no JSON form", v.Type()), "")
	return value.Value{}
}

func number(n uint64) value.Value {
	v, _ := value.FromAny(n)
	return v
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func (c *capturer) text(s string) string {
	if c.count(len(s)) && c.flaw == nil {
		if f := checkText(s); f != nil {
			c.fail(f.cause, f.next)
		}
	}
	return s
}

func checkText(s string) *flaw {
	switch {
	case !utf8.ValidString(s):
		return &flaw{cause: "the text is not valid UTF-8", next: "use a bytes field for binary data, or encode it as base64"}
	case strings.Contains(s, printedOutput):
		return &flaw{
			cause: "the text was made by printing an Output, whose value is not known yet",
			next:  "build it with purlin.Sprintf or purlin.Apply",
		}
	}
	return nil
}

// child captures a member, and reports whether to keep it. What is unset is left
// out, but a nil in an any is JSON's null.
func (c *capturer) child(step value.Step, v reflect.Value) (value.Value, bool) {
	c.at = append(c.at, step)
	if key, ok := step.Key(); ok {
		c.text(key)
	}
	tree := c.value(v)
	c.at = c.at[:len(c.at)-1]
	if !tree.IsNull() {
		return tree, true
	}
	return tree, v.Type() == reflect.TypeFor[any]() && v.IsNil()
}

func (c *capturer) list(v reflect.Value) value.Value {
	items := make([]value.Value, 0, min(v.Len(), 1024))
	for i := 0; i < v.Len() && c.flaw == nil; i++ {
		if item, keep := c.child(value.Index(i), v.Index(i)); keep {
			items = append(items, item)
		}
	}
	return value.List(items...)
}

func (c *capturer) entries(v reflect.Value) value.Value {
	object := make(value.Object, v.Len())
	for entry := v.MapRange(); entry.Next() && c.flaw == nil; {
		key := entry.Key().String()
		if entry.Key().Kind() != reflect.String {
			key = c.value(entry.Key()).Text()
			if key == "" || isOutput(v.Type().Key()) {
				c.fail(fmt.Sprintf("a %s cannot be a key", v.Type().Key()), "use strings as keys")
			}
		}
		if item, keep := c.child(value.Key(key), entry.Value()); keep {
			object[key] = item
		}
	}
	return object.Value()
}

func (c *capturer) fields(v reflect.Value) value.Value {
	object := value.Object{}
	eachField(v, func(f field) {
		if !f.omitted() {
			if item, keep := c.child(value.Key(f.name), f.marked()); keep {
				object[f.name] = item
			}
		}
		if constant, ok := f.tag.Lookup("const"); ok && object[f.name].IsNull() {
			object[f.name] = value.String(constant)
		}
		if required, ok := f.tag.Lookup("required"); ok {
			c.require(object[f.name], f, required)
		}
	})
	return object.Value()
}

// marked returns the field's value, as a secret if it is a generated argument whose tag says so.
func (f field) marked() reflect.Value {
	if f.value.Kind() != reflect.Interface || f.tag.Get("secret") != "true" || f.value.IsNil() {
		return f.value
	}
	return reflect.ValueOf(Secret(f.value.Interface()))
}

// require checks a required tag: "true", or the member of the field that must be set too.
func (c *capturer) require(v value.Value, f field, required string) {
	path := value.Keys(f.name)
	if required != "true" && !isPlaceholder(v) {
		v, path = v.Get(required), value.Keys(f.name, required)
	}
	if !v.IsNull() || c.flaw != nil {
		return
	}
	c.flaw = &flaw{c.at.Append(path...), "this argument is required", "set it"}
	if f.value.Kind() == reflect.Interface && !f.value.IsNil() && isOutput(f.value.Elem().Type()) {
		c.flaw.cause += ", and its Output is absent: a secret setting that is not set, or an Output that was never assigned"
		c.flaw.next = "give that a value, or a fallback with purlin.OrElse"
	}
}
