package protocol

import (
	"context"

	"github.com/zclconf/go-cty/cty"
)

// Object is a resource as the provider knows it. The zero Object is one that does not exist.
// Values carry no marks. In a result, State and Identity are never the zero cty.Value, unless the connection failed.
type Object struct {
	State    cty.Value // null if there is no object
	Private  []byte
	Identity cty.Value // null if there is none
}

// Result is the reply to Read, Plan, Apply or ReadDataSource. It is filled in beside Errors too: a failed Apply may have made an object.
type Result struct {
	Object
	RequiresReplace  []cty.Path // of Plan; it is set on creates too, and may name values that do not change
	LegacyTypeSystem bool       // of Plan and Apply; the provider may stray from the configuration and from its plan
	Deferred         bool       // the provider cannot tell yet, see Client.AllowDeferral
	Warnings         []Diagnostic
}

// Change is the request to Plan or Apply.
type Change struct {
	Prior  Object    // zero for a create
	Config cty.Value // null for a delete
	// Next is null for a delete. Plan takes the proposed new state in Next.State, and ignores the rest.
	// Apply takes the Object that Plan returned; for a delete that was not planned, pass the prior Private and Identity.
	Next Object
}

// Stored is state or an identity as an earlier run left it: cty's JSON, and the version of the schema that it then had.
type Stored struct {
	Version int64
	JSON    []byte
}

func (s Stored) request(schema *Schema) message {
	return message{}.text(1, schema.Name).integer(2, s.Version).bytes(3, message{}.bytes(1, s.JSON))
}

// UpgradeState turns stored state into a value of today's schema.
func (c *Client) UpgradeState(ctx context.Context, schema *Schema, stored Stored) (cty.Value, []Diagnostic, error) {
	reply, err := c.call(ctx, "UpgradeResourceState", new(writer), stored.request(schema))
	if err != nil {
		return cty.NilVal, nil, err
	}
	state := reply.message(1).known(schema.Block.Type())
	warnings, err := reply.finish(2)
	if err == nil && state.IsNull() {
		err = nonsense("the upgraded state is missing")
	}
	return state, warnings, err
}

// UpgradeIdentity turns a stored identity into a value of today's schema.
func (c *Client) UpgradeIdentity(ctx context.Context, schema *Schema, stored Stored) (cty.Value, []Diagnostic, error) {
	reply, err := c.call(ctx, "UpgradeResourceIdentity", new(writer), stored.request(schema))
	if err != nil {
		return cty.NilVal, nil, err
	}
	identity := reply.message(1).identity(schema)
	warnings, err := reply.finish(2)
	return identity, warnings, err
}

// Read returns the object as it is now. State is null if it is gone.
func (c *Client) Read(ctx context.Context, schema *Schema, current Object) (Result, error) {
	var w writer
	request := message{}.text(1, schema.Name).bytes(2, w.value(current.State, schema.Block.Type())).bytes(3, current.Private).
		bytes(4, nullValue).bytes(5, c.capabilities()).bytes(6, w.identity(current.Identity, schema))
	reply, err := c.call(ctx, "ReadResource", &w, request)
	if err != nil {
		return Result{}, err
	}
	result := Result{Deferred: c.deferred(reply, reply.bytes(4))}
	result.Object = Object{State: reply.state(schema, result.Deferred), Private: reply.bytes(3), Identity: reply.message(5).identity(schema)}
	return reply.result(result, 2)
}

func (change Change) request(w *writer, schema *Schema) message {
	object := schema.Block.Type()
	return message{}.text(1, schema.Name).bytes(2, w.value(change.Prior.State, object)).bytes(3, w.value(change.Next.State, object)).
		bytes(4, w.value(change.Config, object)).bytes(6, nullValue)
}

