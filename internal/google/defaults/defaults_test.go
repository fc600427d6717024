package defaults

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestStrip(t *testing.T) {
	for _, tc := range []struct{ module, kind, inputs, want string }{
		{"compute/v1", "Network", `{"autoCreateSubnetworks":false,"description":"","mtu":1460,"routingConfig":{"routingMode":"REGIONAL"}}`,
			`{"autoCreateSubnetworks":false}`},
		{"compute/v1", "Network", `{"mtu":1500}`, `{"mtu":1500}`},
		{"compute/v1", "HealthCheck", `{"tcpHealthCheck":{"proxyHeader":"NONE"}}`, `{"tcpHealthCheck":{}}`},
		{"compute/v1", "Router", `{"nats":[{"type":"PUBLIC"}]}`, `{"nats":[{}]}`},
		{"pubsub/v1", "Subscription", `{"expirationPolicy":{},"labels":{},"pushConfig":{}}`, `{"expirationPolicy":{}}`},
	} {
		api, err := catalog.Load(schema.Google, tc.module)
		inputs, parseErr := value.ParseJSON([]byte(tc.inputs))
		if err != nil || parseErr != nil {
			t.Fatal(err, parseErr)
		}
		if got := string(Strip(api, api.Resources[tc.kind], inputs.Fields()).Value().JSON()); got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.inputs, got, tc.want)
		}
	}
}

func TestEveryRuleIsOfAType(t *testing.T) {
	known := map[string]bool{}
	for _, entry := range catalog.Entries() {
		for _, name := range entry.Types {
			known[entry.Name+":"+name] = true
		}
	}
	for kind := range rules() {
		if !known[kind] {
			t.Errorf("no version of %s has such a type as %s", strings.Split(kind, ":")[0], kind)
		}
	}
}
