package explain

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
)

// These queries and their answers are model-labelled. None is an entry of products.yaml, and none may be made one: they measure the rest.
var untuned = map[string]string{
	"health checks": "compute/v1:HealthCheck", "uptime check": "monitoring/v3:UptimeCheckConfig",
	"billing budget": "billingbudgets/v1:Budget", "log sink": "logging/v2:Sink",
	"dead letter": "pubsub/v1:Subscription", "bucket lifecycle": "storage/v1:Bucket",
	"spot vm": "compute/v1:Instance", "read replica": "sqladmin/v1:Instance",
	"flow logs": "compute/v1:Subnetwork", "vpc peering": "compute/v1:NetworkPeering",
	"shared vpc": "compute/v1:SharedVpcHost", "org policies": "orgpolicy/v2:Policy",
	"build trigger": "cloudbuild/v1:Trigger", "key rotation": "cloudkms/v1:CryptoKey",
	"point in time recovery": "sqladmin/v1:Instance", "private cluster": "container/v1:Cluster",
	"dnssec": "dns/v1:ManagedZone", "snapshot schedule": "compute/v1:ResourcePolicy",
	"cors": "storage/v1:Bucket", "gpu": "compute/v1:Instance",
	"api keys": "apikeys/v2:Key", "network policies": "networking.k8s.io/v1:NetworkPolicy",
	"liveness probe": "apps/v1:Deployment", "serverless vpc access": "vpcaccess/v1:Connector",
	"certificate authority": "privateca/v1:CertificateAuthority", "identity-aware proxy": "compute/v1:BackendService",
	"url redirect": "compute/v1:UrlMap", "materialized view": "bigquery/v2:Table",
	"push subscription": "pubsub/v1:Subscription", "docker repository": "artifactregistry/v1:Repository",
	"static website": "storage/v1:Bucket", "rate limit": "compute/v1:SecurityPolicy",
	"kubernetes_stateful_set_v1": "apps/v1:StatefulSet", "ip addresses": "compute/v1:Address",
	"dashboards": "monitoring/v1:Dashboard", "shielded vm": "compute/v1:Instance",
	"bucket versioning": "storage/v1:Bucket", "sql backups": "sqladmin/v1:Instance",
	"autoscaler for a mig": "compute/v1:Autoscaler", "ssl policy": "compute/v1:SslPolicy",
}

func TestSearchFindsMostUntunedQueries(t *testing.T) {
	const shown, least = 5, 30
	hits := 0
	for query, want := range untuned {
		got, _ := Search(packages, catalog.Tokens(), query)
		got = got[:min(len(got), shown)]
		if slices.ContainsFunc(got, func(token string) bool { return urn.ShortType(token) == want }) {
			hits++
		} else {
			t.Logf("%q finds %v, not %s", query, got, want)
		}
	}
	t.Logf("%d of %d are among the first %d", hits, len(untuned), shown)
	if hits < least {
		t.Errorf("want %d or more", least)
	}
}
