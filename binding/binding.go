// Package binding is what generated code calls; programs have no use for it. Like
// package purlin it never changes incompatibly, since projects keep what was
// generated for them. The package testdata/sample, in Purlin's repository, shows every
// shape below.
//
// # Types
//
//	schema          plain value (T)      argument
//	bool            bool                 purlin.Input[T]
//	any integer     int64                purlin.Input[T]
//	float, string   float64, string      purlin.Input[T]
//	bytes           []byte               purlin.Input[T]
//	enum            SF, a string type    purlin.Input[T]
//	struct          S                    purlin.Input[T]
//	list, map       []E, map[string]E    purlin.Input[T]
//	free-form       any                  purlin.Input[any]
//	int or string   purlin.IntOrString   purlin.IntOrStringInput
//	any number      purlin.Number        purlin.NumberInput
//
// A type becomes an Input[T] by one empty method, PurlinInput(T): *SArgs for S, SList
// for []S, and an enum for itself. A field of a plain struct is *S where S would
// otherwise contain itself.
//
// A resource struct embeds purlin.ResourceBase, which gives it ID and URN, and has a
// purlin.Output[T] for each field. It needs no method, and nor do its Args. No field
// may be named ResourceBase or PurlinInput; Id, Urn, Parent and Provider are free.
//
// # Tags
//
//	purlin:"name"     the wire name, taken whole; every field has one
//	required:"true"   an argument that must be set, at any depth
//	required:"name"   the same, and so must its member with that wire name
//	secret:"true"     an argument that is secret whatever it is given
//	const:"v1"        a string that is sent unless the field is set; the field may be _ struct{}
//
// The functions must be called straight from the function that the user calls, whose
// caller is taken as the place of the declaration.
package binding

import (
	"reflect"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// New declares a managed resource with the resource struct R. Args is a pointer to a
// struct, and may be a nil one.
func New[R any](ctx *purlin.Context, token, name string, args any, opts []purlin.Option) (*R, error) {
	r := new(R)
	if err := declare(ctx, sdk.Declaration{Kind: wire.Managed, Token: token, Name: name, Args: args}, opts, r); err != nil {
		return nil, err
	}
	return r, nil
}

// Get declares a resource that is only read, with the resource struct R.
func Get[R any](ctx *purlin.Context, token, name string, id purlin.Input[string], opts []purlin.Option) (*R, error) {
	r := new(R)
	if err := declare(ctx, sdk.Declaration{Kind: wire.External, Token: token, Name: name, ID: id}, opts, r); err != nil {
		return nil, err
	}
	return r, nil
}

// Lookup reads an object now, into the plain struct V. If there is none, the error
// wraps purlin.ErrNotFound.
func Lookup[V any](ctx *purlin.Context, token, id string, opts []purlin.Option) (*V, error) {
	v := new(V)
	if err := (*sdk.Context)(ctx).Lookup(token, id, sdk.Gather(opts), v); err != nil {
		return nil, err
	}
	return v, nil
}

func declare(ctx *purlin.Context, d sdk.Declaration, opts []purlin.Option, typed any) error {
	d.Skip = 3
	r, err := (*sdk.Context)(ctx).Declare(d, sdk.Gather(opts))
	if err != nil {
		return err
	}
	r.Bind(typed)
	base := purlin.ResourceBase{ID: purlin.Output[string](r.ID()), URN: purlin.Output[string](r.URN())}
	reflect.ValueOf(typed).Elem().FieldByName("ResourceBase").Set(reflect.ValueOf(base))
	return nil
}
