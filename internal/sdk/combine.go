package sdk

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// combine returns a node computed from inputs. Its callers are called straight from
// the function that the user called.
func combine(compute func([]cell) (cell, error), inputs ...any) Output {
	n := &node{compute: compute, site: callSite(3), args: make([]template, len(inputs))}
	for i, input := range inputs {
		n.args[i] = capture(input)
		for _, h := range n.args[i].holes {
			if h.node.owner != nil {
				n.owner = h.node.owner
			}
		}
	}
	return Output{node: n}
}

// whenKnown makes a computation that needs all of every argument. The result is
// unknown if any part is, and secret if any part is.
func whenKnown(compute func([]cell) (any, error)) func([]cell) (cell, error) {
	return func(args []cell) (cell, error) {
		secret := slices.ContainsFunc(args, cell.hasSecret)
		if slices.ContainsFunc(args, func(c cell) bool { return c.value.HasUnknown() }) {
			return cell{value: value.Unknown()}.secretIf(secret), nil
		}
		result, err := compute(args)
		if err != nil {
			return cell{}, err
		}
		t := capture(result)
		if len(t.holes) > 0 {
			return cell{}, &flaw{
				cause: "the callback returned an Output, which would hide a dependency from the plan",
				next:  "pass that Output in with purlin.Apply2, Apply3 or All, and return a plain value",
			}
		}
		return cell{value: t.tree, native: result, flaw: t.flaw}.secretIf(secret), nil
	}
}

// Args are the values of a callback's inputs.
type Args struct{ cells []cell }

// Into stores the values through pointers, one for each input.
func (a Args) Into(pointers ...any) error {
	for i, pointer := range pointers {
		if f := a.cells[i].store(reflect.ValueOf(pointer).Elem()); f != nil {
			return f
		}
	}
	return nil
}

// Apply returns the result of a user's callback. One that is fed by a resource runs
// even if nothing uses its result.
func Apply(callback func(Args) (any, error), inputs ...any) Output {
	out := combine(whenKnown(func(args []cell) (any, error) { return callback(Args{args}) }), inputs...)
	out.node.callback = true
	if out.node.owner != nil {
		out.node.owner.addCallback(out.node)
	}
	return out
}

// Any returns v, with the Outputs inside it filled in.
func Any(v any) Output {
	return combine(func(args []cell) (cell, error) { return args[0], nil }, v)
}

// Secret returns the input, marked secret.
func Secret(input any) Output {
	out := combine(func(args []cell) (cell, error) { return args[0].secretIf(true), nil }, input)
	out.node.unconcealed = !concealNow(out.node.args[0])
	return out
}

// Has returns whether the input is present.
func Has(input any) Output {
	return combine(func(args []cell) (cell, error) {
		has := value.Bool(!args[0].isAbsent())
		if args[0].value.IsUnknown() {
			has = value.Unknown()
		}
		return cell{value: has}.secretIf(args[0].hasSecret()), nil
	}, input)
}

// OrElse returns the input if it is present, or else the fallback.
func OrElse(input, fallback any) Output {
	return combine(func(args []cell) (cell, error) {
		if args[0].isAbsent() {
			return args[1].secretIf(args[0].secret), nil
		}
		return args[0].secretIf(args[1].hasSecret()), nil
	}, input, fallback)
}

// All returns a list of the inputs, each in its place.
func All(inputs []any) Output {
	return combine(func(args []cell) (cell, error) {
		all, trees := cell{items: args}, make([]value.Value, len(args))
		for i, arg := range args {
			trees[i] = arg.value
			if arg.secret && arg.value.IsNull() { // a null cannot carry the mark, so the whole list does
				all.secret = true
			}
			if all.flaw == nil {
				all.flaw = arg.flaw.under(value.Index(i))
			}
		}
		all.value = value.List(trees...).SecretIf(all.secret)
		return all, nil
	}, inputs...)
}

// Index returns an element of a list, or an absent value.
func Index(list any, i int) Output {
	out := combine(func(args []cell) (cell, error) {
		whole := args[0]
		switch native := reflect.ValueOf(whole.native); {
		case i < 0:
			return cell{}, fmt.Errorf("the index %d is negative", i)
		case i < len(whole.items):
			return whole.items[i].secretIf(whole.secret), nil
		case native.Kind() == reflect.Slice && i < native.Len():
			return whole.nativePart(native.Index(i)), nil
		case i < len(whole.value.Items()):
			return whole.part(whole.value.Items()[i]), nil
		}
		return whole.part(value.Value{}), nil
	}, list)
	out.node.part = fmt.Sprintf("[%d]", i)
	return out
}

// Key returns an entry of a map, or an absent value.
func Key(entries any, key string) Output {
	out := combine(func(args []cell) (cell, error) {
		whole := args[0]
		if native := reflect.ValueOf(whole.native); native.Kind() == reflect.Map && native.Type().Key() == reflect.TypeFor[string]() {
			if entry := native.MapIndex(reflect.ValueOf(key)); entry.IsValid() {
				return whole.nativePart(entry), nil
			}
		}
		return whole.part(whole.value.Fields()[key]), nil
	}, entries)
	out.node.part = fmt.Sprintf("[%q]", key)
	return out
}

func (c cell) part(v value.Value) cell {
	if c.value.IsUnknown() {
		return c
	}
	return cell{value: v, flaw: c.flaw}.secretIf(c.secret || c.value.IsSecret())
}

func (c cell) nativePart(v reflect.Value) cell {
	t := capture(v.Interface())
	return cell{value: t.tree, native: v.Interface(), flaw: t.flaw}.secretIf(c.secret)
}

// JSON returns v as JSON text.
func JSON(v any) Output {
	return combine(whenKnown(func(args []cell) (any, error) {
		if args[0].flaw != nil {
			return nil, args[0].flaw
		}
		return string(args[0].value.JSON()), nil
	}), v)
}

func overflowsInt64(v value.Value) bool {
	_, fits := v.Int()
	return v.Kind() == value.KindNumber && !fits
}

// Sprintf formats operands. Those that neither are Inputs nor hold Outputs are formatted
// as they are now.
func Sprintf(format string, operands []any) Output {
	types := make([]reflect.Type, len(operands))
	plain := make([]any, len(operands))
	out := combine(whenKnown(func(args []cell) (any, error) {
		values := make([]any, len(types))
		for i, t := range types {
			if t == nil {
				values[i] = asOperand(plain[i])
				continue
			}
			if t.Kind() == reflect.Int64 && overflowsInt64(args[i].value) { // such as one of Google's ids
				t = reflect.TypeFor[uint64]()
			}
			target := reflect.New(t).Elem()
			if f := args[i].store(target); f != nil {
				return nil, f
			}
			values[i] = asOperand(target.Interface())
		}
		return formatOperands(format, values)
	}), operands...)
	for i, operand := range operands {
		types[i] = yielded(reflect.TypeOf(operand))
		if types[i] == nil && len(out.node.args[i].holes) > 0 {
			types[i] = reflect.TypeFor[any]()
		}
		if types[i] == nil {
			plain[i] = asOperand(operand)
		}
	}
	// Formatting the plain operands now makes each remember its text, whatever happens to it later.
	_, _ = formatOperands(format, slices.Clone(plain))
	return out
}
