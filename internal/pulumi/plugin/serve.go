package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/provider/dialect"
)

// watchEvery is how often the plugin makes sure that its engine is still there.
const watchEvery = 5 * time.Second

// Serve listens on loopback and writes the port to out, as Pulumi expects. Args are
// those that Pulumi gives a plugin. It returns when ctx ends or the engine has gone.
func Serve(ctx context.Context, s *Server, args []string, out io.Writer) error {
	address := engineAddress(args)
	if address == "" {
		return errors.New("this is a plugin, which the Pulumi CLI starts: put it in a folder on the PATH and run pulumi")
	}
	engine, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer engine.Close()
	s.engine = rpc.NewEngineClient(engine)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(dialect.MaxMessage))
	rpc.RegisterResourceProviderServer(server, s)
	go func() {
		watch(ctx, grpc_health_v1.NewHealthClient(engine))
		s.cancel()
		server.GracefulStop()
	}()
	if _, err := fmt.Fprintln(out, listener.Addr().(*net.TCPAddr).Port); err != nil {
		return errors.Join(err, listener.Close())
	}
	err = server.Serve(listener)
	return errors.Join(err, s.Close())
}

// engineAddress finds the engine among the logging and tracing flags, which it follows.
func engineAddress(args []string) string {
	for _, arg := range slices.Backward(args) {
		if _, _, err := net.SplitHostPort(arg); err == nil && arg[0] != '-' {
			return arg
		}
	}
	return ""
}

// watch returns once the engine is gone, so that a killed CLI leaves no port open
// behind which there are credentials.
func watch(ctx context.Context, engine grpc_health_v1.HealthClient) {
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if _, err := engine.Check(ctx, &grpc_health_v1.HealthCheckRequest{}); status.Code(err) == codes.Unavailable {
			return
		}
	}
}
