package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	codegen "github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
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
	plugins *hosted.Dialect // nil if none can be hosted
	// standIns holds, by plugin, the servers that offer has started.
	standIns map[string]*standIn

	mu     sync.Mutex
	known  map[schemaKey]string
	config value.Object
}

func newSchemas(dialects dialect.Set) *schemas {
	plugins, _ := dialects[dialect.Others].(*hosted.Dialect)
	return &schemas{plugins: plugins, standIns: map[string]*standIn{}, known: map[schemaKey]string{}}
}

// configure takes the stack's settings, which may choose a plugin's version and place.
func (s *schemas) configure(config value.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config = config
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

func (s *schemas) askPlugin(ctx context.Context, key schemaKey) (string, error) {
	if s.plugins == nil {
		return "", fmt.Errorf("the package %s is not supported", key.plugin)
	}
	pkg := hosted.Package{
		Name:        key.plugin,
		Version:     cmp.Or(key.version, s.config[key.plugin+":version"].Text()),
		DownloadURL: cmp.Or(key.downloadURL, s.config[key.plugin+":pluginDownloadURL"].Text()),
	}
	if p := key.parameter; p.name != "" {
		pkg.Parameter = &hosted.Parameter{Name: p.name, Version: p.version, Value: []byte(p.value)}
	}
	text, err := s.plugins.Host.Schema(ctx, pkg)
	return string(text), err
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
