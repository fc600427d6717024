package survey

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const compute = "compute.googleapis.com/compute/v1/projects/demo/"

// world is an emulator, and a provider that cannot write to it.
type world struct {
	t        *testing.T
	cloud    *emulator.Server
	provider provider.Provider
	// answers holds, by the end of a path, a reply that takes the emulator's place.
	answers map[string]string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, cloud: googletest.Emulator(t, emulator.Options{LogSize: 100_000}), answers: map[string]string{}}
	handler := http.HandlerFunc(func(reply http.ResponseWriter, req *http.Request) {
		for end, answer := range w.answers {
			if strings.HasSuffix(req.URL.Path, end) {
				_, _ = reply.Write([]byte(answer))
				return
			}
		}
		w.cloud.ServeHTTP(reply, req)
	})
	config := provider.Config{Settings: value.Object{"project": value.String("demo")}, ReadOnly: true}
	var err error
	if w.provider, err = google.New(googletest.Options(t, handler, nil))(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	return w
}

// make sends writes, each a verb, a URL and a body.
func (w *world) make(calls ...string) {
	w.t.Helper()
	for _, call := range calls {
		words := strings.SplitN(call, " ", 3)
		reply := httptest.NewRecorder()
		w.cloud.ServeHTTP(reply, httptest.NewRequest(words[0], "/"+words[1], strings.NewReader(words[2])))
		if reply.Code != http.StatusOK {
			w.t.Fatalf("%s: %s", call, reply.Body)
		}
	}
	w.cloud.ClearRequests()
}

func (w *world) inject(fault emulator.Fault) {
	fault.Count = emulator.Always
	w.cloud.Inject(fault)
}

// survey asks for the types whose tokens hold any of the words, or for all.
func (w *world) survey(req registry.SurveyRequest, words ...string) registry.Surveyed {
	w.t.Helper()
	req.Scope, req.Calls = "demo", provider.NewRun(8)
	req.Wants = func(token string) bool {
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(token, word) })
	}
	surveyed, err := Run(w.t.Context(), w.provider, req)
	if err != nil {
		w.t.Fatal(err)
	}
	return surveyed
}

