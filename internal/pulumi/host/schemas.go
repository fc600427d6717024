package host

import (
	"context"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	codegen "github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	plugins "github.com/purlin-iac/purlin/internal/plugin/pulumi/locate"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema"
)

// nativeSchemas describes the packages that Purlin serves itself.
func nativeSchemas() map[string]func() (string, error) {
	return map[string]func() (string, error){schema.Google: googlenative.Schema, schema.Kubernetes: kubernetes.Schema}
}

// schemaKey names a package: a plugin, and the parameter that makes another package of it.
type schemaKey struct {
	plugin, version, downloadURL string
	parameter                    parameter
}

type parameter struct{ name, version, value string }

// schemas gets each package's schema once, for a language host.
type schemas struct {
	project *files.Project
	engine  string                       // the address that a plugin is given
	show    atomic.Pointer[func(string)] // set during a run
	// standIns holds, by plugin, the servers that offer has started.
	standIns map[string]*standIn

	mu    sync.Mutex
	known map[schemaKey]string
}

func newSchemas(project *files.Project) *schemas {
	return &schemas{project: project, standIns: map[string]*standIn{}, known: map[schemaKey]string{}}
}

func (s *schemas) get(ctx context.Context, key schemaKey) (text string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text, ok := s.known[key]; ok {
		return text, nil
	}
	if describe := nativeSchemas()[key.plugin]; describe != nil {
		text, err = describe()
	} else {
		text, err = s.askPlugin(ctx, key)
	}
	if err == nil {
		s.known[key] = text
	}
	return text, err
}

func (s *schemas) notice(line string) {
	if show := s.show.Load(); show != nil {
		(*show)(line)
	}
}

// askPlugin starts a plugin for its schema alone. It is never configured, so it reaches no cloud.
func (s *schemas) askPlugin(ctx context.Context, key schemaKey) (string, error) {
	finder := plugins.Finder{Project: s.project, Notice: s.notice}
	found, err := finder.Find(ctx, plugins.Request{Name: key.plugin, Version: key.version, DownloadURL: key.downloadURL})
	if err != nil {
		return "", err
	}
	plugin, err := startServer(ctx, program.Command{
		Path: found.Path, Args: append(found.Args, s.engine), Env: found.Env, Dir: filepath.Dir(s.project.Path),
	})
	if err != nil {
		return "", fmt.Errorf("starting %s: %w", found.Path, err)
	}
	defer plugin.close()
	defer plugin.Relay(s.notice)()
	client, p := rpc.NewResourceProviderClient(plugin.conn), key.parameter
	if p.name != "" {
		stated := &rpc.ParameterizeRequest_ParametersValue{Name: p.name, Version: p.version, Value: []byte(p.value)}
		if _, err := client.Parameterize(ctx, &rpc.ParameterizeRequest{Parameters: &rpc.ParameterizeRequest_Value{Value: stated}}); err != nil {
			return "", err
		}
	}
	reply, err := client.GetSchema(ctx, &rpc.GetSchemaRequest{SubpackageName: p.name, SubpackageVersion: p.version})
	return reply.GetSchema(), err
}

// loader is the service through which a host asks for schemas.
type loader struct {
	codegen.UnimplementedLoaderServer
	schemas *schemas
}

func (l loader) GetSchema(ctx context.Context, req *codegen.GetSchemaRequest) (*codegen.GetSchemaResponse, error) {
	p := req.GetParameterization()
	text, err := l.schemas.get(ctx, schemaKey{
		plugin: req.GetPackage(), version: req.GetVersion(), downloadURL: req.GetDownloadUrl(),
		parameter: parameter{p.GetName(), p.GetVersion(), string(p.GetValue())},
	})
	return &codegen.GetSchemaResponse{Schema: []byte(text)}, err
}

func (s *schemas) offerNative() error {
	for name := range nativeSchemas() {
		if _, err := s.offer(&rpc.PackageDependency{Name: name}); err != nil {
			return err
		}
	}
	return nil
}

// offer starts a stand-in for each plugin that has none, and reports whether there was such a plugin.
func (s *schemas) offer(packages ...*rpc.PackageDependency) (added bool, err error) {
	for _, pkg := range packages {
		if s.standIns[pkg.GetName()] != nil {
			continue
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return false, err
		}
		in := &standIn{
			schemas: s, key: schemaKey{plugin: pkg.GetName(), version: pkg.GetVersion(), downloadURL: pkg.GetServer()},
			grpc: grpc.NewServer(), packages: packages,
		}
		_, in.port, _ = net.SplitHostPort(listener.Addr().String())
		rpc.RegisterResourceProviderServer(in.grpc, in)
		serve(in.grpc, listener)
		s.standIns[pkg.GetName()], added = in, true
	}
	return added, nil
}

// ports returns NAME:PORT for each stand-in.
func (s *schemas) ports() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s.standIns)) {
		all = append(all, name+":"+s.standIns[name].port)
	}
	return all
}

func (s *schemas) close() {
	for _, in := range s.standIns {
		in.grpc.Stop()
	}
}

// standIn is a provider that knows nothing but the schemas of one plugin. Any local user can reach it, so it takes no
// parameter from its caller, and answers only for the packages that the program requires.
type standIn struct {
	rpc.UnimplementedResourceProviderServer
	schemas  *schemas
	key      schemaKey
	packages []*rpc.PackageDependency
	grpc     *grpc.Server
	port     string
}

func (*standIn) Attach(context.Context, *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*standIn) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (in *standIn) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: in.key.version}, nil
}

func (*standIn) Parameterize(_ context.Context, req *rpc.ParameterizeRequest) (*rpc.ParameterizeResponse, error) {
	return &rpc.ParameterizeResponse{Name: req.GetValue().GetName(), Version: req.GetValue().GetVersion()}, nil
}

func (in *standIn) GetSchema(ctx context.Context, req *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	key := in.key
	for _, pkg := range in.packages {
		if p := pkg.GetParameterization(); pkg.GetName() == key.plugin && p.GetName() == req.GetSubpackageName() {
			key = schemaKey{pkg.GetName(), pkg.GetVersion(), pkg.GetServer(), parameter{p.GetName(), p.GetVersion(), string(p.GetValue())}}
		}
	}
	text, err := in.schemas.get(ctx, key)
	return &rpc.GetSchemaResponse{Schema: text}, err
}
