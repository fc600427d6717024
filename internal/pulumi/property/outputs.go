package property

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

func wireTag(v *structpb.Value) Tag {
	return Tag(v.GetStructValue().GetFields()[TagKey].GetStringValue())
}

// Dependencies returns, sorted, the given URNs and those that the output values in v carry.
func Dependencies(v *structpb.Value, given ...string) []string {
	found := appendDependencies(slices.Clone(given), v)
	slices.Sort(found)
	return slices.Compact(found)
}

func appendDependencies(found []string, v *structpb.Value) []string {
	fields := v.GetStructValue().GetFields()
	if wireTag(v) == Output {
		for _, u := range fields["dependencies"].GetListValue().GetValues() {
			found = append(found, u.GetStringValue())
		}
	}
	for _, field := range fields {
		found = appendDependencies(found, field)
	}
	for _, item := range v.GetListValue().GetValues() {
		found = appendDependencies(found, item)
	}
	return found
}

// DependingOn returns v with every one of the URNs among its dependencies, as an output value if need be.
func DependingOn(v *structpb.Value, urns []string) *structpb.Value {
	all := Dependencies(v, urns...)
	if len(all) == len(Dependencies(v)) {
		return v
	}
	v = AsOutputs(v)
	fields := map[string]*structpb.Value{TagKey: structpb.NewStringValue(string(Output)), "value": v}
	if wireTag(v) == Output {
		fields = maps.Clone(v.GetStructValue().GetFields())
	}
	list := new(structpb.ListValue)
	for _, u := range all {
		list.Values = append(list.Values, structpb.NewStringValue(u))
	}
	fields["dependencies"] = structpb.NewListValue(list)
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// AsOutputs returns v with each secret and each unknown as an output value, which an SDK turns into an Output.
func AsOutputs(v *structpb.Value) *structpb.Value {
	fields := map[string]*structpb.Value{}
	switch {
	case isUnknown(v.GetStringValue()):
		fields[TagKey] = structpb.NewStringValue(string(Output))
	case wireTag(v) == Secret:
		inner := AsOutputs(v.GetStructValue().GetFields()["value"])
		if wireTag(inner) == Output {
			maps.Copy(fields, inner.GetStructValue().GetFields())
		} else {
			fields["value"] = cmp.Or(inner, structpb.NewNullValue())
		}
		fields[TagKey], fields["secret"] = structpb.NewStringValue(string(Output)), structpb.NewBoolValue(true)
	case v.GetListValue() != nil:
		list := new(structpb.ListValue)
		for _, item := range v.GetListValue().GetValues() {
			list.Values = append(list.Values, AsOutputs(item))
		}
		return structpb.NewListValue(list)
	case v.GetStructValue() != nil && (wireTag(v) == "" || wireTag(v) == Output):
		for name, field := range v.GetStructValue().GetFields() {
			fields[name] = AsOutputs(field)
		}
	default:
		return v
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}
