package purlin

import (
	"encoding/json"
	"strconv"

	"github.com/purlin-iac/purlin/internal/sdk"
)

// Input is an argument of type T: a literal, an [Output], or a generated Args, List
// or enum value. Nil means unset, and so does a nil pointer, list or map. A 0, false
// or "" that is set is sent.
type Input[T any] interface {
	// PurlinInput ties a type to T. It is never called.
	PurlinInput(T)
}

// String is a literal Input[string].
type String string

// Int is a literal Input[int64].
type Int int64

// Float is a literal Input[float64].
type Float float64

// Bool is a literal Input[bool].
type Bool bool

// Bytes is a literal Input[[]byte].
type Bytes []byte

// List is an Input[[]T] made of Inputs. Elements that are unset or absent are left out.
type List[T any] []Input[T]

// Map is an Input[map[string]T] made of Inputs. Entries that are unset or absent are left out.
type Map[T any] map[string]Input[T]

// StringList is a list of strings.
type StringList = List[string]

// StringMap is a map of strings.
type StringMap = Map[string]

// IntOrString is the value of a Kubernetes field that holds a number or a name, such
// as "8080", "http" or "25%". Digits stand for the number.
type IntOrString string

// IntOrStringInput is an argument that takes an [Int], a [String], an [IntOrString]
// or an [Output] of any of them.
type IntOrStringInput interface{ intOrString() }

// Any makes an argument of free-form JSON from maps, slices, structs and plain
// values, with Inputs at any depth. Structs are named as for encoding/json.
func Any(v any) Output[any] { return Output[any](sdk.Any(v)) }

// MarshalJSON returns a number if s is one, or else a string.
func (s IntOrString) MarshalJSON() ([]byte, error) {
	if n, err := strconv.ParseInt(string(s), 10, 64); err == nil {
		return json.Marshal(n)
	}
	return json.Marshal(string(s))
}

func (String) PurlinInput(string)           {}
func (Int) PurlinInput(int64)               {}
func (Float) PurlinInput(float64)           {}
func (Bool) PurlinInput(bool)               {}
func (Bytes) PurlinInput([]byte)            {}
func (List[T]) PurlinInput([]T)             {}
func (Map[T]) PurlinInput(map[string]T)     {}
func (IntOrString) PurlinInput(IntOrString) {}

func (String) intOrString()      {}
func (Int) intOrString()         {}
func (IntOrString) intOrString() {}
