package estates

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// One stack manages a NAT and a grant. Another adopts their router and dataset, and must not declare them too.
func TestEntriesOfAnotherStack(t *testing.T) {
	const routers = "projects/acme/regions/us-central1/routers"
	const nat = `{"name": "out", "natIpAllocateOption": "AUTO_ONLY", "sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES"}`
	cloud := cloudtest.Start(t, emulator.Options{})
	for _, call := range [][2]string{
		{"compute.googleapis.com/compute/v1/projects/acme/global/networks", `{"name": "web", "autoCreateSubnetworks": false}`},
		{"compute.googleapis.com/compute/v1/" + routers, `{"name": "shared", "network": "global/networks/web", "nats": [` + nat + `]}`},
		{"compute.googleapis.com/compute/v1/" + routers, `{"name": "whole", "network": "global/networks/web", "nats": [` + nat + `]}`},
		{"bigquery.googleapis.com/bigquery/v2/projects/acme/datasets",
			`{"datasetReference": {"datasetId": "sales"}, "access": [{"role": "READER", "userByEmail": "ana@example.com"}]}`},
	} {
		reply := httptest.NewRecorder()
		cloud.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/"+call[0], strings.NewReader(call[1])))
		if reply.Code != http.StatusOK {
			t.Fatalf("%s: %s", call, reply.Body)
		}
	}
	store := "PURLIN_STATE=" + filepath.Join(t.TempDir(), "shared.db")
	edge, rest := newFolder(t, cloud, "edge", store), newFolder(t, cloud, "rest", store)
	edge.purlin(0, "new", ".")
	edge.purlin(0, "import", "compute/v1:RouterNat", "out", routers+"/shared/nats/out")
	edge.purlin(0, "import", "bigquery/v2:DatasetIamMember", "ana",
		"projects/acme/datasets/sales roles/bigquery.dataViewer user:ana@example.com")

	said := rest.purlin(0, "adopt", "project", "acme", "--yes", "--facts-only", "--stack", "prod")
	if !strings.Contains(said, "routers/shared: its list nats stays out of the code, since stack dev of the project edge manages") {
		t.Errorf("it says:\n%s", said)
	}
	for file, want := range map[string]map[string]int{"compute.go": {"NewRouter(": 2, "Nats:": 1}, "bigquery.go": {"ana@": 0}} {
		code, err := os.ReadFile(filepath.Join(rest.Dir, file))
		rest.check(err)
		for text, count := range want {
			if strings.Count(string(code), text) != count {
				t.Errorf("%s should have %q %d times:\n%s", file, text, count, code)
			}
		}
	}
}
