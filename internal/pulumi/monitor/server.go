// Package monitor is the gRPC server through which an unmodified Pulumi program drives
// the engine, for one run. It turns requests into goals and results into replies, by way
// of each package's dialect. What Purlin cannot do is refused by name, and fails the run
// even if the program ignores the refusal. Starting the program is its caller's job.
package monitor

import (
	"errors"
	"fmt"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
)

// Options describe one run of a program.
type Options struct {
	Info     goal.Info
	Engine   goal.Monitor
	Dialects dialect.Set
	// Dir is the program's working directory, from which the paths of assets start.
	Dir string
	// NeedsOutputs is set for a host that drops the outputs of a resource that is left undone, and
	// then fails the apply where the program reaches into one. It is told that they are unknown instead.
	NeedsOutputs bool
}

// Server serves one run of a program, until Finish.
type Server struct {
	run    *run
	grpc   *grpc.Server
	served chan error
}

// run is what the two services share.
type run struct {
	Options
	resources *registry
	handed    *handed
	outcome   *outcome
	namings   func() (policy.Namings, error)
	// endpoint is the server's address.
	endpoint    string
	transforms  transforms
	remotes     *remotes
	connections connections
}

// Serve starts to listen, where no other machine can connect.
func Serve(options Options) (*Server, error) {
	secrets := &handed{Monitor: options.Engine}
	options.Engine = secrets
	novel := &novelties{engine: options.Engine}
	s := &Server{
		run: &run{Options: options, handed: secrets, resources: newRegistry(), outcome: new(outcome), remotes: newRemotes()},
		grpc: grpc.NewServer(grpc.MaxRecvMsgSize(dialect.MaxMessage), grpc.MaxSendMsgSize(dialect.MaxMessage), grpc.WaitForHandlers(true),
			grpc.ChainUnaryInterceptor(novel.intercept), grpc.UnknownServiceHandler(novel.unknownMethod)),
		served: make(chan error, 1),
	}
	s.run.namings = sync.OnceValues(func() (policy.Namings, error) { return policy.ReadNamings(options.Info) })
	listener, err := Listen()
	if err != nil {
		return nil, fmt.Errorf("listening for the program: %w", err)
	}
	s.run.endpoint = listener.Target
	options.Engine.Stream()
	options.Engine.Conceal(options.Info.Config.Value())
	pulumirpc.RegisterResourceMonitorServer(s.grpc, resourceService{run: s.run})
	pulumirpc.RegisterEngineServer(s.grpc, engineService{run: s.run})
	go func() { s.served <- s.grpc.Serve(listener) }()
	return s, nil
}

// Address returns the gRPC target of both the resource monitor and the engine.
func (s *Server) Address() string { return s.run.endpoint }

// Finish is called once, when the program has ended with programErr. It stops serving,
// exports the stack's outputs if all went well, and returns what goal.Program's Run must.
func (s *Server) Finish(programErr error) error {
	s.grpc.Stop()
	s.run.connections.close()
	s.run.transforms.callbacks.close()
	if err := <-s.served; err != nil && !errors.Is(err, grpc.ErrServerStopped) {
		programErr = errors.Join(programErr, fmt.Errorf("serving the program: %w", err))
	}
	outputs, complete := s.run.resources.stackOutputs()
	err := s.run.outcome.verdict(programErr, complete)
	if err == nil && !s.run.outcome.anyStopped() {
		s.run.Engine.Export(asExported(outputs.Value()).Fields())
	}
	return err
}
