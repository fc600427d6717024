// Package dialect is the contract for translating one package's resources between
// the form that Pulumi's SDKs and state use, and Purlin's own. Translation happens
// at the edge, so the engine, the providers and the state know one form only, and a
// stack can change SDK with an empty plan. It also names the conventions that hold
// for every package, and does no I/O.
package dialect

import (
	"context"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Dialect translates for one package. It is safe for concurrent use. Any value may be
// unknown or secret, and stays so. What Purlin cannot do is an error that names it.
type Dialect interface {
	// Settings turns a provider's Pulumi settings into Purlin's. It drops those that
	// only Goal needs or that have no effect, and leaves Purlin's own as they are.
	Settings(settings value.Object) (value.Object, error)
	// Goal turns a Managed or External goal into Purlin's form, with the options that
	// give Pulumi's behaviour. Settings are its provider's, in Pulumi's form.
	Goal(g goal.Goal, settings value.Object) (goal.Goal, error)
	// Result turns the answer to a goal, as Goal returned it, into what the SDK expects.
	Result(g goal.Goal, result goal.Result) goal.Result
	// Invoke answers a function or a method of the package.
	Invoke(ctx context.Context, call Invocation) (value.Object, error)

	// Adopt turns a resource of Pulumi's state into the object that Purlin's would hold.
	// It writes to no cloud. Settings are as for Goal.
	Adopt(ctx context.Context, r Resource, settings value.Object, through provider.Provider) (provider.Object, error)
	// Export is the way back.
	Export(u urn.URN, object provider.Object) (Resource, error)
}

// Set holds the dialects by package name.
type Set map[string]Dialect

// Invocation is a call of a function, or of a resource's method.
type Invocation struct {
	Token string
	Args  value.Object
	// Self holds, for a method, the outputs of its resource as Result returned them.
	Self value.Object
	// Settings are the provider's, in Pulumi's form.
	Settings value.Object
	Site     Site
	// Lookup reads an object through that provider, as goal.Monitor's does.
	Lookup func(ctx context.Context, token, id string) (value.Object, error)
}

// Resource is a cloud object as Pulumi's state holds it.
type Resource struct {
	URN             urn.URN
	ID              string
	Inputs, Outputs value.Object
}
