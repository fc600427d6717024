package sdk

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// NumberText returns the digits of a plain number.
func NumberText(n any) string { return capture(n).tree.Text() }

// Pick returns the part of an input that a user's function selects, or an absent value if there is no such part.
func Pick(selector func(Args) (any, error), input any) Output {
	out := combine(func(args []cell) (cell, error) {
		part, err := pick(selector, args[0])
		return part.secretIf(args[0].hasSecret()), err
	}, input)
	out.node.callback, out.node.part = true, selectedPart
	return out
}

// pick selects twice, since a plain Go value cannot tell zero from absent: from the
// value itself, and from a copy in which nothing that is present is zero.
func pick(selector func(Args) (any, error), whole cell) (cell, error) {
	if whole.value.HasUnknown() {
		return cell{value: value.Unknown()}, nil
	}
	part, err := selectFrom(selector, whole)
	if err != nil || part == nil {
		return cell{}, err
	}
	selected := capture(part)
	if len(selected.holes) > 0 {
		return cell{}, &flaw{cause: "the function returned an Output", next: "return a part of its argument"}
	}
	if whole.native != nil { // the program made it, so its zeros are meant
		return cell{value: selected.tree, native: part, flaw: selected.flaw}, nil
	}
	present, err := selectFrom(selector, cell{value: withoutZeros(whole.value)})
	if err != nil {
		return cell{}, err
	}
	if reflect.ValueOf(part).IsZero() && (present == nil || reflect.ValueOf(present).IsZero()) {
		return cell{}, nil
	}
	return cell{value: restoreZeros(selected.tree, capture(present).tree), flaw: selected.flaw}, nil
}

// selectFrom returns nil if the selector goes past the end of a list, or through a nil pointer.
func selectFrom(selector func(Args) (any, error), whole cell) (part any, err error) {
	defer func() {
		if cause := recover(); cause != nil && !isMissingPart(cause) {
			panic(cause)
		}
	}()
	return selector(Args{[]cell{whole}})
}

func isMissingPart(cause any) bool {
	fault, ok := cause.(runtime.Error)
	return ok && (strings.Contains(fault.Error(), "index out of range") || strings.Contains(fault.Error(), "nil pointer"))
}

// notEmpty stands for an empty string. It is base64, as the string may be bytes.
const notEmpty = "AAAA"

func withoutZeros(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindList:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = withoutZeros(items[i])
		}
		return value.List(items...)
	case value.KindObject:
		object := v.Fields().Clone()
		for key := range object {
			object[key] = withoutZeros(object[key])
		}
		return object.Value()
	case value.KindBool:
		return value.Bool(true)
	case value.KindNumber:
		return value.Int(1)
	case value.KindString:
		if v.Text() == "" {
			return value.String(notEmpty)
		}
	}
	return v
}

// restoreZeros puts back the zero fields that a struct's tree has lost, given a tree with all that is present.
func restoreZeros(v, present value.Value) value.Value {
	switch kind := present.Kind(); {
	case kind == value.KindObject:
		object := value.Object{}
		for key, member := range present.Fields() {
			object[key] = restoreZeros(v.Fields()[key], member)
		}
		return object.Value()
	case kind == value.KindList && len(v.Items()) == len(present.Items()):
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = restoreZeros(items[i], present.Items()[i])
		}
		return value.List(items...)
	case !v.IsNull():
	case kind == value.KindBool:
		return value.Bool(false)
	case kind == value.KindNumber:
		return value.Int(0)
	case kind == value.KindString:
		return value.String("")
	}
	return v
}
