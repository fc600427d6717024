package property

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options say what the receiver of encoded properties cannot take.
type Options struct {
	// RevealSecrets sends secrets as ordinary values.
	RevealSecrets bool
	// DropUnknowns leaves out each top-level property that holds an unknown.
	DropUnknowns bool
}

// Decode reads properties from the wire. The result is never nil without an error.
func Decode(properties *structpb.Struct) (value.Object, error) {
	if proto.Size(properties) > value.MaxBytes {
		return nil, &diag.Error{
			Cause: fmt.Errorf("its properties are over the limit of %d MiB", value.MaxBytes>>20),
			Next:  "keep large data out of the stack",
		}
	}
	tree, err := value.FromAny(properties.AsMap())
	if err != nil {
		return nil, err
	}
	return interpretObject(tree, func(secret value.Object) (value.Value, error) { return secret["value"], nil })
}

// Encode writes properties for the wire, where every number is a double.
func Encode(properties value.Object, options Options) *structpb.Struct {
	wrap := func(inner value.Value) value.Value {
		if options.RevealSecrets {
			return inner
		}
		return Tagged(Secret, value.Object{"value": inner})
	}
	plain := make(value.Object, len(properties))
	for name, v := range properties {
		if !options.DropUnknowns || !v.HasUnknown() {
			plain[name] = express(v, wrap)
		}
	}
	return toStruct(plain)
}

func toStruct(fields value.Object) *structpb.Struct {
	s := &structpb.Struct{Fields: make(map[string]*structpb.Value, len(fields))}
	for name, field := range fields {
		s.Fields[validText(name)] = toProto(field)
	}
	return s
}

func toProto(v value.Value) *structpb.Value {
	switch v.Kind() {
	case value.KindBool:
		return structpb.NewBoolValue(v.Bool())
	case value.KindNumber:
		number, _ := v.Float()
		return structpb.NewNumberValue(number)
	case value.KindString:
		return structpb.NewStringValue(validText(v.Text()))
	case value.KindList:
		items := make([]*structpb.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = toProto(item)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case value.KindObject:
		return structpb.NewStructValue(toStruct(v.Fields()))
	}
	return structpb.NewNullValue()
}

// validText mends what protobuf would refuse a whole message for.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
