package pulumi

import (
	"cmp"
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Read implements provider.Provider. An object that its plugin cannot read is as it was stored.
func (p *hosted) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	object := stored.Object
	s, err := p.sessionOf(ctx, stored.URN, &object)
	if err != nil {
		return nil, err
	}
	if !s.Configured {
		return &object, nil
	}
	reply, err := s.read(ctx, stored.URN, &object)
	if partial := partialState(err); partial != nil {
		object.Problem = s.problemOf(partial, object.Inputs, object.Outputs)
		reply, err = &pulumirpc.ReadResponse{Id: cmp.Or(partial.GetId(), idOf(&object)), Properties: partial.GetProperties()}, nil
	}
	switch {
	case isUnimplemented(err):
		return &object, nil
	case err != nil:
		return nil, s.Explain(err, object.Inputs, object.Outputs)
	case reply.GetId() == "" && !object.Private[unreadField].Bool():
		return nil, nil
	case reply.GetId() == "", len(reply.GetProperties().GetFields()) == 0:
		return &object, nil
	}
	live, err := s.outputs(reply.GetProperties(), &object, &object)
	suggested, inputsErr := s.decode(reply.GetInputs())
	if err := cmp.Or(err, inputsErr); err != nil {
		return nil, err
	}
	object.Inputs = drifted(&object, live, suggested)
	object.Outputs = live.Value().SecretLike(object.Outputs.Value()).Fields()
	object.Private = object.Private.With(value.Keys(unreadField), value.Value{})
	return new(withID(reply.GetId(), object)), nil
}

func (s *session) read(ctx context.Context, u urn.URN, object *provider.Object) (*pulumirpc.ReadResponse, error) {
	request := &pulumirpc.ReadRequest{Id: idOf(object), Urn: string(u), Name: u.Name(), Type: u.Type()}
	if object.Outputs != nil {
		request.Properties = s.encode(object.Outputs)
	}
	if object.Inputs != nil {
		request.Inputs = s.encode(object.Inputs)
	}
	return s.Client.Read(ctx, request)
}

// Lookup implements provider.Provider.
func (p *hosted) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	like := req.Like
	if like == nil {
		like = &provider.Object{Inputs: req.Given, Private: p.private(optionsIn(req.Plugin, req.URN.Type()), nil)}
	}
	s, err := p.session(ctx, optionsOf(req.URN, like).Package, p.plain)
	if err != nil {
		return nil, err
	}
	if err := s.ready(); err != nil {
		return nil, err
	}
	reply, err := s.read(ctx, req.URN, &provider.Object{ID: req.ID, Outputs: req.Given})
	if err != nil || reply.GetId() == "" {
		return nil, s.Explain(err, req.Given)
	}
	outputs, err := s.outputs(reply.GetProperties(), like, nil)
	inputs, inputsErr := s.decode(reply.GetInputs(), like.Inputs, outputs)
	if err := cmp.Or(err, inputsErr); err != nil {
		return nil, err
	}
	if req.Like != nil && reply.GetInputs() == nil {
		return nil, s.passOn("import", "it cannot import this type, since it does not say what an object's inputs are", nil)
	}
	return new(withID(reply.GetId(), provider.Object{Inputs: inputs, Outputs: outputs, Private: like.Private})), nil
}

// Invoke implements provider.Invoker.
func (p *hosted) Invoke(ctx context.Context, req provider.InvokeRequest) (value.Object, error) {
	s, err := p.session(ctx, optionsIn(req.Plugin, req.Token).Package, p.plain)
	if err != nil {
		return nil, err
	}
	if err := s.ready(); err != nil {
		return nil, err
	}
	reply, err := s.Client.Invoke(ctx, &pulumirpc.InvokeRequest{Tok: req.Token, Args: s.encode(req.Arguments)})
	if err := errors.Join(s.Explain(err, req.Arguments), s.failures(reply.GetFailures(), req.Arguments)); err != nil {
		return nil, err
	}
	return s.decode(reply.GetReturn(), req.Arguments)
}
