package pulumi

import (
	"cmp"
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Create implements provider.Provider.
func (p *hosted) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.write(ctx, m)
}

// Update implements provider.Provider.
func (p *hosted) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	return p.write(ctx, m)
}

// Delete implements provider.Provider.
func (p *hosted) Delete(ctx context.Context, m provider.Mutation) error {
	_, err := p.write(ctx, m)
	return err
}

func (p *hosted) sessionFor(ctx context.Context, m provider.Mutation) (*session, error) {
	return p.sessionOf(ctx, m.URN, cmp.Or(m.New, m.Old))
}

func treesOf(m provider.Mutation) (trees []value.Object) {
	for _, object := range []*provider.Object{m.Old, m.New} {
		if object != nil {
			trees = append(trees, object.Inputs, object.Outputs)
		}
	}
	return trees
}

// Prepare implements provider.Preparer.
func (p *hosted) Prepare(m provider.Mutation) value.Object {
	s, err := p.sessionFor(context.Background(), m) // the plan has started it
	if err != nil {
		return nil // the write reports it
	}
	secret := !cmp.Or(m.New, m.Old).Private[secretsField].IsNull()
	for _, tree := range treesOf(m) {
		secret = secret || tree.Value().HasSecret()
	}
	return s.process.Prepare(secret)
}

// Release implements provider.Preparer.
func (p *hosted) Release(open []value.Object) {
	for _, s := range p.running() {
		s.process.Release(open)
	}
}

// write carries out a mutation. After a delete the object is zero.
func (p *hosted) write(ctx context.Context, m provider.Mutation) (none provider.Object, _ error) {
	s, err := p.sessionFor(ctx, m)
	if err == nil {
		err = s.ready()
	}
	if err == nil && len(m.Progress) == 0 { // only the engine calls Prepare
		m.Progress = p.Prepare(m)
		err = m.Tracker.Save(ctx, m.Progress)
	}
	if err != nil {
		return none, provider.Failed(err, nil)
	}
	kept, err := s.process.Keep(ctx, m)
	if err != nil {
		return none, provider.Failed(err, nil)
	}
	method, request, reply := s.call(m)
	if err = s.process.Invoke(kept, method, request, reply); plugin.Unsent(err) {
		return none, provider.Failed(err, nil)
	}
	object, err := s.settle(ctx, m, reply, err)
	return *cmp.Or(object, &none), err
}

// call returns the one that carries out a mutation, with an empty reply.
func (s *session) call(m provider.Mutation) (method string, request, reply proto.Message) {
	switch {
	case m.Old == nil:
		return pulumirpc.ResourceProvider_Create_FullMethodName, s.createRequest(m, false), new(pulumirpc.CreateResponse)
	case m.New != nil:
		return pulumirpc.ResourceProvider_Update_FullMethodName, s.updateRequest(m, false), new(pulumirpc.UpdateResponse)
	}
	return pulumirpc.ResourceProvider_Delete_FullMethodName, &pulumirpc.DeleteRequest{
		Id: idOf(m.Old), Urn: string(m.URN), Name: m.URN.Name(), Type: m.URN.Type(),
		Properties: s.encode(m.Old.Outputs), OldInputs: s.encode(m.Old.Inputs), Timeout: optionsOf(m.URN, m.Old).Timeouts.Delete,
	}, new(emptypb.Empty)
}

func (s *session) createRequest(m provider.Mutation, preview bool) *pulumirpc.CreateRequest {
	return &pulumirpc.CreateRequest{
		Urn: string(m.URN), Name: m.URN.Name(), Type: m.URN.Type(), Preview: preview,
		Properties: s.encode(m.New.Inputs), Timeout: optionsOf(m.URN, m.New).Timeouts.Create,
	}
}

func (s *session) updateRequest(m provider.Mutation, preview bool) *pulumirpc.UpdateRequest {
	options := optionsOf(m.URN, m.New)
	return &pulumirpc.UpdateRequest{
		Id: idOf(m.Old), Urn: string(m.URN), Name: m.URN.Name(), Type: m.URN.Type(), Preview: preview,
		Olds: s.encode(m.Old.Outputs), OldInputs: s.encode(m.Old.Inputs), News: s.encode(m.New.Inputs),
		Timeout: options.Timeouts.Update, IgnoreChanges: options.IgnoreChanges,
	}
}

