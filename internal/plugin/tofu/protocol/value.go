package protocol

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// nullValue is a DynamicValue that holds null, which is the same for every type.
var nullValue = []byte{0x0a, 0x01, 0xc0}

// guarded turns a panic into an error: cty panics over some values, such as a list of mixed types or NaN.
// The panic's text may quote a secret, so it is dropped.
func guarded(do func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it is not a valid value")
		}
	}()
	return do()
}

// writer encodes the values of a request and keeps the first error.
type writer struct{ err error }

// value encodes a DynamicValue. The zero cty.Value counts as null.
func (w *writer) value(value cty.Value, want cty.Type) []byte {
	if value.IsNull() {
		return nullValue
	}
	var packed []byte
	err := guarded(func() (err error) {
		packed, err = ctymsgpack.Marshal(value, want)
		return err
	})
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("a value does not fit the provider's schema: %w", located(err))
	}
	return message{}.bytes(1, packed)
}

// identity returns nil, which leaves the field out, if there is none.
func (w *writer) identity(value cty.Value, schema *Schema) []byte {
	if schema.Identity == nil || value.IsNull() {
		return nil
	}
	return message{}.bytes(1, w.value(value, schema.Identity.Type()))
}

// value decodes a DynamicValue. One that is absent is null.
func (f fields) value(want cty.Type) cty.Value {
	value := cty.NullVal(want)
	err := guarded(func() (err error) {
		if packed := f.bytes(1); len(packed) > 0 {
			if err := checkPacked(packed); err != nil {
				return err
			}
			value, err = ctymsgpack.Unmarshal(packed, want)
		} else if text := f.bytes(2); len(text) > 0 {
			value, err = ctyjson.Unmarshal(text, want)
		}
		if err != nil {
			return err
		}
		// cty reads an empty map as an object without attributes, whatever type was asked for.
		if problems := value.Type().TestConformance(want); len(problems) > 0 {
			return problems[0]
		}
		return nil
	})
	if err != nil {
		f.reader.fail("a value does not fit its schema: %v", located(err))
		return cty.NullVal(want)
	}
	return value
}

// known decodes a DynamicValue in which nothing may be unknown.
func (f fields) known(want cty.Type) cty.Value {
	value := f.value(want)
	if value.IsWhollyKnown() {
		return value
	}
	f.reader.fail("a value is still unknown")
	return cty.UnknownAsNull(value)
}

func (f fields) identity(schema *Schema) cty.Value {
	if schema.Identity == nil {
		return cty.NullVal(cty.EmptyObject)
	}
	return f.message(1).value(schema.Identity.Type())
}

func located(err error) error {
	if at, ok := errors.AsType[cty.PathError](err); ok && len(at.Path) > 0 {
		return fmt.Errorf("%s: %w", FormatPath(at.Path), err)
	}
	return err
}

// state decodes the state of a reply, which is its first field.
func (f fields) state(schema *Schema, mayBeUnknown bool) cty.Value {
	if mayBeUnknown {
		return f.message(1).value(schema.Block.Type())
	}
	return f.message(1).known(schema.Block.Type())
}

// result completes a Result with the diagnostics in field number. A provider says that an object is gone with a null.
// Taking silence for the same would drop a live object from the state.
func (f fields) result(result Result, number protowire.Number) (_ Result, err error) {
	result.Warnings, err = f.finish(number)
	if err != nil || result.Deferred {
		return result, err
	}
	if state := f.message(1); len(state.bytes(1))+len(state.bytes(2)) == 0 {
		return result, nonsense("it has neither a state nor an error")
	}
	return result, nil
}
