package purlin

import "github.com/purlin-iac/purlin/internal/sdk"

// Output is a value that the deployment will produce. It carries the resources that
// it came from, may be unknown during a preview, and may be secret; all three pass
// through every function that combines Outputs.
//
// An Output is absent if the service did not return the field, and the zero Output is
// absent too. As an argument an absent Output is unset, and a callback gets T's zero
// value; [Has] and [OrElse] tell the two apart.
//
// An Output is a [fmt.Formatter] that prints a reminder to use [Sprintf] or [Apply], as
// the value is not there yet, and text that holds the reminder is refused as an argument.
// It is an [encoding.TextMarshaler] that always fails, so that an encoder does not
// quietly write nothing: use [JSON].
type Output[T any] sdk.Output

func (Output[T]) PurlinInput(T) {}
func (Output[T]) intOrString()  {}

// Apply returns the result of calling f with the value of in.
//
// Callbacks run one at a time after the program's function has returned, so they may
// neither declare resources nor return Outputs, and they are skipped in a preview while
// any part of an input is unknown. An error or a panic fails the run.
func Apply[T, U any](in Input[T], f func(T) (U, error)) Output[U] {
	return Output[U](sdk.Apply(func(args sdk.Args) (any, error) {
		var v T
		if err := args.Into(&v); err != nil {
			return nil, err
		}
		return f(v)
	}, in))
}

// Apply2 is [Apply] for two inputs.
func Apply2[A, B, U any](a Input[A], b Input[B], f func(A, B) (U, error)) Output[U] {
	return Output[U](sdk.Apply(func(args sdk.Args) (any, error) {
		first, second := new(A), new(B)
		if err := args.Into(first, second); err != nil {
			return nil, err
		}
		return f(*first, *second)
	}, a, b))
}

// Apply3 is [Apply] for three inputs.
func Apply3[A, B, C, U any](a Input[A], b Input[B], c Input[C], f func(A, B, C) (U, error)) Output[U] {
	return Output[U](sdk.Apply(func(args sdk.Args) (any, error) {
		first, second, third := new(A), new(B), new(C)
		if err := args.Into(first, second, third); err != nil {
			return nil, err
		}
		return f(*first, *second, *third)
	}, a, b, c))
}

// All returns the values of the inputs, each in its place. To gather them in a loop,
// append to a [List] and pass it with "...".
func All[T any](inputs ...Input[T]) Output[[]T] {
	untyped := make([]any, len(inputs))
	for i, in := range inputs {
		untyped[i] = in
	}
	return Output[[]T](sdk.All(untyped))
}

// Index returns element i of a list. It is absent if the list is shorter, and a negative
// i fails the run.
func Index[T any](list Input[[]T], i int) Output[T] { return Output[T](sdk.Index(list, i)) }

// Lookup returns the entry of a map for key. It is absent if there is none.
func Lookup[T any](entries Input[map[string]T], key string) Output[T] {
	return Output[T](sdk.Key(entries, key))
}

// Pick returns the part of a value that a function selects, at any depth:
//
//	ip := purlin.Pick(service.Status, func(s corev1.ServiceStatus) string { return s.LoadBalancer.Ingress[0].Ip })
//
// It is absent if a field, element or entry on the way is. The selector may be called more than
// once, and is only to select: compute with [Apply].
func Pick[T, U any](in Input[T], selector func(T) U) Output[U] {
	return Output[U](sdk.Pick(func(args sdk.Args) (any, error) {
		var v T
		if err := args.Into(&v); err != nil {
			return nil, err
		}
		return selector(v), nil
	}, in))
}

// Has returns whether in is set and present, be it zero or not.
func Has[T any](in Input[T]) Output[bool] { return Output[bool](sdk.Has(in)) }

// OrElse returns in if it is set and present, or else fallback.
func OrElse[T any](in, fallback Input[T]) Output[T] { return Output[T](sdk.OrElse(in, fallback)) }

// Sprintf is fmt.Sprintf with Inputs standing for their values, and pointers, at any depth,
// for what they point to. It never gives an address: a function, a channel or the verb %p fails the run.
func Sprintf(format string, operands ...any) Output[string] {
	return Output[string](sdk.Sprintf(format, operands))
}

// JSON returns v as compact JSON with sorted keys. It takes what [Any] takes.
func JSON(v any) Output[string] { return Output[string](sdk.JSON(v)) }

// Secret returns in marked secret: encrypted in state, and masked wherever it is shown.
func Secret[T any](in Input[T]) Output[T] { return Output[T](sdk.Secret(in)) }
