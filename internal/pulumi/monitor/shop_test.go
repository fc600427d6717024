package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

const shopCommand = "pulumi-resource-shop"

// init makes the test binary the plugin when it is run under that name.
func init() {
	if filepath.Base(os.Args[0]) != shopCommand {
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		server := grpc.NewServer()
		pulumirpc.RegisterResourceProviderServer(server, new(shop))
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		err = server.Serve(listener)
	}
	panic(err)
}

// withShop installs the plugin in the stack's project. Harmful is what a sandbox would say of it.
func (s *stack) withShop(harmful error) *stack {
	self, err := os.Executable()
	s.must(err)
	s.must(os.Symlink(self, filepath.Join(s.dir, shopCommand)))
	project := "name: shop\nruntime: go\nplugins:\n  providers: [{name: shop, path: .}]\n"
	s.must(os.WriteFile(filepath.Join(s.dir, "Pulumi.yaml"), []byte(project), 0o600))
	env := registry.Env{Notice: func(string) {}, CheckHarmless: func(string) error { return harmful }}
	env.Project.Dir = s.dir
	s.plugins = &hosted.Dialect{Host: hosted.NewHost(env)}
	return s
}

// shop is a plugin of components. A Store holds one thing with the Store's inputs, and a Mall holds a Store.
// Like an old plugin, it passes on no option but the parent.
type shop struct {
	pulumirpc.UnimplementedResourceProviderServer
	settings *structpb.Struct
}

func (p *shop) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	p.settings = req.GetArgs()
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true}, nil
}

func dialMonitor(address string) (pulumirpc.ResourceMonitorClient, error) {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	return pulumirpc.NewResourceMonitorClient(conn), err
}

func (p *shop) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	rpc, err := dialMonitor(req.GetMonitorEndpoint())
	if err != nil {
		return nil, err
	}
	self, err := rpc.RegisterResource(ctx, &request{Type: req.GetType(), Name: req.GetName(), Parent: req.GetParent()})
	if err != nil {
		return nil, err
	}
	if req.GetInputs().GetFields()["closed"] != nil {
		return nil, errors.New("the store is closed")
	}
	child := &request{
		Type: thing, Name: req.GetName() + "-till", Custom: true, Parent: self.GetUrn(), Object: req.GetInputs(),
		AcceptSecrets: true, SupportsPartialValues: true, UsesOutputValues: true,
	}
	if req.GetInputs().GetFields()["broken"] != nil {
		child.Name = "broken"
	}
	if strings.HasSuffix(req.GetType(), "Mall") {
		child.Type, child.Name, child.Custom, child.Remote = "shop:index:Store", req.GetName()+"-store", false, true
	}
	made, err := rpc.RegisterResource(ctx, child)
	if err != nil {
		return nil, err
	}
	state := &structpb.Struct{Fields: map[string]*structpb.Value{
		"inside":   property.DependingOn(structpb.NewStructValue(made.GetObject()), []string{made.GetUrn()}),
		"settings": structpb.NewStructValue(p.settings),
		"config":   structpb.NewStringValue(fmt.Sprintf("%s %s %v", req.GetStack(), req.GetConfig()["shop:key"], req.GetConfigSecretKeys())),
	}}
	_, err = rpc.RegisterResourceOutputs(ctx, &pulumirpc.RegisterResourceOutputsRequest{Urn: self.GetUrn(), Outputs: state})
	return &pulumirpc.ConstructResponse{Urn: self.GetUrn(), State: state}, err
}

// Call answers with its argument, the plugin's settings, and the state of the resource whose method it is.
func (p *shop) Call(ctx context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	rpc, err := dialMonitor(req.GetMonitorEndpoint())
	if err != nil {
		return nil, err
	}
	args := req.GetArgs().GetFields()
	if args["who"] == nil {
		return &pulumirpc.CallResponse{Failures: []*pulumirpc.CheckFailure{{Property: "who", Reason: "is missing"}}}, nil
	}
	u := value.String(args["__self__"].GetStructValue().GetFields()["urn"].GetStringValue())
	self, err := rpc.Invoke(ctx, &pulumirpc.ResourceInvokeRequest{
		Tok: "pulumi:pulumi:getResource", Args: property.Encode(value.Object{"urn": u}, property.Options{}),
	})
	return &pulumirpc.CallResponse{Return: &structpb.Struct{Fields: map[string]*structpb.Value{
		"who": args["who"], "self": self.GetReturn().GetFields()["state"], "settings": structpb.NewStructValue(p.settings),
	}}}, err
}
