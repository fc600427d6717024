package purlin

import (
	"github.com/purlin-iac/purlin/internal/sdk"
)

// Dict is a plain map of strings as an Input: Dict{"team": "web"}, or Dict(labels).
type Dict map[string]string

func (Dict) PurlinInput(map[string]string) {}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

type numeric interface{ integer | ~float32 | ~float64 }

// Strings makes a list of plain strings: Strings("a", "b"), or Strings(names...).
// Here and in the functions like it, a nil slice or map is unset and an empty one is sent.
func Strings(items ...string) StringList {
	return listOf(items, func(s string) Input[string] { return String(s) })
}

// Ints makes a list of plain integers: Ints(80, 443), or Ints(ports...).
func Ints[N integer](items ...N) List[int64] {
	return listOf(items, func(n N) Input[int64] { return Int(n) })
}

// IntMap makes an Input of a map of plain integers.
func IntMap[N integer](entries map[string]N) Map[int64] {
	return mapOf(entries, func(n N) Input[int64] { return Int(n) })
}

// Numbers makes a hosted provider's list of numbers from plain integers or floats.
func Numbers[N numeric](items ...N) List[Number] { return listOf(items, numberOf) }

// NumberMap makes a hosted provider's map of numbers from plain integers or floats.
func NumberMap[N numeric](entries map[string]N) Map[Number] { return mapOf(entries, numberOf) }

func numberOf[N numeric](n N) Input[Number] { return Number(sdk.NumberText(n)) }

// ListOf makes one Input of a slice of Inputs, such as Outputs, constants or pointers to Args.
// A slice of Args structs converts to their generated List, and needs no call.
func ListOf[T any, I Input[T]](items []I) List[T] {
	return listOf(items, func(item I) Input[T] { return item })
}

// MapOf makes one Input of a map of Inputs, such as Outputs, constants or pointers to Args.
func MapOf[T any, I Input[T]](entries map[string]I) Map[T] {
	return mapOf(entries, func(entry I) Input[T] { return entry })
}

// ArgsMap makes one Input of a map of Args structs. Name their plain struct: ArgsMap[compute.Backend](entries).
func ArgsMap[T, A any, P interface {
	*A
	Input[T]
}](entries map[string]A) Map[T] {
	return mapOf(entries, func(entry A) Input[T] { return P(&entry) })
}

// Plain makes an Input of a value that has the field's own plain type, such as a []float64,
// a map[string][]string, or a struct that a Lookup returned. A struct's zero fields are left out.
func Plain[T any](v T) Output[T] { return Output[T](sdk.Any(v)) }

func listOf[E, T any](items []E, input func(E) Input[T]) List[T] {
	if items == nil {
		return nil
	}
	list := make(List[T], len(items))
	for i, item := range items {
		list[i] = input(item)
	}
	return list
}

func mapOf[E, T any](entries map[string]E, input func(E) Input[T]) Map[T] {
	if entries == nil {
		return nil
	}
	inputs := make(Map[T], len(entries))
	for key, entry := range entries {
		inputs[key] = input(entry)
	}
	return inputs
}
