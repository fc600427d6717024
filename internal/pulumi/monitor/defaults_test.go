package monitor_test

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/value"
)

func (s *stack) configure(key, setting string) {
	s.engine.Config = func() (value.Object, error) {
		return s.object(`{"toy:region":"home","toy:flavour":"plain","` + key + `":` + setting + `}`), nil
	}
}

func TestDisabledDefaultProviders(t *testing.T) {
	uses := map[string]func(*client){
		"resource": func(c *client) { c.register(&request{Name: "a"}) },
		"read": func(c *client) {
			_, _ = c.rpc.ReadResource(c.Context(), &pulumirpc.ReadResourceRequest{Type: thing, Name: "a", Id: "home/a"})
		},
		"function": func(c *client) { _, _ = c.invoke("toy:core/v1:getThing", "", `{}`) },
		"method": func(c *client) {
			_, _ = c.rpc.Call(c.Context(), &pulumirpc.ResourceCallRequest{Tok: thing + "/describe", Args: c.wire(`{}`)})
		},
	}
	for name, use := range uses {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			for setting, want := range map[string]string{
				`["other"," toy"]`: "forbids the default provider of toy",
				`["*"]`:            "forbids the default provider of toy",
				`"[\"toy\"]"`:      "forbids the default provider of toy",
				`"toy"`:            "not a list",
				`[["toy"]]`:        "not a list",
			} {
				s.configure("pulumi:disable-default-providers", setting)
				_, err := s.up(use)
				s.wantError(err, want)
				s.wantThings()
			}
		})
	}
}

func TestExplicitProvidersPassWhereDefaultsAreDisabled(t *testing.T) {
	s := newStack(t)
	s.configure("pulumi:disable-default-providers", `["*"]`)
	s.settle(func(c *client) {
		away := c.provider("away", `{"region":"away"}`)
		group := c.register(&request{Type: "my:Group", Name: "g", Providers: map[string]string{"toy": away}})
		c.register(&request{Name: "a", Parent: group.GetUrn(), Object: c.wire(`{"name":"a"}`)})
	})
	s.wantThings("away/a")
}
