// Package balancer stands in, on the sandbox's cluster, for the controllers that give load balancers and ingresses an address.
package balancer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// Assign gives the object at a path an address, if it should have one, and returns it as it is then.
// Clouds give an IP or a host name, so it gets both. They lead nowhere, and depend only on the object's name.
func Assign(ctx context.Context, client *kubeapi.Client, path string, live value.Value) (value.Value, error) {
	if !needsAddress(live) {
		return live, nil
	}
	sum := sha256.Sum256([]byte(path))
	reserved := fmt.Sprintf("198.%d.%d.%d", 18+sum[0]%2, sum[1], 1+sum[2]%254) // set aside for tests by RFC 2544
	entries := value.List(value.Object{
		"ip":       value.String(cmp.Or(live.Get("spec", "loadBalancerIP").Text(), reserved)),
		"hostname": value.String(fmt.Sprintf("lb-%x.sandbox.invalid", sum[:4])),
	}.Value())
	body := value.Object{}.With(value.Keys("status", "loadBalancer", "ingress"), entries)
	reply, err := client.Do(ctx, kubeapi.Request{
		Method: http.MethodPatch, Path: path + "/status", ContentType: "application/merge-patch+json", Body: body.Value(),
		Query: map[string][]string{"fieldManager": {"sandbox-load-balancer"}},
	})
	if err != nil {
		return live, fmt.Errorf("the sandbox could not give it an address: %w", err)
	}
	return reply.Object, nil
}

func needsAddress(live value.Value) bool {
	switch live.Get("apiVersion").Text() + " " + live.Get("kind").Text() {
	case "networking.k8s.io/v1 Ingress":
		return true
	case "v1 Service":
		return live.Get("spec", "type").Text() == "LoadBalancer"
	}
	return false
}
