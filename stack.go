package purlin

// StackOutput returns what another stack in the same state has exported under name.
// The stack is "STACK" in this project, or "PROJECT/STACK":
//
//	network := purlin.StackOutput[string](ctx, "platform/prod", "network")
//
// T may be whatever [Config] takes. An output that holds a secret is secret here too,
// and only such a one needs the key to the other stack's secrets. A stack or output
// that is missing, or does not fit T, fails the run before anything is changed.
func StackOutput[T any](ctx *Context, stack, name string) Output[T] {
	return Output[T](ctx.core().StackOutput(stack, name, new(T)))
}
