// Package protocol is a client for OpenTofu's provider protocols 5 and 6. It encodes the messages itself, so it needs no
// generated code and registers nothing. It starts no process and judges no plan.
//
// A call fails in one of three ways: with Errors, if the provider reported some; with ErrNonsense, if the reply breaks the
// protocol (both may hold); or with the connection's own error. No reply causes a panic.
package protocol

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

// languageVersion is the version of OpenTofu whose behavior providers may expect. Some test it before they use a feature.
const languageVersion = "1.11.0"

// dialect is all that differs between the two protocols.
type dialect struct {
	service                                                                   string
	schema, validateSettings, validateResource, validateData, configure, stop string
	nestedType, writeOnly, deprecation                                        protowire.Number // fields of an attribute
}

var dialects = map[int]dialect{
	5: {
		service: "/tfplugin5.Provider/", schema: "GetSchema", configure: "Configure", stop: "Stop",
		validateSettings: "PrepareProviderConfig", validateResource: "ValidateResourceTypeConfig", validateData: "ValidateDataSourceConfig",
		writeOnly: 10, deprecation: 11,
	},
	6: {
		service: "/tfplugin6.Provider/", schema: "GetProviderSchema", configure: "ConfigureProvider", stop: "StopProvider",
		validateSettings: "ValidateProviderConfig", validateResource: "ValidateResourceConfig", validateData: "ValidateDataResourceConfig",
		nestedType: 10, writeOnly: 11, deprecation: 12,
	},
}

// Client calls one provider. It holds no state, so it is safe for concurrent use and cheap to make.
type Client struct {
	// AllowDeferral lets the provider answer Deferred, as some do when their settings are unknown. Set it before Configure.
	AllowDeferral bool

	conn     grpc.ClientConnInterface
	protocol int
	dialect  dialect
}

// New returns a client for the protocol that the plugin's handshake named. The messages that it
// gives conn are proto.Message values, which the default codec handles. Conn sets the limit
// on their size, which for a large provider's schema must be above gRPC's default.
func New(conn grpc.ClientConnInterface, protocol int) (*Client, error) {
	dialect, known := dialects[protocol]
	if !known {
		return nil, fmt.Errorf("the provider speaks protocol %d, and Purlin speaks 5 and 6", protocol)
	}
	return &Client{conn: conn, protocol: protocol, dialect: dialect}, nil
}

// call sends a request, unless w failed to encode it. An empty message carries any other as unknown fields.
func (c *Client) call(ctx context.Context, method string, w *writer, request message) (fields, error) {
	if w.err != nil {
		return fields{}, w.err
	}
	var in, out emptypb.Empty
	in.ProtoReflect().SetUnknown([]byte(request))
	if err := c.conn.Invoke(ctx, c.dialect.service+method, &in, &out); err != nil {
		return fields{}, err
	}
	return new(reader).split(out.ProtoReflect().GetUnknown()), nil
}

// check makes a call whose reply has only diagnostics.
func (c *Client) check(ctx context.Context, method string, w *writer, request message, at protowire.Number) ([]Diagnostic, error) {
	reply, err := c.call(ctx, method, w, request)
	if err != nil {
		return nil, err
	}
	return reply.finish(at)
}

// finish returns the warnings in field number, and the reply's error. Call it after reading all the other fields.
func (f fields) finish(number protowire.Number) ([]Diagnostic, error) {
	return f.reader.finish(f.repeated(number))
}

// capabilities always allows write-only attributes.
func (c *Client) capabilities() []byte { return message{}.flag(1, c.AllowDeferral).flag(2, true) }

// Metadata is what a provider can tell without building its schemas.
type Metadata struct {
	Capabilities           Capabilities
	Resources, DataSources []string
}

// Metadata asks for the names of the types. An old provider answers with codes.Unimplemented.
func (c *Client) Metadata(ctx context.Context) (Metadata, error) {
	reply, err := c.call(ctx, "GetMetadata", new(writer), nil)
	if err != nil {
		return Metadata{}, err
	}
	names := func(number protowire.Number) (names []string) {
		for _, data := range reply.repeated(number) {
			names = append(names, reply.reader.split(data).text(1))
		}
		return names
	}
	metadata := Metadata{Capabilities: capabilities(reply.message(1)), DataSources: names(3), Resources: names(4)}
	_, err = reply.finish(2)
	return metadata, err
}

// Catalog asks for all the schemas, those of identities too. It must be the first call, unless Capabilities.SchemaOptional.
func (c *Client) Catalog(ctx context.Context) (*Catalog, error) {
	reply, err := c.call(ctx, c.dialect.schema, new(writer), nil)
	if err != nil {
		return nil, err
	}
	catalog := newCatalog(c.protocol, reply, nil)
	if _, err := reply.finish(4); err != nil {
		return nil, err
	}
	if len(catalog.resources)+len(catalog.dataSources) == 0 && catalog.settings == nil {
		return nil, nonsense("it has no schema")
	}
	reply, err = c.call(ctx, "GetResourceIdentitySchemas", new(writer), nil)
	if status.Code(err) == codes.Unimplemented {
		return catalog, nil
	}
	if err != nil {
		return nil, err
	}
	catalog.identities = reply.entries(1)
	if _, err := reply.finish(2); err != nil {
		return nil, err
	}
	return catalog, nil
}

// ValidateSettings checks the provider's configuration, and returns warnings. Like OpenTofu, it ignores the
// prepared configuration of protocol 5: providers fill in their defaults again in Configure.
func (c *Client) ValidateSettings(ctx context.Context, settings *Schema, config cty.Value) ([]Diagnostic, error) {
	var w writer
	request := message{}.bytes(1, w.value(config, settings.Block.Type()))
	return c.check(ctx, c.dialect.validateSettings, &w, request, 2)
}

// Configure gives the provider its settings, which may be unknown in a preview, and returns warnings.
func (c *Client) Configure(ctx context.Context, settings *Schema, config cty.Value) ([]Diagnostic, error) {
	var w writer
	request := message{}.text(1, languageVersion).bytes(2, w.value(config, settings.Block.Type())).bytes(3, c.capabilities())
	return c.check(ctx, c.dialect.configure, &w, request, 1)
}

// ValidateResource checks a resource's configuration, and returns warnings.
func (c *Client) ValidateResource(ctx context.Context, schema *Schema, config cty.Value) ([]Diagnostic, error) {
	var w writer
	request := message{}.text(1, schema.Name).bytes(2, w.value(config, schema.Block.Type())).bytes(3, c.capabilities())
	return c.check(ctx, c.dialect.validateResource, &w, request, 1)
}

// ValidateDataSource checks a data source's configuration, and returns warnings.
func (c *Client) ValidateDataSource(ctx context.Context, schema *Schema, config cty.Value) ([]Diagnostic, error) {
	var w writer
	request := message{}.text(1, schema.Name).bytes(2, w.value(config, schema.Block.Type()))
	return c.check(ctx, c.dialect.validateData, &w, request, 1)
}

// Stop asks the provider to end the calls that are under way. They still reply, perhaps with partial state.
func (c *Client) Stop(ctx context.Context) error {
	reply, err := c.call(ctx, c.dialect.stop, new(writer), nil)
	if err != nil {
		return err
	}
	if text := reply.text(1); text != "" {
		return Errors{{Summary: text}}
	}
	return reply.reader.err
}
