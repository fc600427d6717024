package monitor

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

const getResource = "pulumi:pulumi:getResource"

// errUnknown ends a call whose answer only the apply can give.
var errUnknown = errors.New("the answer is not known yet")

// lookupError is a failure to read the cloud. Unlike a refusal, it is the program's to handle.
type lookupError struct{ error }

func (e lookupError) Unwrap() error { return e.error }

// call is a function or a method, as the program asks for it.
type call struct {
	token, provider string
	args            *structpb.Struct
	position        *pulumirpc.SourcePosition
	// parent and dependsOn are a function's options.
	parent    string
	dependsOn []string
	// function is nil for a method.
	function versioned
}

func (s resourceService) Invoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) (*pulumirpc.ResourceInvokeResponse, error) {
	if err := s.transformInvoke(ctx, req); err != nil {
		return nil, s.callError(call{token: req.GetTok(), position: req.GetSourcePosition()}, err)
	}
	answer, known, err := s.answer(ctx, call{
		token: req.GetTok(), provider: req.GetProvider(), args: req.GetArgs(), position: req.GetSourcePosition(),
		parent: req.GetParent(), dependsOn: req.GetDependsOn(), function: req,
	})
	if err != nil {
		return nil, err
	}
	if req.GetTok() == getResource { // SDKs need the state, whatever in it is unknown
		return &pulumirpc.ResourceInvokeResponse{Return: property.Encode(answer, property.Options{})}, nil
	}
	if req.GetTok() == getResource { // SDKs make outputs of its answer
		return &pulumirpc.ResourceInvokeResponse{Return: property.Encode(answer, property.Options{})}, nil
	}
	// Unlike a method's, a function's answer cannot carry unknowns.
	return &pulumirpc.ResourceInvokeResponse{
		Return: property.Encode(answer, property.Options{DropUnknowns: true}), Unknown: !known || answer.Value().HasUnknown(),
	}, nil
}

func (s resourceService) Call(ctx context.Context, req *pulumirpc.ResourceCallRequest) (*pulumirpc.CallResponse, error) {
	if s.isHosted(packageOfMethod(req.GetTok())) {
		return s.callPlugin(ctx, req)
	}
	answer, known, err := s.answer(ctx, call{
		token: req.GetTok(), provider: req.GetProvider(), args: req.GetArgs(), position: req.GetSourcePosition(),
	})
	if err != nil {
		return nil, err
	}
	if !known { // SDKs take a method's whole answer as unknown if any part is
		answer = value.Object{"result": value.Unknown()}
	}
	// The answer depends on whatever the arguments do, the resource itself among them.
	depends := new(pulumirpc.CallResponse_ReturnDependencies)
	if self := req.GetArgs().GetFields()[dialect.SelfKey].GetStructValue().GetFields()["urn"].GetStringValue(); self != "" {
		depends.Urns = []string{self}
	}
	for _, argument := range req.GetArgDependencies() {
		depends.Urns = append(depends.Urns, argument.GetUrns()...)
	}
	response := &pulumirpc.CallResponse{
		Return: property.Encode(answer, property.Options{}), ReturnDependencies: map[string]*pulumirpc.CallResponse_ReturnDependencies{},
	}
	for name := range answer {
		response.ReturnDependencies[name] = depends
	}
	return response, nil
}

// answer returns a call's result, or the error for the program.
func (r *run) answer(ctx context.Context, c call) (_ value.Object, known bool, _ error) {
	result, err := r.evaluate(ctx, c)
	var failed lookupError
	switch {
	case errors.Is(err, errUnknown):
		return nil, false, nil
	case errors.As(err, &failed) && errors.Is(err, goal.ErrNotFound):
		return nil, false, status.Errorf(codes.NotFound, "%s: %v", c.token, err)
	case errors.As(err, &failed):
		return nil, false, status.Errorf(codes.Unknown, "%s: %v", c.token, err)
	case err != nil:
		return nil, false, r.callError(c, err)
	}
	r.Engine.Conceal(result.Value())
	if c.token != getResource && result.Value().HasSecret() { // SDKs give a function's answer as plain values
		r.Engine.Follow(result.Value())
	}
	return result, true, nil
}

// callError refuses a call, and returns the error for the program.
func (r *run) callError(c call, err error) error {
	problem := diag.Parts(err)
	problem.Source = r.source(c.position)
	problem.Cause = fmt.Errorf("calling %s: %w", c.token, problem.Cause)
	return r.outcome.refuseCall(c.token, &problem)
}

func (r *run) evaluate(ctx context.Context, c call) (value.Object, error) {
	args, err := r.decode(c.args)
	if err != nil {
		return nil, err
	}
	if c.token == getResource {
		return r.describe(args["urn"].Text())
	}
	if c.function != nil && r.isHosted(goal.PackageOf(c.token)) {
		return r.invokePlugin(ctx, c, args)
	}
	translator, err := r.dialectOf(goal.PackageOf(c.token))
	if err != nil {
		return nil, err
	}
	invocation, explicit, err := r.invocation(c, args)
	if err != nil {
		return nil, err
	}
	var settings value.Object // nil asks for the default provider
	if explicit != nil {
		settings = explicit.goal.Inputs.Clone()
	}
	var unknown, failed atomic.Bool
	invocation.Site = (&partList{run: r, provider: c.provider}).site(ctx)
	invocation.Lookup = func(ctx context.Context, token, id string) (value.Object, error) {
		if settings.Value().HasUnknown() {
			unknown.Store(true)
			return nil, errUnknown
		}
		outputs, err := r.Engine.Lookup(ctx, token, id, settings)
		failed.CompareAndSwap(false, err != nil)
		return outputs, err
	}
	result, err := translator.Invoke(ctx, invocation)
	switch {
	case unknown.Load(), err == nil && result == nil && r.Info.Preview:
		return nil, errUnknown
	case err != nil && failed.Load():
		return nil, lookupError{err}
	}
	return result, err
}

// invocation prepares a call for its dialect, and returns its explicit provider if it has one.
func (r *run) invocation(c call, args value.Object) (in dialect.Invocation, explicit *resource, err error) {
	in.Token = c.token
	c.provider = r.providerOfCall(c, args[dialect.SelfKey].Get("urn").Text())
	if reference := args[dialect.SelfKey]; !reference.IsNull() {
		self := r.resources.find(reference.Get("urn").Text())
		if self == nil {
			return in, nil, notDeclared(dialect.SelfKey, reference.Get("urn").Text())
		}
		in.Self = self.result.Outputs
		delete(args, dialect.SelfKey)
	}
	if explicit, err = r.provider(c.provider); err != nil {
		return in, nil, err
	}
	if in.Args, err = r.plain(args); err != nil {
		return in, nil, err
	}
	if in.Settings, err = r.settings(goal.PackageOf(c.token), explicit); err != nil {
		return in, nil, err
	}
	providerFailed := explicit != nil && explicit.result.Failed
	if providerFailed || in.Args.Value().HasUnknown() || r.isPending(c.dependsOn) {
		return in, nil, errUnknown
	}
	return in, explicit, nil
}

// describe answers for a resource that the program holds a reference to.
func (r *run) describe(u string) (value.Object, error) {
	found := r.resources.find(u)
	if found == nil {
		return nil, lookupError{notDeclared("", u)}
	}
	return value.Object{"urn": value.String(u), "id": value.String(found.result.ID.Text()), "state": r.resources.state(found).Value()}, nil
}
