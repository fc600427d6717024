package monitor

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
	"github.com/purlin-iac/purlin/internal/urn"
)

// engineService is pulumirpc.Engine.
type engineService struct {
	pulumirpc.UnimplementedEngineServer
	*run
}

// Log passes a message on. An error fails the run, as it does in Pulumi.
func (s engineService) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	message := &diag.Error{Cause: errors.New(strings.TrimSpace(withoutColors(req.GetMessage())))}
	if u, err := urn.Parse(req.GetUrn()); err == nil && u.Type() != dialect.RootType {
		message.Resource = u
	}
	switch req.GetSeverity() {
	case pulumirpc.LogSeverity_ERROR:
		s.outcome.logError(message)
	case pulumirpc.LogSeverity_WARNING:
		s.print("warning: " + message.Error())
	case pulumirpc.LogSeverity_INFO:
		s.print(message.Error())
	default: // Node's debug messages hold secrets in clear
	}
	return &emptypb.Empty{}, nil
}

// withoutColors drops the terminal colours that Node puts into its errors.
func withoutColors(text string) string {
	pieces := strings.Split(text, "\x1b[")
	for i, piece := range pieces[1:] {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(piece, "0123456789;"), "m"); ok {
			pieces[i+1] = rest
		}
	}
	return strings.Join(pieces, "")
}

func (s engineService) print(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		s.Engine.Print(strings.TrimSuffix(line, "\r"))
	}
}

func (s engineService) GetRootResource(context.Context, *pulumirpc.GetRootResourceRequest) (*pulumirpc.GetRootResourceResponse, error) {
	root, _ := s.resources.rootAndClientFields()
	return &pulumirpc.GetRootResourceResponse{Urn: string(root)}, nil
}

// SetRootResource tells nothing that the root's registration did not.
func (engineService) SetRootResource(context.Context, *pulumirpc.SetRootResourceRequest) (*pulumirpc.SetRootResourceResponse, error) {
	return &pulumirpc.SetRootResourceResponse{}, nil
}

// RequirePulumiVersion leaves a range that is not met to the program, which may have a way around.
func (engineService) RequirePulumiVersion(
	_ context.Context, req *pulumirpc.RequirePulumiVersionRequest,
) (*pulumirpc.RequirePulumiVersionResponse, error) {
	if err := policy.CheckVersion(req.GetPulumiVersionRange()); err != nil {
		return nil, err
	}
	return &pulumirpc.RequirePulumiVersionResponse{}, nil
}
