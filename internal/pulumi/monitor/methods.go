package monitor

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// packageOfMethod also reads the token of a provider's method, such as pulumi:providers:gcp/terraformConfig.
func packageOfMethod(token string) string {
	pkg, _, _ := strings.Cut(goal.PackageOf(token), "/")
	return pkg
}

// selfOf returns the URN of the resource whose method is called, or "".
func selfOf(args value.Object) string { return args[dialect.SelfKey].Get("urn").Text() }

// callPlugin has a plugin run a method. Like a component, it may declare resources and look up those that it is given.
func (r *run) callPlugin(ctx context.Context, req *pulumirpc.ResourceCallRequest) (*pulumirpc.CallResponse, error) {
	c := call{token: req.GetTok(), provider: req.GetProvider(), position: req.GetSourcePosition()}
	args, err := r.decode(req.GetArgs())
	if err != nil {
		return nil, r.callError(c, err)
	}
	reply, err := r.askToCall(ctx, c, req, args)
	if errors.Is(err, errUnknown) { // SDKs take the whole answer as unknown if any part is
		reply, err = &pulumirpc.CallResponse{Return: property.Encode(value.Object{"result": value.Unknown()}, property.Options{})}, nil
	}
	if err != nil {
		return nil, r.callError(c, err)
	}
	answer, err := r.decode(reply.GetReturn())
	if err != nil {
		return nil, r.callError(c, err)
	}
	response := &pulumirpc.CallResponse{
		Return: property.Encode(answer, property.Options{}), Failures: reply.GetFailures(),
		ReturnDependencies: map[string]*pulumirpc.CallResponse_ReturnDependencies{},
	}
	for name, returned := range reply.GetReturn().GetFields() {
		urns := property.Dependencies(returned, reply.GetReturnDependencies()[name].GetUrns()...)
		if self := selfOf(args); self != "" && !slices.Contains(urns, self) {
			urns = append(urns, self)
		}
		response.ReturnDependencies[name] = &pulumirpc.CallResponse_ReturnDependencies{Urns: urns}
	}
	return response, nil
}

func (r *run) askToCall(
	ctx context.Context, c call, req *pulumirpc.ResourceCallRequest, args value.Object,
) (*pulumirpc.CallResponse, error) {
	self := r.resources.find(selfOf(args))
	if self == nil && selfOf(args) != "" {
		return nil, notDeclared(dialect.SelfKey, selfOf(args))
	}
	explicit, err := r.provider(r.providerOfCall(c, selfOf(args)))
	if err != nil {
		return nil, err
	}
	if self != nil && self.result.Failed || explicit != nil && explicit.result.Failed || r.isTainted(args) {
		return nil, errUnknown
	}
	conn, err := r.connect(ctx, packageOfMethod(c.token), req, explicit)
	if err != nil {
		return nil, err
	}
	if !conn.Configured {
		return nil, errUnknown
	}
	request := &pulumirpc.CallRequest{
		Organization: Organization, Project: r.Info.Project, Stack: r.Info.Stack, DryRun: r.Info.Preview, Parallel: math.MaxInt32,
		MonitorEndpoint: r.endpoint, AcceptsOutputValues: true,
		Tok: c.token, ArgDependencies: map[string]*pulumirpc.CallRequest_ArgumentDependencies{},
	}
	request.Config, request.ConfigSecretKeys = property.ConfigTexts(r.Info.Config)
	for name, argument := range req.GetArgs().GetFields() {
		urns := property.Dependencies(argument, req.GetArgDependencies()[name].GetUrns()...)
		request.ArgDependencies[name] = &pulumirpc.CallRequest_ArgumentDependencies{Urns: urns}
	}
	if request.Args, err = forConnection(conn, req.GetArgs(), args); err != nil {
		return nil, err
	}
	// A method that fails may have declared only some of its resources. So it fails the run, whatever the program does next.
	reply, err := conn.Client.Call(ctx, request)
	if err != nil && r.outcome.anyStopped() && strings.Contains(err.Error(), toldElsewhere) {
		return nil, errUnknown
	}
	return reply, explain(conn, err)
}