// Plan asks what a change would lead to.
func (c *Client) Plan(ctx context.Context, schema *Schema, change Change) (Result, error) {
	var w writer
	request := change.request(&w, schema).bytes(5, change.Prior.Private).bytes(7, c.capabilities()).
		bytes(8, w.identity(change.Prior.Identity, schema))
	reply, err := c.call(ctx, "PlanResourceChange", &w, request)
	if err != nil {
		return Result{}, err
	}
	result := Result{LegacyTypeSystem: reply.flag(5), Deferred: c.deferred(reply, reply.bytes(6))}
	result.Object = Object{State: reply.state(schema, true), Private: reply.bytes(3), Identity: reply.message(7).identity(schema)}
	for _, data := range reply.repeated(2) {
		result.RequiresReplace = append(result.RequiresReplace, reply.reader.split(data).path())
	}
	return reply.result(result, 4)
}

// Apply makes a planned change. If a value is left unknown it returns ErrNonsense, and the state with null in its place.
func (c *Client) Apply(ctx context.Context, schema *Schema, change Change) (Result, error) {
	var w writer
	request := change.request(&w, schema).bytes(5, change.Next.Private).bytes(7, w.identity(change.Next.Identity, schema))
	reply, err := c.call(ctx, "ApplyResourceChange", &w, request)
	if err != nil {
		return Result{}, err
	}
	return applied(schema, reply)
}

// ParseApplied returns what Apply would have, from the protobuf encoding of a reply that was kept.
func ParseApplied(schema *Schema, reply []byte) (Result, error) {
	return applied(schema, new(reader).split(reply))
}

func applied(schema *Schema, reply fields) (Result, error) {
	result := Result{LegacyTypeSystem: reply.flag(4)}
	result.Object = Object{State: reply.state(schema, true), Private: reply.bytes(2), Identity: reply.message(5).identity(schema)}
	result, err := reply.result(result, 3)
	if !result.State.IsWhollyKnown() {
		result.State = cty.UnknownAsNull(result.State)
		if err == nil { // a provider that fails half way may leave the rest unknown
			err = nonsense("a value is still unknown after the change")
		}
	}
	result.Identity = cty.UnknownAsNull(result.Identity)
	return result, err
}

// Imported is the reply to Import. The objects are sketches, which Read must complete.
type Imported struct {
	Objects  []Object // only those of the type that was asked for
	Deferred bool
	Warnings []Diagnostic
}

// Import finds an object by its id or, if that is empty, by its identity.
func (c *Client) Import(ctx context.Context, schema *Schema, id string, identity cty.Value) (Imported, error) {
	var w writer
	request := message{}.text(1, schema.Name).text(2, id).bytes(3, c.capabilities())
	if id == "" {
		request = request.bytes(4, w.identity(identity, schema))
	}
	reply, err := c.call(ctx, "ImportResourceState", &w, request)
	if err != nil {
		return Imported{}, err
	}
	imported := Imported{Deferred: c.deferred(reply, reply.bytes(3))}
	for _, data := range reply.repeated(1) {
		f := reply.reader.split(data)
		if f.text(1) != schema.Name || imported.Deferred {
			continue
		}
		object := Object{State: f.message(2).known(schema.Block.Type()), Private: f.bytes(3), Identity: f.message(4).identity(schema)}
		imported.Objects = append(imported.Objects, object)
	}
	imported.Warnings, err = reply.finish(2)
	return imported, err
}

// ReadDataSource returns a data source's values in State.
func (c *Client) ReadDataSource(ctx context.Context, schema *Schema, config cty.Value) (Result, error) {
	var w writer
	request := message{}.text(1, schema.Name).bytes(2, w.value(config, schema.Block.Type())).bytes(3, nullValue).bytes(4, c.capabilities())
	reply, err := c.call(ctx, "ReadDataSource", &w, request)
	if err != nil {
		return Result{}, err
	}
	result := Result{Deferred: c.deferred(reply, reply.bytes(3))}
	result.Object = Object{State: reply.state(schema, result.Deferred), Identity: cty.NullVal(cty.EmptyObject)}
	return reply.result(result, 2)
}

func (c *Client) deferred(reply fields, deferral []byte) bool {
	if deferral != nil && !c.AllowDeferral {
		reply.reader.fail("it defers a call that cannot be deferred")
	}
	return deferral != nil
}
