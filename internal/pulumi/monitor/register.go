package monitor

import (
	"context"
	"errors"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// resourceService is pulumirpc.ResourceMonitor.
type resourceService struct {
	pulumirpc.UnimplementedResourceMonitorServer
	*run
}

func (s resourceService) RegisterResource(
	ctx context.Context, req *pulumirpc.RegisterResourceRequest,
) (*pulumirpc.RegisterResourceResponse, error) {
	d := &declaration{
		RegisterResourceRequest: req, urn: s.address(urn.URN(req.GetParent()), req.GetType(), req.GetName()),
		kind: kindOf(req), invertsNoParent: !req.GetAliasSpecs() && fromNode(ctx),
	}
	if req.GetType() == dialect.RootType {
		return s.registerRoot(d)
	}
	result := s.serve(ctx, d)
	response := &pulumirpc.RegisterResourceResponse{Urn: string(d.urn)}
	switch {
	case result.Failed && s.NeedsOutputs && !s.Info.Preview:
		response.Unknown, response.Object = true, property.Encode(unknownOutputs(req, result), property.Options{})
	case result.Failed && req.GetSupportsResultReporting():
		// The program goes on, with unknown outputs, so all that is independent still gets done.
		response.Result = pulumirpc.Result_FAIL
	case result.Failed:
		return nil, s.outcome.rpcError(d.urn.Label())
	default:
		response.Id = result.ID.Text()
		response.Unknown = result.Partial && !s.Info.Preview
		accepted := property.Options{RevealSecrets: !req.GetAcceptSecrets(), DropUnknowns: !req.GetSupportsPartialValues()}
		response.Object = property.Encode(result.Outputs, accepted)
		response.PropertyDependencies = s.resources.find(string(d.urn)).outputDependencies
	}
	return response, nil
}

// unknownOutputs names those that a resource left undone is likely to have.
func unknownOutputs(req *pulumirpc.RegisterResourceRequest, result goal.Result) value.Object {
	outputs := value.Object{"metadata": value.Unknown(), "status": value.Unknown()}
	for name := range req.GetObject().GetFields() {
		outputs[name] = value.Unknown()
	}
	for name := range result.Outputs {
		outputs[name] = value.Unknown()
	}
	return outputs
}

func fromNode(ctx context.Context) bool {
	return slices.ContainsFunc(metadata.ValueFromIncomingContext(ctx, "user-agent"), func(agent string) bool {
		return strings.Contains(agent, "grpc-node")
	})
}

func (s resourceService) registerRoot(d *declaration) (*pulumirpc.RegisterResourceResponse, error) {
	clientFields := unknownFields(d.RegisterResourceRequest)
	root := &resource{urn: d.urn, inherited: inherit(d, inherited{})}
	if err := errors.Join(checkOptions(d.RegisterResourceRequest, clientFields), s.resources.setRoot(root, clientFields)); err != nil {
		return nil, s.outcome.refuseCall("the stack", err)
	}
	return &pulumirpc.RegisterResourceResponse{Urn: string(d.urn)}, nil
}

func (s resourceService) ReadResource(ctx context.Context, req *pulumirpc.ReadResourceRequest) (*pulumirpc.ReadResourceResponse, error) {
	d := &declaration{
		RegisterResourceRequest: &pulumirpc.RegisterResourceRequest{
			Type: req.GetType(), Name: req.GetName(), Parent: req.GetParent(), Provider: req.GetProvider(), ImportId: req.GetId(),
			Dependencies: req.GetDependencies(), AdditionalSecretOutputs: req.GetAdditionalSecretOutputs(), SourcePosition: req.GetSourcePosition(),
			Version: req.GetVersion(), PluginDownloadURL: req.GetPluginDownloadURL(), PluginChecksums: req.GetPluginChecksums(),
			PackageRef: req.GetPackageRef(),
		},
		urn: s.address(urn.URN(req.GetParent()), req.GetType(), req.GetName()), kind: goal.External,
	}
	if s.isHosted(goal.PackageOf(req.GetType())) {
		d.Object = req.GetProperties() // some plugins need more than the id
	}
	result := s.fulfill(ctx, d)
	switch {
	case result.Failed && s.Info.Preview: // even a client that ignores the FAIL takes its outputs as unknown
		return &pulumirpc.ReadResourceResponse{Urn: string(d.urn), Result: pulumirpc.Result_FAIL, Properties: &structpb.Struct{}}, nil
	case result.Failed:
		return nil, s.outcome.rpcError(d.urn.Label())
	}
	return &pulumirpc.ReadResourceResponse{
		Urn: string(d.urn), Id: result.ID.Text(), Unknown: result.Partial && !s.Info.Preview,
		Properties: property.Encode(result.Outputs, property.Options{RevealSecrets: !req.GetAcceptSecrets(), DropUnknowns: true}),
	}, nil
}

func (s resourceService) RegisterResourceOutputs(_ context.Context, req *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	u := urn.URN(req.GetUrn())
	outputs, err := s.decode(req.GetOutputs())
	if err != nil {
		return nil, s.outcome.refuseCall("registering outputs", diag.About(u, "", err))
	}
	s.resources.setOutputs(u, outputs)
	return &emptypb.Empty{}, nil
}

// SignalAndWaitForShutdown has nothing to wait for: only hooks need the program at the end.
func (resourceService) SignalAndWaitForShutdown(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
