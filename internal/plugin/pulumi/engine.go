package pulumi

import (
	"context"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
)

// engine is the service that a plugin logs to.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	pkg string
	log func(line string)
}

func serveEngine(pkg string, log func(string)) (address string, stop func(), err error) {
	listener, err := plugin.Listen()
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(dialect.MaxMessage))
	pulumirpc.RegisterEngineServer(server, engine{pkg: pkg, log: log})
	grpc_health_v1.RegisterHealthServer(server, health.NewServer()) // a plugin leaves if this goes unanswered
	go server.Serve(listener)                                       //nolint:errcheck // it ends with stop
	return listener.Target, func() {
		server.Stop()
		_ = listener.Close() // in case it was not yet served
	}, nil
}

// Log passes on warnings and errors. The lesser kinds hold a command's output and requests in full, and so secrets.
func (e engine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if e.log == nil || req.GetSeverity() < pulumirpc.LogSeverity_WARNING {
		return &emptypb.Empty{}, nil
	}
	about := "the provider " + e.pkg
	if u, err := urn.Parse(req.GetUrn()); err == nil && !strings.HasPrefix(u.Type(), urn.ProviderType) {
		about = u.Label()
	}
	e.log(about + ": " + strings.TrimSpace(req.GetMessage()))
	return &emptypb.Empty{}, nil
}
