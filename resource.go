package purlin

import (
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Resource is anything that a program has declared: what a generated New or Get
// function returns, a [Component], or a struct that embeds one.
type Resource interface{ base() *ResourceBase }

// ResourceBase holds what every resource has. Resource types embed it.
type ResourceBase struct {
	// ID names the object in its cloud, as Get, Lookup and [Import] take it. That of a
	// component or a provider is absent.
	ID Output[string]
	// URN names the resource in the stack.
	URN Output[string]
}

func (b *ResourceBase) base() *ResourceBase { return b }

// declare serves the constructors of this package.
func declare[R any, P interface {
	*R
	Resource
}](ctx *Context, d sdk.Declaration, opts []Option) (*R, error) {
	d.Skip = 2
	r, err := ctx.core().Declare(d, sdk.Gather(opts))
	if err != nil {
		return nil, err
	}
	typed := new(R)
	r.Bind(typed)
	*P(typed).base() = ResourceBase{ID: Output[string](r.ID()), URN: Output[string](r.URN())}
	return typed, nil
}

// Component groups resources, which join it with [Parent]. Embed it to give a
// component outputs of its own:
//
//	type Site struct {
//		*purlin.Component
//		URL purlin.Output[string]
//	}
type Component struct{ ResourceBase }

// NewComponent declares a component. Its token is a type name of your own, such as
// "acme:web:Site". Names must differ among the children of all components of one
// type, so start each with the component's name.
func NewComponent(ctx *Context, token, name string, opts ...Option) (*Component, error) {
	return declare[Component](ctx, sdk.Declaration{Kind: wire.Component, Token: token, Name: name}, opts)
}

// Declared returns the resource of type R that the program has already declared under a
// name. It reads nothing, and the run fails unless there is exactly one. A later adoption
// uses it to refer to the resources of an earlier one.
//
//	events, err := purlin.Declared[pubsub.Topic](ctx, "events")
func Declared[R any](ctx *Context, name string) (*R, error) { return sdk.Declared[R](ctx.core(), name) }
