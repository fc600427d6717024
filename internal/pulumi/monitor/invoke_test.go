package monitor_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

const getThing = "toy:core/v1:getThing"

func TestLookupsAndReadsGoThroughTheirProvider(t *testing.T) {
	s := newStack(t)
	for _, region := range []string{"home", "away"} {
		s.things[region+"/x"] = provider.Object{ID: region + "/x", Outputs: value.Object{"at": value.String(region)}}
	}
	s.settle(func(c *client) {
		for through, want := range map[string]string{"": `"home"`, c.provider("p", `{"region":"away"}`): `"away"`} {
			found, err := c.invoke(getThing, through, `{"name":"x"}`)
			c.must(err)
			c.wantValue(c.decoded(found.GetReturn())["at"], want)
			read, err := c.rpc.ReadResource(c.Context(), &pulumirpc.ReadResourceRequest{
				Type: thing, Name: want, Id: "x", Parent: c.root, Provider: through,
			})
			c.must(err)
			c.wantValue(c.decoded(read.GetProperties()).Value(), `{"translated":true,"at":`+want+`}`)
		}
		if _, err := c.invoke(getThing, "", `{"name":"none"}`); status.Code(err) != codes.NotFound {
			t.Errorf("got %v, want NotFound, which the program may handle", err)
		}
	})
	s.settle(func(*client) {})
	s.wantThings("away/x", "home/x")
}

func TestLookupsThatOnlyTheApplyCanAnswer(t *testing.T) {
	newStack(t).preview(func(c *client) {
		for through, args := range map[string]string{
			"": `{"name":{"$unknown":true}}`, c.provider("p", `{"region":{"$unknown":true}}`): `{"name":"x"}`,
		} {
			if found, err := c.invoke(getThing, through, args); err != nil || !found.GetUnknown() {
				t.Errorf("%s: got %v, %v; want unknown", args, found, err)
			}
		}
	})
}

func TestReferencesAndMethods(t *testing.T) {
	s := newStack(t)
	s.settle(withKept)
	s.preview(func(c *client) {
		kept, group := c.register(&request{Name: "kept"}).GetUrn(), c.register(&request{Type: "my:app:Group", Name: "g"}).GetUrn()
		c.outputs(group, c.object(`{"name":{"$secret":"inner"}}`))
		for u, want := range map[string]string{kept: `["home/kept","kept"]`, group: `["",{"$secret":"inner"}]`} {
			found, err := c.invoke("pulumi:pulumi:getResource", "", `{"urn":"`+u+`"}`)
			c.must(err)
			described := c.decoded(found.GetReturn())
			c.wantValue(value.List(described["id"], described.Get("state", "name")), want)
		}
		for u, ip := range map[string]string{kept: `"10.0.0.1"`, c.register(&request{Name: "new"}).GetUrn(): `{"$unknown":true}`} {
			self := value.Object{"__self__": property.Tagged(property.Reference, value.Object{"urn": value.String(u)})}
			called, err := c.rpc.Call(c.Context(), &pulumirpc.ResourceCallRequest{
				Tok: thing + "/address", Args: property.Encode(self, property.Options{}),
			})
			c.must(err)
			c.wantValue(c.decoded(called.GetReturn()).Value(), `{"arguments":0,"ip":`+ip+`}`)
			if got := called.GetReturnDependencies()["ip"].GetUrns(); !slices.Equal(got, []string{u}) {
				t.Errorf("the answer depends on %q, want its resource", got)
			}
		}
	})
}

func TestStackReference(t *testing.T) {
	newStack(t).settle(func(c *client) {
		read, err := c.rpc.ReadResource(c.Context(), &pulumirpc.ReadResourceRequest{
			Type: goal.StackReference, Name: "db", Id: "org/db/dev", Parent: c.root, AcceptSecrets: true,
		})
		c.must(err)
		c.wantValue(c.decoded(read.GetProperties()).Value(),
			`{"name":"org/db/dev","outputs":{"host":{"id":"db"},"login":{"password":{"$secret":"hunter2"}}},"secretOutputNames":["login"]}`)
	})
}

type runFunc func(goal.Info, goal.Monitor) error

func (f runFunc) Run(_ context.Context, info goal.Info, m goal.Monitor) error { return f(info, m) }

func TestTheSocketIsPrivateAndEndsWithTheRun(t *testing.T) {
	s := newStack(t)
	_, err := s.engine.Preview(t.Context(), engine.Request{Mode: plan.Up, Program: runFunc(func(info goal.Info, m goal.Monitor) error {
		server, err := monitor.Serve(monitor.Options{Info: info, Engine: m})
		s.must(err)
		if runtime.GOOS == "windows" {
			return server.Finish(nil)
		}
		folder := filepath.Dir(strings.TrimPrefix(server.Address(), "unix://"))
		if stat, err := os.Stat(folder); err != nil || stat.Mode().Perm() != 0o700 {
			t.Errorf("%s is not in a private folder (%v)", server.Address(), err)
		}
		verdict := server.Finish(nil)
		if _, err := os.Stat(folder); !os.IsNotExist(err) {
			t.Errorf("%s outlived the run", folder)
		}
		return verdict
	})})
	s.wantError(err, "exited before")
}
