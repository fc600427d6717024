package purlin

import (
	"reflect"
	"time"

	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Handlers are the methods that make the struct T a type of resource. Each is called, perhaps in
// another process and beside others, on a new T that holds the resource's fields. Two more are optional:
//
//	// Update changes the object from old. Without it, every change is a replacement.
//	Update(call *purlin.Call, old *T) error
//	// Recover fills in the object that a Create with call.Token() made, or returns ErrNotFound.
//	Recover(call *purlin.Call) error
//
// After a crash Update and Delete are called again, so they must be safe to repeat.
type Handlers[T any] interface {
	*T
	// Create makes the object, and sets an id that is an output as soon as it is known.
	Create(*Call) error
	// Read sets each field that it can to what the object has now, or returns [ErrNotFound].
	Read(*Call) error
	// Delete removes the object. [ErrNotFound] counts as success.
	Delete(*Call) error
}

// Call is one call of a handler. It is a context.Context, which ends when time is up or the run is cut short.
type Call sdk.Call

// Project returns the name of the Purlin project.
func (c *Call) Project() string { return (*sdk.Call)(c).About().Project }

// Stack returns the name of the stack.
func (c *Call) Stack() string { return (*sdk.Call)(c).About().Stack }

// Name returns the name that the program gave the resource.
func (c *Call) Name() string { return (*sdk.Call)(c).About().Name }

// Token returns a UUID for this create, update or delete, which is the same when it is tried
// again after a crash, and in Recover. Send it as an idempotency key, or store it on the object.
// It is empty in Read.
func (c *Call) Token() string { return (*sdk.Call)(c).About().Token }

// ErrUnsure is for a handler to wrap when it cannot tell whether its write happened, as after a
// gateway's 504. The next run then recovers it. Timeouts and broken connections count so by themselves.
var ErrUnsure = sdk.ErrUnsure

// Type is a type of resource that is written in Go.
type Type[T any] struct{ defined *sdk.CustomType }

// TypeOption says something of a whole [Type].
type TypeOption func(*wire.TypeOptions)

// HoldsNoData lets objects of the type be deleted and replaced without consent to the loss of data.
func HoldsNoData() TypeOption { return func(o *wire.TypeOptions) { o.NoData = true } }

// ReadTimeout bounds each Read. The default is two minutes.
func ReadTimeout(d time.Duration) TypeOption {
	return func(o *wire.TypeOptions) { o.ReadTimeout = int64(d) }
}

// Define registers T as the type "go:" + name. Keep the result in a package-level variable, for as
// long as any stack has such a resource: a destroy needs the handlers without the program's function.
//
//	var Records = purlin.Define[Record]("dns:Record")
//
// The exported fields of T are its inputs, named as for encoding/json. A resource tag says more:
//
//	id        names the object, alone or with other such fields; a change replaces it
//	output    is set by the handlers; with id, the service picks the name
//	replace   a change replaces the object
//	secret    is encrypted in state and masked wherever it is shown
//	config    is filled from the stack's setting of that name, and never stored; it is required unless also optional
func Define[T any, P Handlers[T]](name string, opts ...TypeOption) *Type[T] {
	d := sdk.Definition{Name: name, Struct: reflect.TypeFor[T](), Handlers: handlersOf[T, P]()}
	for _, option := range opts {
		if option != nil {
			option(&d.TypeOptions)
		}
	}
	return &Type[T]{sdk.Define(d)}
}

func handlersOf[T any, P Handlers[T]]() map[wire.Method]sdk.Handler {
	type updater interface{ Update(*Call, *T) error }
	type recoverer interface{ Recover(*Call) error }
	handlers := map[wire.Method]sdk.Handler{
		wire.Create: func(c *sdk.Call, r, _ any) error { return r.(P).Create((*Call)(c)) },
		wire.Read:   func(c *sdk.Call, r, _ any) error { return r.(P).Read((*Call)(c)) },
		wire.Delete: func(c *sdk.Call, r, _ any) error { return r.(P).Delete((*Call)(c)) },
	}
	if _, has := any(new(T)).(updater); has {
		handlers[wire.Update] = func(c *sdk.Call, r, old any) error { return r.(updater).Update((*Call)(c), old.(*T)) }
	}
	if _, has := any(new(T)).(recoverer); has {
		handlers[wire.Recover] = func(c *sdk.Call, r, _ any) error { return r.(recoverer).Recover((*Call)(c)) }
	}
	return handlers
}

// Custom is a declared resource of a [Type]. [Field] gives its outputs.
type Custom struct {
	ResourceBase
	args any
}

// New declares a resource with the inputs in args, which are copied. [Set] gives a field an Output.
func (t *Type[T]) New(ctx *Context, name string, args *T, opts ...Option) (*Custom, error) {
	r, err := ctx.core().DeclareCustom(t.defined, name, args, sdk.Gather(opts))
	if err != nil {
		return nil, err
	}
	return &Custom{ResourceBase{ID: Output[string](r.ID()), URN: Output[string](r.URN())}, args}, nil
}

// Set gives a field, at any depth of the struct that [Type.New] is given, the value of an Input.
// If that is absent, the field keeps what the struct has.
//
//	args := &Record{Zone: "example.com", Name: "www"}
//	www, err := Records.New(ctx, "www", args, purlin.Set(&args.Value, address.Address))
func Set[T any](field *T, in Input[T]) Option {
	return func(o *sdk.Options) { o.Assignments = append(o.Assignments, sdk.Assignment{Field: field, Input: in}) }
}

// Field returns one of a resource's inputs or outputs, given by its address in the struct that [Type.New] was given.
//
//	serial := purlin.Field(www, &args.Serial)
func Field[T any](r *Custom, field *T) Output[T] {
	if r == nil {
		r = new(Custom)
	}
	return Output[T](sdk.CustomField(sdk.ResourceOf(sdk.Output(r.URN)), r.args, field))
}
