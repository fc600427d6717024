package pulumi

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// TestMain makes the test binary a plugin too, if it is run under such a name.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "pulumi-resource-") {
		os.Exit(m.Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		os.Exit(1)
	}
	server := grpc.NewServer()
	rpc.RegisterResourceProviderServer(server, &shelf{engine: os.Args[1]})
	fmt.Printf("starting\n%d\n", listener.Addr().(*net.TCPAddr).Port)
	_ = server.Serve(listener)
}

// shelf is a plugin of the old kind, with no handshake and no secrets. It keeps boxes as files in the folder
// of its setting dir. A box's input fault makes its create misbehave, and its type says how it is read.
type shelf struct {
	rpc.UnimplementedResourceProviderServer
	engine, dir, parameter string
}

func text(s *structpb.Struct, name string) string { return s.GetFields()[name].GetStringValue() }

func (s *shelf) Parameterize(_ context.Context, req *rpc.ParameterizeRequest) (*rpc.ParameterizeResponse, error) {
	s.parameter = string(req.GetValue().GetValue())
	return &rpc.ParameterizeResponse{Name: req.GetValue().GetName()}, nil
}

func (s *shelf) DiffConfig(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	if text(req.Olds, "dir") != text(req.News, "dir") {
		return &rpc.DiffResponse{Replaces: []string{"dir"}}, nil
	}
	return &rpc.DiffResponse{}, nil
}

func (s *shelf) Configure(_ context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	if s.dir = text(req.Args, "dir"); s.dir == "" {
		return nil, status.Error(codes.InvalidArgument, "no dir")
	}
	return &rpc.ConfigureResponse{SupportsPreview: true}, nil
}

func (s *shelf) Check(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	if text(req.News, "label") == "" {
		return &rpc.CheckResponse{Failures: []*rpc.CheckFailure{{Property: "label", Reason: "it must be text"}}}, nil
	}
	if req.News.Fields["name"] = req.Olds.GetFields()["name"]; req.News.Fields["name"] == nil {
		req.News.Fields["name"] = structpb.NewStringValue(fmt.Sprintf("%s-%x", req.Name, req.RandomSeed[:4]))
	}
	return &rpc.CheckResponse{Inputs: req.News}, nil
}

func (s *shelf) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	if !proto.Equal(req.OldInputs.Fields["shape"], req.News.Fields["shape"]) {
		return &rpc.DiffResponse{Replaces: []string{"shape"}, DeleteBeforeReplace: true}, nil
	}
	return &rpc.DiffResponse{}, nil
}

func (s *shelf) store(box *structpb.Struct, preview bool) error {
	data, err := json.Marshal(box)
	if err != nil || preview {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, text(box, "name")), data, 0o600)
}

func (s *shelf) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	box, complaint := req.Properties, "no room for "+text(req.Properties, "label")
	switch text(box, "fault") {
	case "refuse":
		return nil, status.Error(codes.Internal, complaint)
	case "crash":
		os.Exit(3)
	case "nonsense":
		return &rpc.CreateResponse{}, nil
	case "partial":
		failure, _ := status.New(codes.Unknown, complaint).WithDetails(
			&rpc.ErrorResourceInitFailed{Id: text(box, "name"), Properties: box, Reasons: []string{complaint}})
		_ = s.store(box, false)
		return nil, failure.Err()
	case "log":
		conn, _ := grpc.NewClient(s.engine, grpc.WithTransportCredentials(insecure.NewCredentials()))
		for severity, message := range map[rpc.LogSeverity]string{rpc.LogSeverity_INFO: "output", rpc.LogSeverity_WARNING: "careful"} {
			_, _ = rpc.NewEngineClient(conn).Log(ctx, &rpc.LogRequest{Severity: severity, Message: message})
		}
	}
	return &rpc.CreateResponse{Id: text(box, "name"), Properties: box}, s.store(box, req.Preview)
}

func (s *shelf) Update(_ context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return &rpc.UpdateResponse{Properties: req.News}, s.store(req.News, req.Preview)
}

func (s *shelf) Delete(_ context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	if strings.HasPrefix(req.Type, "wrapped:") && s.parameter != "recipe" {
		return nil, status.Error(codes.Unknown, "no parameter")
	}
	return new(emptypb.Empty), os.Remove(filepath.Join(s.dir, req.Id))
}

func (s *shelf) Read(_ context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, req.Id))
	switch {
	case strings.HasSuffix(req.Type, ":Echo"):
		return &rpc.ReadResponse{Id: req.Id, Properties: req.Properties, Inputs: req.Inputs}, nil
	case strings.HasSuffix(req.Type, ":Bare"):
		return &rpc.ReadResponse{Id: req.Id}, nil
	case strings.HasSuffix(req.Type, ":Unimplemented"):
		return nil, status.Error(codes.Unimplemented, "")
	case strings.HasSuffix(req.Type, ":Silent"), os.IsNotExist(err):
		return &rpc.ReadResponse{}, nil
	}
	box := new(structpb.Struct)
	return &rpc.ReadResponse{Id: req.Id, Properties: box, Inputs: box}, json.Unmarshal(data, box)
}

func (s *shelf) Invoke(_ context.Context, req *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	if req.Tok != "shelf:index:echo" {
		return nil, status.Error(codes.Unknown, "no such function")
	}
	return &rpc.InvokeResponse{Return: req.Args}, nil
}
