package monitor_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/stackref"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/value"
)

type (
	request  = pulumirpc.RegisterResourceRequest
	response = pulumirpc.RegisterResourceResponse
)

// stack is the real engine on SQLite, with the toy cloud.
type stack struct {
	*testing.T
	*cloud
	engine *engine.Stack
	dir    string
	// old makes the client one that knows neither results nor partial values.
	old     bool
	agent   string
	printed []string
	// plugins is the dialect of hosted packages, if there are any.
	plugins dialect.Dialect
}

func newStack(t *testing.T) *stack {
	t.Parallel()
	s := &stack{T: t, cloud: &cloud{things: map[string]provider.Object{}}, dir: t.TempDir()}
	store, err := sqlite.Open(t.Context(), filepath.Join(s.dir, "state.db"))
	s.must(err)
	t.Cleanup(func() { s.must(store.Close()) })
	identity, err := age.GenerateX25519Identity()
	s.must(err)
	keyring := &secrets.Keyring{Identities: identity.String()}
	s.engine = &engine.Stack{
		Project: "shop", Name: "dev", Store: store, Keyring: keyring,
		NewBox: func() (*secrets.Box, error) { return keyring.NewBox(nil) },
		Config: func() (value.Object, error) { return s.object(`{"toy:region":"home","toy:flavour":"plain"}`), nil },
		Packages: engine.PackagesOf(map[string]engine.Package{
			"toy": {ConfigPrefixes: []string{"toy:"}, New: func(_ context.Context, c provider.Config) (provider.Provider, error) {
				return region{cloud: s.cloud, name: c.Settings["region"]}, nil
			}},
			"shop": {New: func(context.Context, provider.Config) (provider.Provider, error) { return region{cloud: s.cloud}, nil }},
			stackref.Package: {New: stackref.New(func(context.Context, string, string) (value.Object, error) {
				outputs := s.object(`{"login":{"password":{"$secret":"hunter2"}}}`)
				outputs["host"] = property.Tagged(property.Reference, s.object(`{"id":"db"}`))
				return outputs, nil
			})},
		}),
		Events: func(e engine.Event) {
			if e.Type == engine.Printed {
				s.printed = append(s.printed, e.Text)
			}
		},
	}
	return s
}

func (s *stack) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// object reads Purlin's tagged JSON.
func (s *stack) object(text string) (o value.Object) {
	s.Helper()
	s.must(o.UnmarshalJSON([]byte(text)))
	return o
}

func (s *stack) wire(text string) *structpb.Struct {
	return property.Encode(s.object(text), property.Options{})
}

func (s *stack) decoded(properties *structpb.Struct) value.Object {
	s.Helper()
	o, err := property.Decode(properties)
	s.must(err)
	return o
}

func (s *stack) wantValue(got value.Value, want string) {
	s.Helper()
	if !value.Identical(got, s.object(`{"v":` + want + `}`)["v"]) {
		s.Errorf("got %v, want %s", got, want)
	}
}

func (s *stack) wantThings(want ...string) {
	s.Helper()
	if got := s.ids(); !slices.Equal(got, want) {
		s.Errorf("the cloud holds %q, want %q", got, want)
	}
}

func (s *stack) wantError(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got the error %v, want one with %q", err, want)
	}
}

func (s *stack) preview(body func(*client)) *plan.Plan {
	s.Helper()
	p, err := s.engine.Preview(s.Context(), engine.Request{Mode: plan.Up, Program: program{s, body}})
	s.must(err)
	return p
}

func (s *stack) up(body func(*client)) (value.Object, error) {
	outcome, err := s.engine.Apply(s.Context(), engine.Request{Mode: plan.Up, Program: program{s, body}, Consent: engine.Consent{All: true}})
	return outcome.Outputs, err
}

// destroy empties the stack, and returns its outputs.
func (s *stack) destroy() value.Object {
	s.Helper()
	outcome, err := s.engine.Apply(s.Context(), engine.Request{Mode: plan.Destroy})
	s.must(err)
	return outcome.Outputs
}

// settle applies, wants the next plan to be empty, and returns the stack's outputs.
func (s *stack) settle(body func(*client)) value.Object {
	s.Helper()
	outputs, err := s.up(body)
	s.must(err)
	if p := s.preview(body); p.HasWork() {
		s.Errorf("the next plan is not empty: %+v", p.Summary())
	}
	return outputs
}

// program speaks to the server as Pulumi's Go SDK does.
type program struct {
	*stack
	body func(*client)
}

type client struct {
	*stack
	rpc     pulumirpc.ResourceMonitorClient
	log     pulumirpc.EngineClient
	preview bool
	root    string
	exports value.Object
	// failure is the first error of a registration, and quits ends the program at once.
	failure error
	quits   bool
	mu      sync.Mutex
}

func (p program) Run(ctx context.Context, info goal.Info, m goal.Monitor) error {
	dialects := dialect.Set{"toy": toy{}}
	if p.plugins != nil {
		dialects[dialect.Others] = p.plugins
	}
	server, err := monitor.Serve(monitor.Options{Info: info, Engine: m, Dialects: dialects, Dir: p.dir})
	p.must(err)
	conn, err := grpc.NewClient(server.Address(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUserAgent(p.agent))
	p.must(err)
	defer conn.Close()
	c := &client{
		stack: p.stack, rpc: pulumirpc.NewResourceMonitorClient(conn), log: pulumirpc.NewEngineClient(conn),
		preview: info.Preview, exports: value.Object{},
	}
	root := &request{Type: "pulumi:pulumi:Stack", Name: "shop-dev"}
	root.ProtoReflect().SetUnknown(flag(900))
	c.root = c.register(root).GetUrn()
	if p.body(c); c.quits {
		return server.Finish(nil)
	}
	c.outputs(c.root, c.exports)
	if c.failure == nil {
		return server.Finish(nil)
	}
	_, err = c.log.Log(ctx, &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_ERROR, Message: "program failed: " + c.failure.Error()})
	p.must(err)
	return server.Finish(errors.New("exit status 32"))
}

// register returns nil for an error. The type is a thing's unless it is given.
func (c *client) register(req *request) *response {
	if req.Type == "" {
		req.Type = thing
	}
	if req.Parent == "" {
		req.Parent = c.root
	}
	req.Custom = strings.HasPrefix(req.Type, "pulumi:providers:") || strings.Contains(req.Type, "/")
	req.AcceptSecrets, req.SupportsResultReporting, req.SupportsPartialValues = true, !c.old, !c.old
	answer, err := c.rpc.RegisterResource(c.Context(), req)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.failure = err
	}
	return answer
}

// provider declares an explicit provider, and returns the reference to it.
func (c *client) provider(name, settings string) string {
	answer := c.register(&request{Type: "pulumi:providers:toy", Name: name, Object: c.wire(settings)})
	return answer.GetUrn() + "::" + answer.GetId()
}

func (c *client) outputs(u string, outputs value.Object) {
	_, err := c.rpc.RegisterResourceOutputs(c.Context(), &pulumirpc.RegisterResourceOutputsRequest{
		Urn: u, Outputs: property.Encode(outputs, property.Options{}),
	})
	c.must(err)
}

func (c *client) invoke(token, provider, args string) (*pulumirpc.ResourceInvokeResponse, error) {
	return c.rpc.Invoke(c.Context(), &pulumirpc.ResourceInvokeRequest{Tok: token, Provider: provider, Args: c.wire(args)})
}
