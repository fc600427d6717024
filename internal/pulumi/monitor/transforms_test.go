package monitor_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
)

// function is a callback server with one function.
type function struct {
	pulumirpc.UnimplementedCallbacksServer
	run func(request []byte) (proto.Message, error)
}

func (f function) Invoke(_ context.Context, req *pulumirpc.CallbackInvokeRequest) (*pulumirpc.CallbackInvokeResponse, error) {
	reply, err := f.run(req.GetRequest())
	if err != nil {
		return nil, err
	}
	encoded, err := proto.Marshal(reply)
	return &pulumirpc.CallbackInvokeResponse{Response: encoded}, err
}

func (s *stack) callback(run func([]byte) (proto.Message, error)) *pulumirpc.Callback {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	server := grpc.NewServer()
	pulumirpc.RegisterCallbacksServer(server, function{run: run})
	go func() { _ = server.Serve(listener) }()
	s.Cleanup(server.Stop)
	return &pulumirpc.Callback{Target: listener.Addr().String()}
}

// transform serves a transform that changes its request.
func (s *stack) transform(change func(*pulumirpc.TransformRequest)) []*pulumirpc.Callback {
	return []*pulumirpc.Callback{s.callback(func(encoded []byte) (proto.Message, error) {
		var req pulumirpc.TransformRequest
		err := proto.Unmarshal(encoded, &req)
		if req.Properties.Fields == nil {
			req.Properties.Fields = map[string]*structpb.Value{}
		}
		change(&req)
		return &pulumirpc.TransformResponse{Properties: req.GetProperties(), Options: req.GetOptions()}, err
	})}
}

// signing serves a transform that adds a letter to the input "signed".
func (s *stack) signing(letter string) []*pulumirpc.Callback {
	return s.transform(func(req *pulumirpc.TransformRequest) {
		req.Properties.Fields["signed"] = structpb.NewStringValue(req.Properties.Fields["signed"].GetStringValue() + letter)
	})
}

func stepNamed(t testing.TB, p *plan.Plan, name string) *plan.Step {
	t.Helper()
	at := slices.IndexFunc(p.Steps, func(step *plan.Step) bool { return step.URN.Name() == name })
	if at < 0 {
		t.Fatalf("the plan has no step for %s", name)
	}
	return p.Steps[at]
}

func dependsOn(step *plan.Step, name string) bool {
	return slices.ContainsFunc(step.Dependencies, func(other urn.URN) bool { return other.Name() == name })
}

func TestTransformsRunFromTheResourceOutwards(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) {
		c.register(&request{Name: "early"})
		for _, letter := range []string{"e", "f"} {
			_, err := c.rpc.RegisterStackTransform(c.Context(), c.signing(letter)[0])
			c.must(err)
		}
		outer := c.register(&request{Type: "my:app:Outer", Name: "outer", Transforms: c.signing("d")})
		inner := c.register(&request{Type: "my:app:Inner", Name: "inner", Parent: outer.GetUrn(), Transforms: c.signing("c")})
		c.register(&request{Name: "deep", Parent: inner.GetUrn(), Transforms: slices.Concat(c.signing("a"), c.signing("b"))})
		c.register(&request{Name: "beside"})
	})
	for name, want := range map[string]string{"early": "null", "deep": `"abcdef"`, "beside": `"ef"`} {
		s.wantValue(s.get("home/" + name).Inputs["signed"], want)
	}
}

func TestTransformsChangeOptions(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) { c.register(&request{Name: "first", Provider: c.provider("far", `{"region":"far"}`)}) })
	p := s.preview(func(c *client) {
		far := c.provider("far", `{"region":"far"}`)
		base, source := c.register(&request{Name: "base"}).GetUrn(), c.register(&request{Name: "source"}).GetUrn()
		group := c.register(&request{Type: "my:app:Group", Name: "group", Protect: new(true)})
		c.register(&request{Name: "first", Parent: group.GetUrn(), Transforms: c.transform(func(req *pulumirpc.TransformRequest) {
			o := req.GetOptions()
			o.Protect, o.Provider, o.DependsOn = new(o.GetProtect()), far, []string{base}
			o.Aliases = []*pulumirpc.Alias{{Alias: &pulumirpc.Alias_Urn{Urn: prefix + thing + "::first"}}}
			req.Properties.Fields["from"] = property.DependingOn(structpb.NewStringValue(property.Unknown), []string{source})
		})})
	})
	first := stepNamed(t, p, "first")
	if p.Summary().Delete > 0 || !first.Protect || !dependsOn(first, "base") || !dependsOn(first, "source") {
		t.Errorf("an option is lost: %+v in %+v", first, p.Summary())
	}
}

func TestTransformsSeeSecretsUnknownsAndDependencies(t *testing.T) {
	s := newStack(t)
	s.preview(func(c *client) {
		base := c.register(&request{Name: "base"}).GetUrn()
		on := &pulumirpc.RegisterResourceRequest_PropertyDependencies{Urns: []string{base}}
		inputs := `{"key":{"$secret":"hunter2"},"ip":{"$unknown":true},"plain":1,"deep":[{"$secret":"s"},{"$unknown":true}]}`
		c.register(&request{
			Name: "user", Object: c.wire(inputs),
			PropertyDependencies: map[string]*pulumirpc.RegisterResourceRequest_PropertyDependencies{"key": on, "ip": on},
			Transforms: c.transform(func(req *pulumirpc.TransformRequest) {
				c.wantValue(c.decoded(req.GetProperties()).Value(), inputs)
				for _, item := range req.Properties.Fields["deep"].GetListValue().GetValues() {
					if item.GetStructValue().GetFields()[property.TagKey].GetStringValue() != string(property.Output) {
						t.Errorf("%v is no output value", item)
					}
				}
				for name, want := range map[string][]string{"key": {base}, "ip": {base}, "plain": nil} {
					if got := property.Dependencies(req.Properties.Fields[name]); !slices.Equal(got, want) {
						t.Errorf("%s depends on %q, want %q", name, got, want)
					}
				}
			}),
		})
	})
}

func TestAFailedTransformDeletesNothing(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) { c.register(&request{Name: "a"}); c.register(&request{Name: "b"}) })
	_, err := s.up(func(c *client) {
		fails := c.callback(func([]byte) (proto.Message, error) { return nil, errors.New("no labels") })
		c.register(&request{Name: "a", Transforms: []*pulumirpc.Callback{fails}})
	})
	s.wantError(err, `"a": transforms: a transform failed: no labels`)
	s.wantThings("home/a", "home/b")
}

func TestInvokeTransforms(t *testing.T) {
	s := newStack(t)
	declare := func(c *client) string {
		far := c.provider("far", `{"region":"far"}`)
		c.register(&request{Name: "wanted", Provider: far})
		return far
	}
	s.settle(func(c *client) { declare(c) })
	s.preview(func(c *client) {
		options := &pulumirpc.TransformInvokeOptions{Provider: declare(c)}
		_, err := c.rpc.RegisterStackInvokeTransform(c.Context(), c.callback(func([]byte) (proto.Message, error) {
			return &pulumirpc.TransformInvokeResponse{Args: c.wire(`{"name":"wanted"}`), Options: options}, nil
		}))
		c.must(err)
		answer, err := c.invoke("toy:core/v1:getThing", "", `{"name":"other"}`)
		c.must(err)
		c.wantValue(c.decoded(answer.GetReturn())["token"], `"minted-for-far/wanted"`)
	})
}
