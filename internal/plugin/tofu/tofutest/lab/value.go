package main

import (
	"encoding/json"
	"math/big"

	pb "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// object holds values as encoding/json does with UseNumber, or unknown.
type object = map[string]any

type unknown struct{ as tftypes.Type } // the type matters only within a dynamic value

// must panics, so a request that does not fit the schema fails its test loudly.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func as[T any](value tftypes.Value) (result T) {
	check(value.As(&result))
	return result
}

func decode(value *pb.DynamicValue, t tftypes.Type) object {
	decoded, _ := plain(must(value.Unmarshal(t))).(object)
	return decoded
}

func encode(value object, t tftypes.Type) *pb.DynamicValue {
	if value == nil {
		return new(must(pb.NewDynamicValue(t, tftypes.NewValue(t, nil))))
	}
	return new(must(pb.NewDynamicValue(t, typed(value, t))))
}

func plain(value tftypes.Value) any {
	switch t := value.Type(); {
	case !value.IsKnown():
		return unknown{t}
	case value.IsNull():
		return nil
	case t.Is(text):
		return as[string](value)
	case t.Is(boolean):
		return as[bool](value)
	case t.Is(number):
		return json.Number(new(as[big.Float](value)).Text('f', -1))
	case t.Is(tftypes.Map{}), t.Is(tftypes.Object{}):
		entries := object{}
		for key, entry := range as[map[string]tftypes.Value](value) {
			entries[key] = plain(entry)
		}
		return entries
	}
	elements := []any{}
	for _, element := range as[[]tftypes.Value](value) {
		elements = append(elements, plain(element))
	}
	return elements
}

func typed(value any, t tftypes.Type) tftypes.Value {
	if t.Is(tftypes.DynamicPseudoType) {
		t = typeOf(value)
	}
	switch value := value.(type) {
	case unknown:
		return tftypes.NewValue(t, tftypes.UnknownValue)
	case json.Number:
		parsed, _, err := big.ParseFloat(string(value), 10, 512, big.ToNearestEven)
		return tftypes.NewValue(t, must(parsed, err))
	case []any:
		elements := []tftypes.Value{}
		for i, element := range value {
			elements = append(elements, typed(element, elementType(t, i)))
		}
		return tftypes.NewValue(t, elements)
	case object:
		entries := map[string]tftypes.Value{}
		if t, isMap := t.(tftypes.Map); isMap {
			for key, entry := range value {
				entries[key] = typed(entry, t.ElementType)
			}
			return tftypes.NewValue(t, entries)
		}
		for name, t := range t.(tftypes.Object).AttributeTypes {
			entries[name] = typed(value[name], t)
		}
		return tftypes.NewValue(t, entries)
	}
	return tftypes.NewValue(t, value)
}

func elementType(t tftypes.Type, index int) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return t.ElementType
	case tftypes.Set:
		return t.ElementType
	}
	return t.(tftypes.Tuple).ElementTypes[index]
}

// typeOf gives a dynamic value the type that a literal would have.
func typeOf(value any) tftypes.Type {
	switch value := value.(type) {
	case unknown:
		return value.as
	case string:
		return text
	case bool:
		return boolean
	case json.Number:
		return number
	case []any:
		tuple := tftypes.Tuple{ElementTypes: []tftypes.Type{}}
		for _, element := range value {
			tuple.ElementTypes = append(tuple.ElementTypes, typeOf(element))
		}
		return tuple
	case object:
		types := map[string]tftypes.Type{}
		for name, entry := range value {
			types[name] = typeOf(entry)
		}
		return tftypes.Object{AttributeTypes: types}
	}
	return tftypes.DynamicPseudoType
}

// visit calls change for every attribute, in nested objects too, and stores what it returns.
func visit(value any, schema *pb.SchemaBlock, change func(*pb.SchemaAttribute, any) any) {
	content, _ := value.(object)
	if content == nil {
		return
	}
	for _, attribute := range schema.Attributes {
		content[attribute.Name] = change(attribute, content[attribute.Name])
		if nested := attribute.NestedType; nested != nil {
			for _, child := range children(content[attribute.Name], nested.Nesting == pb.SchemaObjectNestingModeMap) {
				visit(child, &pb.SchemaBlock{Attributes: nested.Attributes}, change)
			}
		}
	}
	for _, block := range schema.BlockTypes {
		if content[block.TypeName] == nil {
			content[block.TypeName] = absent(block.Nesting)
		}
		for _, child := range children(content[block.TypeName], block.Nesting == pb.SchemaNestedBlockNestingModeMap) {
			visit(child, block.Block, change)
		}
	}
}

func absent(nesting pb.SchemaNestedBlockNestingMode) any {
	switch nesting {
	case pb.SchemaNestedBlockNestingModeList, pb.SchemaNestedBlockNestingModeSet:
		return []any{}
	case pb.SchemaNestedBlockNestingModeMap, pb.SchemaNestedBlockNestingModeGroup:
		return object{}
	}
	return nil
}

func children(value any, isMap bool) []any {
	list, isList := value.([]any)
	entries, isObject := value.(object)
	switch {
	case isList:
		return list
	case isMap && isObject:
		for _, entry := range entries {
			list = append(list, entry)
		}
		return list
	}
	return []any{value}
}
