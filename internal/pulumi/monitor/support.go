package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
)

// SupportsFeature also claims the features that Purlin refuses on use. Told no, an SDK
// would advise updating the Pulumi CLI, in an error that the program might drop.
func (resourceService) SupportsFeature(
	_ context.Context, req *pulumirpc.SupportsFeatureRequest,
) (*pulumirpc.SupportsFeatureResponse, error) {
	served := []string{
		"secrets", "resourceReferences", "outputValues", "aliasSpecs", "deletedWith", "transforms", "invokeTransforms", "parameterization",
	}
	refused := []string{"resourceHooks", "errorHooks", "replaceWith", "replacementTrigger"}
	return &pulumirpc.SupportsFeatureResponse{HasSupport: slices.Contains(served, req.GetId()) || slices.Contains(refused, req.GetId())}, nil
}

const insteadOfHooks = "remove the hook, and run its work before or after purlin"

func unsupported(what, next string) error {
	return &diag.Error{Cause: fmt.Errorf("Purlin does not support %s", what), Next: next}
}

// checkOptions refuses whatever a registration asks for that Purlin would not do.
func checkOptions(req *pulumirpc.RegisterResourceRequest, clientFields []int) error {
	trigger := req.GetReplacementTrigger()
	options := []struct {
		used       bool
		what, next string
	}{
		{proto.Size(req.GetHooks()) > 0, "the hooks option", insteadOfHooks},
		{len(req.GetReplaceWith()) > 0, "the replaceWith option", "use replaceOnChanges on an input that comes from the other resource"},
		{
			trigger.AsInterface() != nil, "the replacementTrigger option",
			"put the value in a label or annotation, and name that in replaceOnChanges",
		},
		{len(req.GetEnvVarMappings()) > 0, "the envVarMappings option", "pass the values as the provider's settings"},
		{len(req.GetStateMigrations()) > 0, "state migrations", "use aliases"},
	}
	var problems []error
	for _, option := range options {
		if option.used {
			problems = append(problems, unsupported(option.what, option.next))
		}
	}
	for _, field := range unknownFields(req) {
		if !slices.Contains(clientFields, field) {
			problems = append(problems, unsupported(fmt.Sprintf("a resource option of this newer Pulumi SDK (field %d of its request)", field),
				"remove the option, or update Purlin"))
		}
	}
	return errors.Join(problems...)
}

// unknownFields lists the fields that are set in a message and newer than our stubs.
func unknownFields(message proto.Message) (fields []int) {
	for rest := message.ProtoReflect().GetUnknown(); len(rest) > 0; {
		number, _, length := protowire.ConsumeField(rest)
		if length < 0 {
			break
		}
		if slices.ContainsFunc(rest[protowire.SizeTag(number):length], func(b byte) bool { return b != 0 }) {
			fields = append(fields, int(number))
		}
		rest = rest[length:]
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (r *run) dialectOf(pkg string) (dialect.Dialect, error) {
	if d := r.Dialects[pkg]; d != nil {
		return d, nil
	}
	if pkg == "pulumi-nodejs" || pkg == "pulumi-python" {
		return nil, unsupported("dynamic providers", "write the type as a plugin, or use the command package")
	}
	return nil, unsupported(fmt.Sprintf("the Pulumi package %q", pkg), fmt.Sprintf(
		"Purlin runs %s; keep the rest in a stack that Pulumi runs", strings.Join(slices.Sorted(maps.Keys(r.Dialects)), " and ")))
}

func (s resourceService) RegisterPackage(
	_ context.Context, req *pulumirpc.RegisterPackageRequest,
) (*pulumirpc.RegisterPackageResponse, error) {
	served := cmp.Or(req.GetParameterization().GetName(), req.GetName())
	if s.isHosted(served) && req.GetExtension() == nil {
		return &pulumirpc.RegisterPackageResponse{Ref: s.registerPlugin(req)}, nil
	}
	_, err := s.dialectOf(req.GetName())
	for _, parameters := range []*pulumirpc.Parameterization{req.GetParameterization(), req.GetExtension()} {
		if parameters != nil {
			err = unsupported(fmt.Sprintf("the parameterized package %q", parameters.GetName()), "keep its resources in a stack that Pulumi runs")
		}
	}
	if err != nil {
		return nil, s.outcome.refuseCall("loading "+req.GetName(), err)
	}
	return &pulumirpc.RegisterPackageResponse{Ref: req.GetName()}, nil
}

func (s resourceService) RegisterResourceHook(_ context.Context, req *pulumirpc.RegisterResourceHookRequest) (*emptypb.Empty, error) {
	return nil, s.outcome.refuseCall("the hook", unsupported(fmt.Sprintf("resource hooks, such as %q", req.GetName()), insteadOfHooks))
}

func (s resourceService) RegisterErrorHook(_ context.Context, req *pulumirpc.RegisterErrorHookRequest) (*emptypb.Empty, error) {
	return nil, s.outcome.refuseCall("the hook", unsupported(fmt.Sprintf("error hooks, such as %q", req.GetName()), insteadOfHooks))
}

func (s resourceService) ExistsResource(
	_ context.Context, req *pulumirpc.ExistsResourceRequest,
) (*pulumirpc.ExistsResourceResponse, error) {
	return nil, s.outcome.refuseCall("the check",
		unsupported("asking whether a "+req.GetType()+" exists", "call the type's lookup function, and handle its error"))
}
