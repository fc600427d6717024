package monitor_test

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func TestAFunctionTakesItsParentsProviderAndWaitsForItsDependencies(t *testing.T) {
	s := newStack(t)
	s.configure("pulumi:disable-default-providers", `["*"]`)
	var unknown []bool
	body := func(c *client) {
		providers := map[string]string{"toy": c.provider("away", `{"region":"away"}`)}
		group := c.register(&request{Type: "my:Group", Name: "g", Providers: providers}).GetUrn()
		made := c.register(&request{Name: "a", Parent: group}).GetUrn()
		answer, err := c.rpc.Invoke(c.Context(), &pulumirpc.ResourceInvokeRequest{
			Tok: "toy:core/v1:getThing", Args: c.wire(`{"name":"a"}`), Parent: group, DependsOn: []string{made},
		})
		c.must(err)
		unknown = append(unknown, answer.GetUnknown())
	}
	s.settle(body)
	if len(unknown) != 3 || !unknown[0] || unknown[1] || unknown[2] {
		t.Errorf("unknown in the plan, the apply and the next plan: %v", unknown)
	}
}