func wantOffered(t *testing.T, surveyed registry.Surveyed, want ...string) {
	t.Helper()
	var got []string
	for _, seen := range surveyed.Objects {
		if seen.LeftOut+seen.Withheld == "" {
			got = append(got, strings.TrimPrefix(seen.Token, "google-native:")+" "+seen.Name)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("offered:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func policy(role string, members ...string) string {
	listed, _ := json.Marshal(members)
	return fmt.Sprintf(`{"role": %q, "members": %s}`, role, listed)
}

func machine(name, more string) string {
	return "POST " + compute + `zones/us-central1-a/instances {"name": "` + name + `",
		"machineType": "zones/us-central1-a/machineTypes/e2-small",
		"networkInterfaces": [{}], "disks": [{"boot": true, "initializeParams": {"sourceImage":
		"projects/debian-cloud/global/images/family/debian-12"}}]` + more + `}`
}

func TestWholeProject(t *testing.T) {
	w := newWorld(t)
	number := emulator.ProjectNumber("demo")
	w.make(
		"POST "+compute+`global/networks {"name": "auto", "autoCreateSubnetworks": true}`,
		"POST "+compute+`global/networks {"name": "vpc", "autoCreateSubnetworks": false}`,
		"POST "+compute+`regions/asia-east1/subnetworks {"name": "vpc", "network": "global/networks/vpc", "ipCidrRange": "10.0.0.0/24"}`,
		"POST "+compute+`global/networks/vpc/addPeering {"networkPeering":
			{"name": "peer", "network": "projects/demo/global/networks/auto", "exchangeSubnetRoutes": true}}`,
		"POST "+compute+`global/firewalls {"name": "default-allow-ssh", "priority": 65534, "allowed": [{"IPProtocol": "tcp"}]}`,
		"POST "+compute+`global/firewalls {"name": "gke-main-0a1b2c3d-vms", "allowed": [{"IPProtocol": "tcp"}]}`,
		"POST "+compute+`global/firewalls {"name": "gke-webhooks", "allowed": [{"IPProtocol": "tcp"}]}`,
		"POST "+compute+`regions/us-east1/addresses {"name": "ip"}`,
		"POST "+compute+`global/addresses {"name": "ip"}`,
		"POST "+compute+`zones/us-central1-a/disks {"name": "data", "sizeGb": "10"}`,
		machine("pet", ""),
		machine("node", `, "labels": {"goog-gke-node": ""}`),
		machine("web-x1", `, "metadata": {"items": [{"key": "created-by", "value": "projects/1/zones/z/instanceGroupManagers/web"}]}`),
		"POST "+compute+"enableXpnHost ",
		`POST storage.googleapis.com/storage/v1/b?project=demo {"name": "logs",
			"iamConfiguration": {"uniformBucketLevelAccess": {"enabled": true}}}`,
		`POST storage.googleapis.com/storage/v1/b?project=other {"name": "theirs"}`,
		`POST storage.googleapis.com/upload/storage/v1/b/logs/o?uploadType=media&name=line text`,
		`PUT storage.googleapis.com/storage/v1/b/logs/iam {"bindings": [`+policy("roles/storage.legacyBucketOwner", "projectOwner:demo")+","+
			policy("roles/storage.objectViewer", "allUsers")+`]}`,
		`POST cloudresourcemanager.googleapis.com/v3/projects/demo:setIamPolicy {"policy": {"bindings": [`+
			policy("roles/editor", "user:ann@example.com", "serviceAccount:"+number+"@cloudservices.gserviceaccount.com")+","+
			policy("roles/owner", "user:bo@example.com")+","+
			policy("roles/run.serviceAgent", "serviceAccount:service-"+number+"@serverless-robot-prod.iam.gserviceaccount.com")+`]}}`,
		`POST cloudresourcemanager.googleapis.com/v3/tagKeys {"parent": "projects/demo", "shortName": "env"}`,
		`POST dns.googleapis.com/dns/v1/projects/demo/managedZones {"name": "zone", "dnsName": "example.com.", "description": "x"}`,
		`POST dns.googleapis.com/dns/v1/projects/demo/managedZones/zone/rrsets {"name": "sub.example.com.", "type": "NS", "rrdatas": ["a."]}`,
		`POST cloudkms.googleapis.com/v1/projects/demo/locations/europe/keyRings?keyRingId=ring {}`,
		`POST cloudkms.googleapis.com/v1/projects/demo/locations/europe/keyRings/ring/cryptoKeys?cryptoKeyId=key {"purpose": "ENCRYPT_DECRYPT"}`,
		`POST secretmanager.googleapis.com/v1/projects/demo/locations/me-west1/secrets?secretId=local {}`,
		`POST secretmanager.googleapis.com/v1/projects/demo/locations/me-west1/secrets/local:addVersion {"payload": {"data": "eA=="}}`,
		`POST container.googleapis.com/v1/projects/demo/locations/us-central1-a/clusters {"cluster": {"name": "main", "initialNodeCount": 1}}`,
		`POST sqladmin.googleapis.com/v1/projects/demo/instances {"name": "db", "databaseVersion": "POSTGRES_16", "settings": {"tier": "t"}}`,
		`POST bigquery.googleapis.com/bigquery/v2/projects/demo/datasets {"datasetReference": {"datasetId": "set"}}`,
		`POST bigquery.googleapis.com/bigquery/v2/projects/demo/datasets/set/tables {"tableReference": {"tableId": "rows"}}`,
		`POST logging.googleapis.com/v2/projects/demo/sinks {"name": "_Default", "destination": "logging.googleapis.com/x"}`,
		`POST storagetransfer.googleapis.com/v1/transferJobs {"name": "transferJobs/copy", "projectId": "demo"}`,
		`POST storagetransfer.googleapis.com/v1/transferJobs {"name": "transferJobs/theirs", "projectId": "other"}`,
		`POST iam.googleapis.com/v2/policies/cloudresourcemanager.googleapis.com%2Fprojects%2Fdemo/denypolicies?policyId=deny {}`,
		`POST logging.googleapis.com/v2/projects/demo/metrics {"name": "shop/errors", "filter": "x"}`,
		`POST monitoring.googleapis.com/v3/projects/demo/metricDescriptors {"type": "custom.googleapis.com/shop/carts"}`,
		`POST storage.googleapis.com/storage/v1/b/logs/managedFolders {"name": "a/b/"}`,
		`POST cloudbuild.googleapis.com/v1/projects/demo/locations/us-east1/triggers?projectId=demo {}`,
		`POST monitoring.googleapis.com/v3/projects/demo/services?serviceId=shop {"custom": {}}`,
		`POST serviceusage.googleapis.com/v1/projects/demo/services/dns.googleapis.com:enable {}`,
	)
	surveyed := w.survey(registry.SurveyRequest{})
	for _, refusal := range surveyed.Refusals {
		t.Errorf("refused: %+v", refusal)
	}
	for _, call := range w.cloud.Requests() {
		if call.Verb != http.MethodGet && !strings.HasSuffix(call.Method, ".getIamPolicy") {
			t.Errorf("%s %s is no read", call.Verb, call.Path)
		}
	}
	t.Log(len(w.cloud.Requests()), "calls")
	named := map[string]string{} // the ids that the server picked
	for _, seen := range surveyed.Objects {
		named[seen.Title] = seen.Name
		if seen.LeftOut != "" {
			continue
		}
		object, err := w.provider.Lookup(t.Context(), provider.LookupRequest{URN: urn.New("s", "p", "", seen.Token, "x"), ID: seen.ID})
		if err != nil || object == nil || object.Identity != seen.Identity {
			t.Errorf("%s with the identity %s is looked up as %+v, %v", seen.ID, seen.Identity, object, err)
		}
	}
	wantOffered(t, surveyed,
		"compute/v1:Network auto", "compute/v1:Network vpc", "compute/v1:Subnetwork vpc", "compute/v1:NetworkPeering peer",
		"compute/v1:Firewall gke-webhooks", "compute/v1:Address ip", "compute/v1:GlobalAddress ip", "compute/v1:Disk data",
		"compute/v1:Instance pet", "compute/v1:SharedVpcHost xpnHost", "storage/v1:Bucket logs", "storage/v1:BucketIamMember logs",
		"cloudresourcemanager/v3:ProjectIamMember demo", "cloudresourcemanager/v3:TagKey "+named["env"], "dns/v1:ManagedZone zone",
		"dns/v1:ResourceRecordSet sub.example.com.", "cloudkms/v1:KeyRing ring", "cloudkms/v1:CryptoKey key",
		"secretmanager/v1:RegionalSecret local", "secretmanager/v1:RegionalSecretVersion 1", "container/v1:Cluster main",
		"sqladmin/v1:Instance db", "bigquery/v2:Dataset set", "bigquery/v2:Table rows", "monitoring/v3:Service shop",
		"serviceusage/v1:Service dns.googleapis.com", "storagetransfer/v1:TransferJob copy", "iam/v2:DenyPolicy deny",
		"logging/v2:Metric shop/errors", "monitoring/v3:MetricDescriptor custom.googleapis.com/shop/carts",
		"storage/v1:ManagedFolder a/b/", "cloudbuild/v1:Trigger "+named["trigger"])
}

func TestRefusalsAreNotEmpty(t *testing.T) {
	w := newWorld(t)
	for i := range 120 { // more than a page
		w.make(fmt.Sprintf("PUT pubsub.googleapis.com/v1/projects/demo/topics/topic-%d {}", i))
	}
	if err := w.cloud.StartDisabled("redis.googleapis.com"); err != nil {
		t.Fatal(err)
	}
	w.inject(emulator.Fault{Method: "serviceusage.*", Status: http.StatusForbidden})
	w.inject(emulator.Fault{Method: "cloudkms.*", Status: http.StatusForbidden})
	w.inject(emulator.Fault{Method: "dns.*", Status: http.StatusServiceUnavailable})
	w.inject(emulator.Fault{Method: "storage.*", Status: http.StatusTooManyRequests})
	w.inject(emulator.Fault{Method: "pubsub.*.getIamPolicy", Match: "topic-7:", Status: http.StatusForbidden})
	w.inject(emulator.Fault{Method: "run.*", Match: "/us-east1/", Status: http.StatusForbidden})
	w.inject(emulator.Fault{Method: "spanner.*", Status: http.StatusForbidden, Message: "It has not been used in project 42 before"})
	w.answers["/locations/-/workflows"] = `{"unreachable": ["us-west4"]}`

	surveyed := w.survey(registry.SurveyRequest{}, ":pubsub/", ":redis/", ":serviceusage/", ":cloudkms/", ":dns/", ":storage/", ":run/",
		":spanner/", ":workflows/")
	if len(surveyed.Objects) != 120 || !slices.Equal(surveyed.Off, []string{"redis.googleapis.com"}) {
		t.Errorf("got %d objects, and %v off", len(surveyed.Objects), surveyed.Off)
	}
	var got []string
	for _, refusal := range surveyed.Refusals {
		got = append(got, strings.TrimSpace(strings.TrimSuffix(refusal.API, domain)+" "+refusal.Where))
	}
	want := []string{
		"cloudkms", "dns", "pubsub projects/demo/topics/topic-7", "run us-east1", "serviceusage", "spanner", "storage", "workflows us-west4",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("refusals: got %q, want %q", got, want)
	}
	if !slices.Contains(surveyed.Refusals[0].Tokens, "google-native:cloudkms/v1:CryptoKey") {
		t.Errorf("the keys of rings that cannot be listed are not among %v", surveyed.Refusals[0].Tokens)
	}
	if calls := w.callsTo("redis."); calls != 1 {
		t.Errorf("an API that is off got %d calls", calls)
	}
}

func (w *world) callsTo(prefix string) (count int) {
	for _, call := range w.cloud.Requests() {
		if strings.HasPrefix(call.Method, prefix) {
			count++
		}
	}
	return count
}

func TestWithoutTheWildcard(t *testing.T) {
	w := newWorld(t)
	w.make(`POST cloudkms.googleapis.com/v1/projects/demo/locations/nam4/keyRings?keyRingId=ring {}`)
	w.inject(emulator.Fault{Method: "cloudkms.*", Match: "/locations/-/", Status: http.StatusBadRequest})
	w.answers["/projects/demo/locations"] = `{"locations": [{"name": "projects/demo/locations/nam4"}]}`
	wantOffered(t, w.survey(registry.SurveyRequest{}, "cloudkms/v1:KeyRing"), "cloudkms/v1:KeyRing ring")
}

func TestFiltersNarrowTheCalls(t *testing.T) {
	w := newWorld(t)
	w.make(machine("pet", ""), "POST "+compute+`zones/us-central1-a/disks {"name": "data", "sizeGb": "10", "labels": {"team": "a"}}`,
		"POST "+compute+`zones/us-central1-a/disks {"name": "other", "sizeGb": "10"}`)

	// A boot disk is known as one only by its instance, which is therefore listed too.
	wantOffered(t, w.survey(registry.SurveyRequest{}, "compute/v1:Disk"), "compute/v1:Disk data", "compute/v1:Disk other",
		"compute/v1:Instance pet")
	if calls := w.callsTo("compute.") - w.callsTo("compute.disks.getIamPolicy"); calls > 3 {
		t.Errorf("one type took %d lists", calls)
	}
	for _, req := range []registry.SurveyRequest{{Name: "data"}, {Labels: map[string]string{"team": "a"}}} {
		wantOffered(t, w.survey(req, "compute/v1:Disk"), "compute/v1:Disk data", "compute/v1:Instance pet")
	}
}
