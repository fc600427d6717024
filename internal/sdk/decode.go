package sdk

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

// decoder reads trees into Go values, going by the Go type: a number may come as a
// string, and the reverse. Its flaws never quote a value, which may be secret.
type decoder struct {
	// typed is set for what a person typed. A list or object may then be JSON text,
	// and a key that matches no field is a mistake.
	typed bool
}

// Decode reads a tree into what pointer points to.
func Decode(v value.Value, pointer any) error {
	target := reflect.ValueOf(pointer)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot decode into %T: it takes a pointer that is not nil", pointer)
	}
	if f := (decoder{}).decode(v, target.Elem()); f != nil {
		return f
	}
	return nil
}

// store puts the cell's value in target.
func (c cell) store(target reflect.Value) *flaw {
	switch native := reflect.ValueOf(c.native); {
	case native.IsValid() && native.Type().AssignableTo(target.Type()):
		target.Set(native)
		return nil
	case c.items != nil && target.Kind() == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), len(c.items), len(c.items)))
		for i, item := range c.items {
			if f := item.store(target.Index(i)); f != nil {
				return f.under(value.Index(i))
			}
		}
		return nil
	case c.flaw != nil:
		return c.flaw
	}
	return decoder{}.decode(c.value, target)
}

func (d decoder) decode(v value.Value, target reflect.Value) *flaw {
	switch kind := target.Kind(); {
	case v.IsNull():
		return nil
	case v.Kind() == value.KindSealed, v.IsUnknown():
		return mismatch(v, target)
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return d.decode(v, target.Elem())
	case kind == reflect.Interface && target.NumMethod() == 0:
		target.Set(reflect.ValueOf(untyped(v)))
		return nil
	}
	ok := false
	switch target.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		ok = json.Unmarshal(v.JSON(), target.Addr().Interface()) == nil
	default:
		if isComposite(target.Type()) {
			return d.composite(v, target)
		}
		ok = v.Kind() != value.KindList && v.Kind() != value.KindObject && d.scalar(v.Text(), target)
	}
	if !ok {
		return mismatch(v, target)
	}
	return nil
}

// isComposite reports whether a Go type is read from a list or an object.
func isComposite(t reflect.Type) bool {
	if t.Kind() == reflect.Slice {
		return !isBytes(t)
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Map
}

func mismatch(v value.Value, target reflect.Value) *flaw {
	return &flaw{cause: fmt.Sprintf("this %s cannot be read as %s", v.Kind(), target.Type())}
}

func (d decoder) scalar(text string, target reflect.Value) bool {
	var err error
	switch {
	case target.Kind() == reflect.String:
		target.SetString(text)
	case target.Kind() == reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		target.SetBool(b)
	case target.CanInt():
		var n int64
		n, err = d.integer(text, target.Type())
		target.SetInt(n)
	case target.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, target.Type().Bits())
		target.SetUint(n)
	case target.CanFloat():
		var f float64
		f, err = strconv.ParseFloat(text, target.Type().Bits())
		target.SetFloat(f)
	case isBytes(target.Type()):
		var data []byte
		data, err = value.DecodeBytes(text)
		target.SetBytes(data)
	default:
		return false
	}
	return err == nil
}

func (d decoder) integer(text string, t reflect.Type) (int64, error) {
	if t == reflect.TypeFor[time.Duration]() && d.typed {
		duration, err := time.ParseDuration(text)
		return int64(duration), err
	}
	n, err := strconv.ParseInt(text, 10, t.Bits())
	if err != nil && !d.typed && t.Bits() == 64 {
		// Google's ids are unsigned. Keeping the bits lets uint64(id) give them back.
		unsigned, err := strconv.ParseUint(text, 10, 64)
		return int64(unsigned), err
	}
	return n, err
}

func (d decoder) composite(v value.Value, target reflect.Value) *flaw {
	if d.typed && v.Kind() == value.KindString {
		if parsed, err := value.ParseJSON([]byte(v.Text())); err == nil {
			v = parsed
		}
	}
	switch t := target.Type(); {
	case t.Kind() == reflect.Slice && v.Kind() == value.KindList:
		target.Set(reflect.MakeSlice(t, len(v.Items()), len(v.Items())))
		for i, item := range v.Items() {
			if f := d.decode(item, target.Index(i)); f != nil {
				return f.under(value.Index(i))
			}
		}
		return nil
	case t.Kind() == reflect.Map && v.Kind() == value.KindObject:
		return d.entries(v.Fields(), target)
	case t.Kind() == reflect.Struct && v.Kind() == value.KindObject:
		return d.fields(v.Fields(), target)
	}
	return mismatch(v, target)
}

func (d decoder) entries(object value.Object, target reflect.Value) *flaw {
	t := target.Type()
	target.Set(reflect.MakeMapWithSize(t, len(object)))
	for _, name := range object.Keys() {
		key, item := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		f := d.decode(value.String(name), key)
		if f == nil {
			f = d.decode(object[name], item)
		}
		if f != nil {
			return f.under(value.Key(name))
		}
		target.SetMapIndex(key, item)
	}
	return nil
}

func (d decoder) fields(object value.Object, target reflect.Value) (first *flaw) {
	var names []string
	unused := object.Clone()
	eachField(target, func(f field) {
		names = append(names, f.name)
		key := f.name
		if _, exact := object[key]; !exact && d.typed {
			key = matchFold(unused, key)
		}
		delete(unused, key)
		if first == nil && f.value.CanSet() {
			first = d.decode(object[key], f.value).under(value.Key(key))
		}
	})
	if first == nil && d.typed && len(unused) > 0 {
		return &flaw{value.Keys(unused.Keys()[0]), "there is no such field", "use one of " + strings.Join(names, ", ")}
	}
	return first
}

func matchFold(object value.Object, name string) string {
	for _, key := range object.Keys() {
		if strings.EqualFold(key, name) {
			return key
		}
	}
	return name
}

// untyped returns v as encoding/json would, except that whole numbers stay whole.
func untyped(v value.Value) any {
	switch v.Kind() {
	case value.KindBool:
		return v.Bool()
	case value.KindString:
		return v.Text()
	case value.KindNumber:
		if n, ok := v.Int(); ok {
			return n
		}
		if n, err := strconv.ParseUint(v.Text(), 10, 64); err == nil {
			return n
		}
		f, _ := v.Float()
		return f
	case value.KindList:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = untyped(item)
		}
		return items
	case value.KindObject:
		object := make(map[string]any, len(v.Fields()))
		for key, item := range v.Fields() {
			object[key] = untyped(item)
		}
		return object
	}
	return nil
}
