package provider

import "context"

// Admitter is a Provider that makes some mutations wait for others, as for the node pools of one cluster.
type Admitter interface {
	// Admit returns once it is the mutation's turn, or the context has ended. Only then does its timeout
	// start. The mutation gets the context that is returned, and leave is called when it has ended.
	Admit(context.Context, Mutation) (admitted context.Context, leave func())
}
