package e2e

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

func isEnabledAPI(object value.Value) bool { return object.Get("state").Text() == "ENABLED" }

func TestShopExample(t *testing.T) {
	t.Parallel()
	p := newExample(t, "shop", []string{"main.go", "api.go", "database.go", "storefront.go"},
		"compute/v1:Network", "compute/v1:Subnetwork", "sqladmin/v1:Instance", "sqladmin/v1:Database", "sqladmin/v1:User",
		"secretmanager/v1:Secret", "secretmanager/v1:SecretVersion", "secretmanager/v1:SecretIamMember",
		"iam/v1:ServiceAccount", "cloudresourcemanager/v3:ProjectIamMember", "run/v2:Service", "apps/v1:Deployment", "core/v1:Service",
		"serviceusage/v1:Service")
	p.ok("config", "set", "kubernetes:skipAwait", "true") // no kubelet runs its Pods
	const deployments = "/apis/apps/v1/namespaces/example-shop/deployments"
	connected := func() {
		t.Helper()
		services := slices.DeleteFunc(p.objects("services"), isEnabledAPI)
		if len(services) != 1 {
			t.Fatalf("Cloud Run has %v", services)
		}
		api := services[0]
		has(t, api, "template.serviceAccount", p.only("serviceAccounts").Get("email").String(),
			"template.volumes[0].cloudSqlInstance.instances[0]", p.only("instances").Get("connectionName").String(),
			"template.vpcAccess.networkInterfaces[0].subnetwork", p.only("subnetworks").Get("name").String())
		has(t, soleItem(t, deployments, "storefront"), "spec.template.spec.containers[0].env[0].value", api.Get("uri").String())
	}
	p.does(plan.Summary{Create: 20}, "up", "--yes")
	connected()
	p.ok("preview", "--expect-no-changes")

	// The new subnetwork needs the old one's range.
	p.ok("config", "set", "region", "europe-west4")
	p.does(plan.Summary{Replace: 5, Update: 1}, "up", "--yes", "--allow-data-loss", "sqladmin/*").says("ranges in one network cannot overlap")
	connected()

	p.does(plan.Summary{Delete: 20}, "destroy", "--yes")
	_, left := cluster.Do(t, "GET", deployments, "")
	if objects := append(slices.DeleteFunc(p.objects(), isEnabledAPI), left.Get("items").Items()...); len(objects) > 0 {
		t.Errorf("the destroy left %v", objects)
	}
}
