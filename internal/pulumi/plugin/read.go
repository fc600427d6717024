package plugin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Read refreshes an object in state, or finds one by id for an import or a get. An
// empty answer means that there is none.
func (s *Server) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	r, err := s.begin(ctx, req.GetUrn(), req.GetTimeout())
	if err != nil {
		return nil, err
	}
	defer r.end()
	if len(req.GetInputs().GetFields()) == 0 && req.GetProperties().GetFields()[dialect.InputsKey] == nil {
		return r.find(req.GetId())
	}
	old, err := r.load(req.GetId(), req.GetInputs(), req.GetProperties())
	if err != nil {
		return nil, err
	}
	live, err := r.provider.Read(r.ctx, provider.Stored{URN: r.urn, Object: *old})
	if live == nil {
		return &rpc.ReadResponse{}, err
	}
	inputs, outputs, err := r.save(*live, withoutStaleSource(googlenative.Written(r.stored), old, live), old.Inputs)
	return &rpc.ReadResponse{Id: req.GetId(), Inputs: encode(inputs), Properties: encode(outputs)}, err
}

func (r *request) find(id string) (*rpc.ReadResponse, error) {
	object, err := r.provider.Lookup(r.ctx, provider.LookupRequest{URN: r.urn, ID: id})
	if object == nil {
		return &rpc.ReadResponse{}, err
	}
	found, err := r.dialect.Export(r.urn, *object)
	return &rpc.ReadResponse{Id: found.ID, Inputs: encode(found.Inputs), Properties: encode(found.Outputs)}, err
}

// Invoke answers a function.
func (s *Server) Invoke(ctx context.Context, req *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	result, err := s.invoke(ctx, req.GetTok(), req.GetArgs())
	return &rpc.InvokeResponse{Return: result}, err
}

// Call answers a resource's method.
func (s *Server) Call(ctx context.Context, req *rpc.CallRequest) (*rpc.CallResponse, error) {
	result, err := s.invoke(ctx, req.GetTok(), req.GetArgs())
	return &rpc.CallResponse{Return: result}, err
}

func (s *Server) invoke(ctx context.Context, token string, args *structpb.Struct) (*structpb.Struct, error) {
	r, err := s.begin(ctx, "", 0)
	if err != nil {
		return nil, err
	}
	defer r.end()
	call := dialect.Invocation{Token: token, Settings: r.provider.settings, Lookup: r.lookup}
	if call.Args, err = property.Decode(args); err != nil {
		return nil, err
	}
	// The resource comes as a reference or as its id, and has no id while it is only planned.
	self := call.Args[dialect.SelfKey]
	if id := cmp.Or(self.Get("id").Text(), self.Text()); id != "" {
		if call.Self, err = r.lookup(r.ctx, token[:max(0, strings.LastIndexByte(token, '/'))], id); err != nil {
			return nil, err
		}
	}
	delete(call.Args, dialect.SelfKey)
	result, err := r.dialect.Invoke(r.ctx, call)
	return encode(result), err
}

func (r *request) lookup(ctx context.Context, token, id string) (value.Object, error) {
	object, err := r.provider.Lookup(ctx, provider.LookupRequest{URN: urn.New("stack", "project", "", token, id), ID: id})
	switch {
	case err != nil:
		return nil, err
	case object == nil:
		return nil, &diag.Error{Cause: fmt.Errorf("no %s has the id %q", urn.ShortType(token), id), Next: "check the arguments, and the project"}
	}
	return object.Outputs, nil
}