// partialState returns what a plugin's error says of an object that exists and is not as it should be, or nil.
func partialState(err error) *pulumirpc.ErrorResourceInitFailed {
	if refusal, ok := errors.AsType[*plugin.Refusal](err); ok {
		for _, detail := range refusal.Status.Details() {
			if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
				return partial
			}
		}
	}
	return nil
}

func (s *session) problemOf(partial *pulumirpc.ErrorResourceInitFailed, sent ...value.Object) string {
	reasons := cmp.Or(strings.Join(partial.GetReasons(), "; "), "its last change failed")
	return diag.Parts(s.passOn("", reasons, sent)).Cause.Error()
}

// settle turns the reply to a mutation, fresh or stored, into the object that exists afterwards,
// or an error. That is one from provider.Failed if the outcome is known.
func (s *session) settle(ctx context.Context, m provider.Mutation, reply proto.Message, err error) (*provider.Object, error) {
	if _, refused := errors.AsType[*plugin.Refusal](err); refused {
		return nil, s.failure(m, err)
	}
	if err != nil {
		return nil, err
	}
	switch reply := reply.(type) {
	case *pulumirpc.UpdateResponse:
		return s.objectAfter(m, idOf(m.Old), reply.GetProperties())
	case *pulumirpc.CreateResponse:
		object, err := s.objectAfter(m, reply.GetId(), reply.GetProperties())
		if err == nil && s.isUnread(ctx, m, object) {
			object.Private = object.Private.With(value.Keys(unreadField), value.Bool(true))
		}
		return object, err
	}
	return nil, nil
}

// failure returns the error of a mutation that the plugin refused, with the object that it says it has left.
func (s *session) failure(m provider.Mutation, refusal error) error {
	partial, sent := partialState(refusal), treesOf(m)
	id := partial.GetId()
	if m.Old != nil {
		id = cmp.Or(id, idOf(m.Old))
	}
	if partial == nil || id == "" || m.New == nil {
		return provider.Failed(s.Explain(refusal, sent...), nil)
	}
	left, err := s.objectAfter(m, id, partial.GetProperties())
	if err != nil {
		return errors.Join(s.Explain(refusal, sent...), err)
	}
	if m.Old != nil {
		left.Inputs = m.Old.Inputs // or the next diff might find nothing left to do
	}
	sent = append(sent, left.Outputs)
	left.Problem = s.problemOf(partial, sent...)
	return provider.Failed(s.Explain(refusal, sent...), left)
}

func (s *session) objectAfter(m provider.Mutation, id string, properties *structpb.Struct) (*provider.Object, error) {
	outputs, err := s.outputs(properties, m.New, m.Old)
	switch {
	case err != nil:
		return nil, err
	case id == "":
		return nil, s.nonsense("the object that it made has no id")
	case m.Old != nil && len(outputs) == 0:
		outputs = m.Old.Outputs
	}
	outputs = outputs.Value().Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if node.IsUnknown() { // the object exists, and must be recorded all the same
			return value.Value{}, true
		}
		return node, false
	}).Fields()
	return new(withID(id, provider.Object{Inputs: m.New.Inputs, Outputs: outputs, Private: carried(m.New.Private, m.Old)})), nil
}

// isUnread tries Read on a run's first object of each type. Some plugins answer every read with nothing,
// which is also how the protocol says that an object is gone.
func (s *session) isUnread(ctx context.Context, m provider.Mutation, made *provider.Object) bool {
	unread, _ := s.unread.get(m.URN.Type(), func() (bool, error) {
		if !s.Configured {
			return false, nil
		}
		reply, err := s.read(ctx, m.URN, made)
		return err == nil && reply.GetId() == "", err
	})
	return unread
}

// Recover implements provider.Provider. It never sends the write again, since the protocol has no request id.
func (p *hosted) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	s, err := p.sessionFor(ctx, m)
	if err != nil {
		return nil, err
	}
	fate, stored, err := s.process.Await(ctx, m)
	if err != nil {
		return nil, err
	}
	switch fate {
	case plugin.NeverSent:
		return m.Old, nil
	case plugin.Replied:
		_, _, reply := s.call(m)
		object, err := s.settle(ctx, m, reply, plugin.Decode(stored, reply))
		if _, failed := errors.AsType[*provider.Failure](err); err == nil || failed {
			return object, err
		}
	}
	if m.Old == nil {
		return nil, &provider.AmbiguousError{Why: fate.Why()}
	}
	if err := s.ready(); err != nil {
		return nil, err
	}
	return p.Read(ctx, provider.Stored{URN: m.URN, Object: *m.Old})
}
