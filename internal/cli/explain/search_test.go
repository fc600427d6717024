package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
)

func TestSearchPutsTheBestFirst(t *testing.T) {
	tokens := catalog.Tokens()
	for query, want := range map[string]string{
		"bucket":              "storage/v1:Bucket",
		"BUCKETS":             "storage/v1:Bucket",
		"network":             "compute/v1:Network",
		"firewall compute":    "compute/v1:Firewall",
		"compute/beta:Disk":   "compute/beta:Disk",
		"Cloud Run":           "run/v2:Service",
		"cloud run job":       "run/v2:Job",
		"gke":                 "container/v1:Cluster",
		"gke node pool":       "container/v1:NodePool",
		"postgres":            "sqladmin/v1:Instance",
		"postgres user":       "sqladmin/v1:User",
		"service account":     "iam/v1:ServiceAccount",
		"service account key": "iam/v1:Key",
		"k8s service account": "core/v1:ServiceAccount",
		"k8s deployment":      "apps/v1:Deployment",
		"config map":          "core/v1:ConfigMap",
		"bucket iam member":   "storage/v1:BucketIamMember",
		"cloud spanner":       "spanner/v1:",
		"managed certificate": "compute/v1:SslCertificate",
		"workload identity":   "iam/v1:WorkloadIdentityPool",
		"load balancers":      "compute/v1:GlobalForwardingRule",
		"https proxy":         "compute/v1:TargetHttpsProxy",
		"cloud sql":           "sqladmin/v1:Instance",
		"VMs":                 "compute/v1:Instance",
		"cron":                "cloudscheduler/v1:Job",
		"nat":                 "compute/v1:RouterNat",
		"a static ip":         "compute/v1:Address",
	} {
		if got, err := Search(packages, tokens, query); err != nil || !strings.HasPrefix(urn.ShortType(got[0]), want) ||
			!strings.HasSuffix(want, ":") && urn.ShortType(got[0]) != want {
			t.Errorf("%q finds %v first (%v), want %s", query, got[:min(len(got), 3)], err, want)
		}
	}
}

func TestSearchLosesNoTokenThatHoldsTheWords(t *testing.T) {
	tokens := catalog.Tokens()
	for _, query := range []string{"", "gke", "cloud run", "secret"} {
		got, err := Search(packages, tokens, query)
		if err != nil {
			t.Fatal(err)
		}
		for _, token := range tokens {
			lacks := func(word string) bool { return !strings.Contains(strings.ToLower(token), word) }
			if !slices.ContainsFunc(strings.Fields(query), lacks) && !slices.Contains(got, token) {
				t.Errorf("%q does not find %s", query, token)
			}
		}
	}
}

func TestSearchSuggests(t *testing.T) {
	for query, want := range map[string]string{
		"postgress":        `did you mean "postgres"?`,
		"storage bukcet":   `did you mean "storage bucket"?`,
		"storage/v1:Buckt": `did you mean "storage/v1:bucket"?`,
		"gke qqqqq":        "try fewer or shorter words",
		"load balancre":    `did you mean "load balancer"? That finds compute/v1:GlobalForwardingRule`,
		"qqqqqqqq":         "try fewer or shorter words",
	} {
		if got, err := Search(packages, catalog.Tokens(), query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", query, got, err, want)
		}
	}
}

func TestEveryProductEntryNamesATypeOfTheCatalog(t *testing.T) {
	known, err := loadProducts()
	if err != nil || len(known) == 0 {
		t.Fatal(known, err)
	}
	tokens := catalog.Tokens()
	for name, meant := range known {
		if name != strings.Join(strings.Fields(strings.ToLower(name)), " ") {
			t.Errorf("no query can spell %q", name)
		}
		for _, entry := range meant {
			if !slices.ContainsFunc(tokens, func(token string) bool { return meaning{entry}.place(token) == 0 }) {
				t.Errorf("%s: there is no type %s", name, entry)
			}
		}
	}
}
