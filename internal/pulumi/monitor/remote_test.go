package monitor_test

import (
	"errors"
	"slices"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

const store, mall = "shop:index:Store", "shop:index:Mall"

func TestARemoteComponentPassesValuesBothWays(t *testing.T) {
	s := newStack(t).withShop(nil)
	s.configure("shop:key", `{"$secret":"hunter2"}`)
	body := func(c *client) {
		base := c.register(&request{Name: "base"})
		inputs := c.wire(`{"key":{"$secret":"sesame"}}`)
		inputs.Fields["from"] = property.DependingOn(base.GetObject().GetFields()["status"], []string{base.GetUrn()})
		made := c.register(&request{Type: store, Name: "corner", Remote: true, Object: inputs})
		c.exports = c.decoded(made.GetObject())
		till := prefix + store + "$" + thing + "::corner-till"
		if got := made.GetPropertyDependencies()["inside"].GetUrns(); !slices.Equal(got, []string{till}) {
			t.Errorf("the output depends on %q", got)
		}
		if unknown := c.exports["inside"].HasUnknown(); unknown && !c.preview {
			t.Errorf("the apply leaves unknowns in %v", c.exports)
		}
		c.register(&request{Name: "after", Dependencies: []string{made.GetUrn()}})
	}
	p := s.preview(body)
	if !dependsOn(stepNamed(t, p, "corner-till"), "base") || !dependsOn(stepNamed(t, p, "after"), "corner-till") {
		t.Error("a dependency is lost")
	}
	outputs := s.settle(body)
	s.wantValue(outputs.Get("inside", "from", "ip"), `"10.0.0.1"`)
	s.wantValue(outputs.Get("inside", "key"), `{"$secret":"sesame"}`)
	s.wantValue(outputs.Get("settings", "key"), `{"$secret":"hunter2"}`)
	s.wantValue(outputs["config"].Reveal(), `"dev hunter2 [shop:key]"`)
	s.destroy()
	s.wantThings()
}

func TestOptionsReachTheChildrenOfNestedRemoteComponents(t *testing.T) {
	s := newStack(t).withShop(nil)
	body := func(name string, aliases ...string) func(*client) {
		return func(c *client) {
			c.register(&request{
				Type: mall, Name: name, Remote: true, Protect: new(true), AliasURNs: aliases, Transforms: c.signing("x"),
				Providers:    map[string]string{"toy": c.provider("far", `{"region":"far"}`)},
				Dependencies: []string{c.register(&request{Name: "base"}).GetUrn()},
			})
		}
	}
	s.settle(body("north"))
	s.wantThings("far/north-store-till", "home/base")
	s.wantValue(s.get("far/north-store-till").Inputs["signed"], `"xxx"`) // this plugin hands its inputs down
	p := s.preview(body("south", prefix+mall+"::north"))
	if till := stepNamed(t, p, "south-store-till"); !till.Protect || !dependsOn(stepNamed(t, p, "south"), "base") {
		t.Errorf("an option is lost: %+v", till)
	}
	if summary := p.Summary(); summary.Create+summary.Delete > 0 {
		t.Errorf("the alias is lost: %+v", summary)
	}
}

func TestAFailedRemoteComponentDeletesNothing(t *testing.T) {
	s := newStack(t).withShop(nil)
	body := func(inputs string) func(*client) {
		return func(c *client) {
			made := c.register(&request{Type: store, Name: "corner", Remote: true, Object: c.wire(inputs)})
			if inputs != `{}` {
				c.register(&request{Name: "after", Dependencies: []string{made.GetUrn()}})
			}
		}
	}
	s.settle(body(`{}`))
	for inputs, want := range map[string]string{`{"closed":true}`: `Store "corner": the store is closed`, `{"broken":true}`: "out of stock"} {
		_, err := s.up(body(inputs))
		s.wantError(err, want)
		s.wantThings("home/corner-till")
	}
	s.configure("pulumi:disable-default-providers", `["shop"]`)
	_, err := s.up(body(`{}`))
	s.wantError(err, "forbids the default provider of shop")
}

func TestTheSandboxStartsNoUndeclaredPlugin(t *testing.T) {
	s := newStack(t).withShop(errors.New("a sandbox must reach nothing real"))
	_, err := s.engine.Preview(s.Context(), engine.Request{Mode: plan.Up, Program: program{s, func(c *client) {
		c.register(&request{Type: store, Name: "corner", Remote: true})
	}}})
	s.wantError(err, "sandbox")
}

func (c *client) method(token, self, args string) *pulumirpc.CallResponse {
	given := c.object(args)
	given["__self__"] = property.Tagged(property.Reference, value.Object{"urn": value.String(self)})
	answer, err := c.rpc.Call(c.Context(), &pulumirpc.ResourceCallRequest{Tok: token, Args: property.Encode(given, property.Options{})})
	c.must(err)
	return answer
}

func TestMethodsOfAPlugin(t *testing.T) {
	s := newStack(t).withShop(nil)
	s.preview(func(c *client) {
		east := c.register(&request{Type: "pulumi:providers:shop", Name: "east", Object: c.wire(`{"town":"east"}`)})
		corner := c.register(&request{Type: store, Name: "corner", Remote: true, Provider: east.GetUrn() + "::" + east.GetId()}).GetUrn()
		reply := c.method(store+"/greet", corner, `{"who":{"$secret":"Ada"}}`)
		answer := c.decoded(reply.GetReturn())
		c.wantValue(answer["who"], `{"$secret":"Ada"}`)
		c.wantValue(answer.Get("self", "inside", "name"), `"corner-till"`)
		c.wantValue(answer.Get("self", "inside", "status", "ip"), `{"$unknown":true}`)
		c.wantValue(answer.Get("settings", "town"), `"east"`)
		if got := reply.GetReturnDependencies()["who"].GetUrns(); !slices.Equal(got, []string{corner}) {
			t.Errorf("the answer depends on %q", got)
		}
		if failures := c.method(store+"/greet", corner, `{}`).GetFailures(); len(failures) != 1 {
			t.Errorf("got the failures %v, want one", failures)
		}
		answer = c.decoded(c.method("pulumi:providers:shop/greet", east.GetUrn(), `{"who":"Ada"}`).GetReturn())
		c.wantValue(answer.Get("settings", "town"), `"east"`)
	})
}

func TestAPluginWithUnknownSettingsIsAskedNothing(t *testing.T) {
	s := newStack(t).withShop(nil)
	p := s.preview(func(c *client) {
		east := c.register(&request{Type: "pulumi:providers:shop", Name: "east", Object: c.wire(`{"town":{"$unknown":true}}`)})
		corner := c.register(&request{Type: store, Name: "corner", Remote: true, Provider: east.GetUrn() + "::" + east.GetId()}).GetUrn()
		c.wantValue(c.decoded(c.method(store+"/greet", corner, `{"who":"Ada"}`).GetReturn())["result"], `{"$unknown":true}`)
	})
	stepNamed(t, p, "corner")
	if len(p.Steps) != 2 {
		t.Errorf("the plan has %d steps, want the provider and the component", len(p.Steps))
	}
}

func TestUnknownSettingsOfAPluginCostNoChild(t *testing.T) {
	s := newStack(t).withShop(nil)
	body := func(inputs string) func(*client) {
		return func(c *client) {
			base := c.register(&request{Name: "base", Object: c.wire(inputs)})
			settings := value.Object{"town": c.decoded(base.GetObject()).Get("status", "ip")}
			east := c.register(&request{
				Type: "pulumi:providers:shop", Name: "east", Dependencies: []string{base.GetUrn()},
				Object: property.Encode(settings, property.Options{}),
			})
			c.register(&request{Type: store, Name: "corner", Remote: true, Provider: east.GetUrn() + "::" + east.GetId()})
		}
	}
	s.settle(body(`{"size":1}`))
	s.wantThings("home/base", "home/corner-till")
	if summary := s.preview(body(`{"size":2}`)).Summary(); summary.Delete > 0 {
		t.Errorf("the plan deletes what is inside the component: %+v", summary)
	}
	s.settle(body(`{"size":2}`))
	s.wantThings("home/base", "home/corner-till")
}

func TestAMethodOfACustomResourceSeesItsOutputs(t *testing.T) {
	s := newStack(t).withShop(nil)
	_, err := s.up(func(c *client) {
		till := c.register(&request{Type: "shop:index/till:Till", Name: "till", Object: c.wire(`{"name":"till"}`)})
		answer := c.decoded(c.method("shop:index/till:Till/open", till.GetUrn(), `{"who":"Ada"}`).GetReturn())
		c.exports["ip"] = answer.Get("self", "status", "ip")
		if !c.preview {
			c.wantValue(c.exports["ip"], `"10.0.0.1"`)
		}
	})
	s.must(err)
	s.wantThings("/till")
}
