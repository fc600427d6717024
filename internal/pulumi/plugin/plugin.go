// Package plugin serves Purlin's Google provider over Pulumi's provider protocol, as
// the package google-native. It keeps nothing between calls but its settings: each
// request's state goes through the dialect, so state may come from the upstream plugin
// and go back to it. Ordering, storing and showing are the Pulumi engine's.
package plugin

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// Server is one instance of the provider.
type Server struct {
	rpc.UnimplementedResourceProviderServer
	dialect *googlenative.Dialect
	factory provider.Factory
	schema  func() (string, error)

	configured atomic.Pointer[configured]
	// canceled ends when the engine asks for all work to stop.
	canceled context.Context
	cancel   context.CancelFunc
	// engine is where warnings go. It is nil if there is none.
	engine rpc.EngineClient
	warned sync.Map // by text
}

type configured struct {
	provider.Provider
	settings value.Object // in Pulumi's form
}

// New returns a provider that has yet to be configured.
func New(options google.Options) *Server {
	s := &Server{
		dialect: googlenative.New(options), factory: google.New(options), schema: sync.OnceValues(googlenative.Schema),
	}
	s.canceled, s.cancel = context.WithCancel(context.Background())
	return s
}

// GetPluginInfo gives the version of the SDKs that the plugin serves.
func (s *Server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: googlenative.Version}, nil
}

// GetSchema describes the package.
func (s *Server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	text, err := s.schema()
	return &rpc.GetSchemaResponse{Schema: text}, err
}

// Cancel stops the work under way.
func (s *Server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.cancel()
	return &emptypb.Empty{}, nil
}

// CheckConfig finds fault with settings, and calls nobody.
func (s *Server) CheckConfig(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	c, err := s.open(ctx, req.GetNews())
	if err == nil {
		err = c.Close()
	}
	return &rpc.CheckResponse{Inputs: req.GetNews(), Failures: failures(err, nil)}, nil
}

// DiffConfig never asks for a replacement: each resource remembers where it is.
func (s *Server) DiffConfig(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, oldErr := property.Decode(req.GetOlds())
	news, err := property.Decode(req.GetNews())
	if err := errors.Join(oldErr, err); err != nil {
		return nil, err
	}
	var changes []provider.Change
	for _, change := range value.Diff(olds.Value(), news.Value()) {
		if change.Path.Top() != "__internal" {
			changes = append(changes, provider.Change{Change: change})
		}
	}
	return describe(changes, func(path value.Path) value.Path { return path }), nil
}

// Configure takes the settings. Credentials are looked for at first need.
func (s *Server) Configure(ctx context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	c, err := s.open(ctx, req.GetArgs())
	if err != nil {
		return nil, err
	}
	s.configured.Store(c)
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

// Close ends the provider's run, once every call has returned.
func (s *Server) Close() error {
	if c := s.configured.Swap(nil); c != nil {
		return c.Close()
	}
	return nil
}

func (s *Server) open(ctx context.Context, args *structpb.Struct) (*configured, error) {
	settings, err := property.Decode(args)
	if err != nil {
		return nil, err
	}
	own, err := s.dialect.Settings(settings)
	if err != nil {
		return nil, err
	}
	p, err := s.factory(ctx, provider.Config{Settings: own})
	if err != nil {
		return nil, err
	}
	return &configured{Provider: p, settings: settings}, nil
}

// failures words each problem for the engine. Spell, if given, translates its field.
func failures(err error, spell func(value.Path) value.Path) (list []*rpc.CheckFailure) {
	if err == nil {
		return nil
	}
	for _, problem := range diag.Split(err) {
		failure := &rpc.CheckFailure{Reason: problem.Error()}
		if detail, ok := errors.AsType[*diag.Error](problem); ok {
			failure.Property = detail.Field
			failure.Reason = (&diag.Error{Cause: detail.Cause, Next: detail.Next}).Error()
			if path, err := value.ParsePath(detail.Field); err == nil && spell != nil {
				failure.Property = spell(path).String()
			}
		}
		list = append(list, failure)
	}
	return list
}

func encode(properties value.Object) *structpb.Struct {
	return property.Encode(properties, property.Options{})
}
