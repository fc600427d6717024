package sdk

import (
	"reflect"
	"strings"
)

// field is a member of a struct, generated or the user's own.
type field struct {
	name     string
	value    reflect.Value
	tag      reflect.StructTag
	omitZero bool
	omitNone bool // json's omitempty
}

// eachField visits the members of a struct under their wire names. A purlin tag
// gives the name; without one the rules of encoding/json apply.
func eachField(v reflect.Value, visit func(field)) {
	for i, t := 0, v.Type(); i < t.NumField(); i++ {
		declared := t.Field(i)
		f := field{value: v.Field(i), tag: declared.Tag}
		f.name, f.omitZero = f.tag.Lookup("purlin")
		if f.omitZero {
			visit(f)
			continue
		}
		name, options, hasOptions := strings.Cut(f.tag.Get("json"), ",")
		inner := reflect.Indirect(f.value)
		embedsStruct := declared.Anonymous && inner.Kind() == reflect.Struct
		switch {
		case name == "-" && !hasOptions:
		case embedsStruct && name == "" && inner.Type() != t:
			eachField(inner, visit)
		case declared.IsExported():
			f.name = name
			if name == "" {
				f.name = declared.Name
			}
			f.omitZero = strings.Contains(options, "omitzero")
			f.omitNone = strings.Contains(options, "omitempty")
			visit(f)
		}
	}
}

func (f field) omitted() bool {
	if f.omitZero && f.value.IsZero() {
		return true
	}
	switch f.value.Kind() {
	case reflect.Slice, reflect.Map:
		return f.omitNone && f.value.Len() == 0
	case reflect.Struct:
		return false
	}
	return f.omitNone && f.value.IsZero()
}
