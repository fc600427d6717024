package purlintest_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/kube"
	"github.com/purlin-iac/purlin/purlintest"
)

// wantAddresses runs a program that hands the addresses of a load balancer and an ingress to another resource.
// Its webhook has no Pod to answer, and must not hold up the update.
func wantAddresses(t *testing.T, stack *purlintest.Stack) {
	t.Helper()
	port := "80"
	program := func(ctx *purlin.Context) error {
		edge, err := kube.NewManifests(ctx, "edge", &kube.ManifestsArgs{Text: `
--- {apiVersion: v1, kind: Service, metadata: {name: lb}, spec: {type: LoadBalancer, ports: [{port: 80, targetPort: ` + port + `}]}}
--- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: in}, spec: {rules: [{host: a.example.com}]}}
--- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: check}, webhooks: [{
  name: check.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: lb}},
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [services]}]}]}`})
		if err != nil {
			return err
		}
		service, _ := edge.Resource("Service", "lb") // a failure fails the run
		ingress, _ := edge.Resource("Ingress", "in")
		return declare(ctx, "kubernetes:core/v1:ConfigMap", "records", args{Data: purlin.StringMap{
			"ip":   kube.Field[string](service, "status.loadBalancer.ingress[0].ip"),
			"host": kube.Field[string](ingress, "status.loadBalancer.ingress[0].hostname"),
		}})
	}
	stack.Up(program)
	first := stack.Resource("records").Outputs.Get("data")
	ip, host := first.Get("ip").String(), first.Get("host").String()
	if !strings.HasPrefix(ip, "198.") || !strings.HasSuffix(host, ".invalid") {
		t.Errorf("the addresses are %q and %q", ip, host)
	}
	stack.Preview(program).Want(purlintest.Actions{})
	port = "8080"
	stack.Up(program).Want(purlintest.Actions{"edge/lb": auto.Update, "records": auto.Update})
	if now := stack.Resource("records").Outputs.Get("data"); now.String() != first.String() {
		t.Errorf("an update moved the addresses from %s to %s", first, now)
	}
}
