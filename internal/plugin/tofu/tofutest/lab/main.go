// Lab is a protocol 6 provider for tests. It keeps each object as a file, and misbehaves on request: see tofutest.World.
// It is strict, so that an engine which drops private data, or skips a step, gets an error.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	pb "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const oldVersion = "1.0.0"

// version is set by the linker.
var version string

func main() {
	check(tf6server.Serve("registry.opentofu.org/purlin/lab", func() pb.ProviderServer { return &lab{} }))
}

type lab struct {
	pb.ProviderServer // nil: functions, moves and ephemeral resources are not offered
	world
	delay     time.Duration
	undecided bool // dir is unknown, as it may be in a preview
}

var capabilities = &pb.ServerCapabilities{PlanDestroy: true, GetProviderSchemaOptional: true}

func (*lab) GetMetadata(context.Context, *pb.GetMetadataRequest) (*pb.GetMetadataResponse, error) {
	reply := &pb.GetMetadataResponse{ServerCapabilities: capabilities, DataSources: []pb.DataSourceMetadata{{TypeName: "lab_thing"}}}
	for name := range resources {
		reply.Resources = append(reply.Resources, pb.ResourceMetadata{TypeName: name})
	}
	return reply, nil
}

func (*lab) GetProviderSchema(context.Context, *pb.GetProviderSchemaRequest) (*pb.GetProviderSchemaResponse, error) {
	return &pb.GetProviderSchemaResponse{
		ServerCapabilities: capabilities, Provider: settings, ResourceSchemas: resources, DataSourceSchemas: dataSources,
	}, nil
}

func (*lab) GetResourceIdentitySchemas(
	context.Context, *pb.GetResourceIdentitySchemasRequest,
) (*pb.GetResourceIdentitySchemasResponse, error) {
	return &pb.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*pb.ResourceIdentitySchema{"lab_note": noteIdentity}}, nil
}

func (*lab) ValidateProviderConfig(_ context.Context, r *pb.ValidateProviderConfigRequest) (*pb.ValidateProviderConfigResponse, error) {
	return &pb.ValidateProviderConfigResponse{PreparedConfig: r.Config}, nil
}

func (l *lab) ConfigureProvider(_ context.Context, r *pb.ConfigureProviderRequest) (*pb.ConfigureProviderResponse, error) {
	config := decode(r.Config, settings.ValueType())
	if _, l.undecided = config["dir"].(unknown); l.undecided {
		return &pb.ConfigureProviderResponse{}, nil
	}
	if l.dir, _ = config["dir"].(string); l.dir == "" {
		return &pb.ConfigureProviderResponse{Diagnostics: failure("dir", "the folder is not set")}, nil
	}
	if delay, isSet := config["delay_ms"].(json.Number); isSet {
		l.delay = time.Duration(must(delay.Int64())) * time.Millisecond
	}
	l.token = config["token"]
	check(os.MkdirAll(filepath.Join(l.dir, "objects"), 0o755))
	check(os.WriteFile(filepath.Join(l.dir, "environment"), []byte(strings.Join(os.Environ(), "\n")), 0o600))
	l.log("processes", strconv.Itoa(os.Getpid()))
	_, problems := l.call("configure", nil, settings, func() (object, diagnostics) { return nil, nil })
	return &pb.ConfigureProviderResponse{Diagnostics: problems}, nil
}

// StopProvider has nothing to do, since the server cancels the contexts of the calls.
func (*lab) StopProvider(context.Context, *pb.StopProviderRequest) (*pb.StopProviderResponse, error) {
	return &pb.StopProviderResponse{}, nil
}

func (*lab) ValidateDataResourceConfig(
	context.Context, *pb.ValidateDataResourceConfigRequest,
) (*pb.ValidateDataResourceConfigResponse, error) {
	return &pb.ValidateDataResourceConfigResponse{}, nil
}

func (l *lab) ReadDataSource(_ context.Context, r *pb.ReadDataSourceRequest) (*pb.ReadDataSourceResponse, error) {
	schema := dataSources[r.TypeName]
	config := decode(r.Config, schema.ValueType())
	state, problems := l.call("lookup", config, schema, func() (object, diagnostics) {
		for _, file := range must(filepath.Glob(l.file("*"))) {
			if found := l.load(strings.TrimSuffix(filepath.Base(file), ".json")); found["name"] == config["name"] {
				return found, nil
			}
		}
		return nil, failure("name", "nothing is named %v", config["name"])
	})
	return &pb.ReadDataSourceResponse{State: state, Diagnostics: problems}, nil
}

type diagnostics = []*pb.Diagnostic

func failure(attribute, format string, args ...any) diagnostics {
	problem := &pb.Diagnostic{Severity: pb.DiagnosticSeverityError, Summary: "Lab refuses", Detail: fmt.Sprintf(format, args...)}
	if attribute != "" {
		problem.Attribute = tftypes.NewAttributePath().WithAttributeName(attribute)
	}
	return diagnostics{problem}
}

func warning(summary string) diagnostics {
	return diagnostics{{Severity: pb.DiagnosticSeverityWarning, Summary: summary}}
}
