package host

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"

	codegen "github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
)

// relay is the engine to a language host, which is told one address for its whole life. It answers for schemas and for
// its own health, and passes every other call on to the monitor of the run under way.
type relay struct {
	address  string
	listener *monitor.Listener
	grpc     *grpc.Server
	monitor  atomic.Pointer[grpc.ClientConn]
}

func newRelay(schemas *schemas, private bool) (*relay, error) {
	listen := monitor.ListenOnPort
	if private {
		listen = monitor.Listen
	}
	listener, err := listen()
	if err != nil {
		return nil, fmt.Errorf("listening for the language host: %w", err)
	}
	r := &relay{address: listener.Target, listener: listener}
	r.grpc = grpc.NewServer(grpc.MaxRecvMsgSize(dialect.MaxMessage), grpc.UnknownServiceHandler(r.forward))
	grpc_health_v1.RegisterHealthServer(r.grpc, health.NewServer()) // a host quits when this fails
	codegen.RegisterLoaderServer(r.grpc, loader{schemas: schemas})
	serve(r.grpc, listener)
	return r, nil
}

func serve(server *grpc.Server, listener net.Listener) {
	go func() { _ = server.Serve(listener) }() // a client that cannot connect fails the run
}

// attach begins a run.
func (r *relay) attach(address string) (detach func(), err error) {
	conn, err := dial(address)
	if err != nil {
		return nil, err
	}
	r.monitor.Store(conn)
	return func() { _ = r.monitor.Swap(nil).Close() }, nil
}

// forward passes on a call of any kind, since an empty message keeps the fields that it does not know.
func (r *relay) forward(_ any, stream grpc.ServerStream) error {
	conn := r.monitor.Load()
	if conn == nil {
		return status.Error(codes.FailedPrecondition, "no program is running")
	}
	var request, reply emptypb.Empty
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	method, _ := grpc.MethodFromServerStream(stream)
	headers, _ := metadata.FromIncomingContext(stream.Context())
	if err := conn.Invoke(metadata.NewOutgoingContext(stream.Context(), headers), method, &request, &reply); err != nil {
		return err
	}
	return stream.SendMsg(&reply)
}

func (r *relay) close() {
	r.grpc.Stop()
	_ = r.listener.Close()
}

func dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(dialect.MaxMessage)))
}

// server is a running host, and the connection to it.
type server struct {
	*program.Service
	conn *grpc.ClientConn
}

func startServer(ctx context.Context, command program.Command) (*server, error) {
	service, err := command.Serve(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := dial(service.Address())
	if err != nil {
		service.Close()
		return nil, err
	}
	return &server{Service: service, conn: conn}, nil
}

func (s *server) close() {
	_ = s.conn.Close()
	s.Close()
}
