package services_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
)

type inputs = map[string]any

func declare(resources map[string]inputs) step { return step{Declare: resources} }

// newRealisticWorld has the refusals of the realistic mode. Its clock barely moves, so no lag runs out.
func newRealisticWorld(t *testing.T) *world {
	var mu sync.Mutex
	now := time.Now()
	tick := func() time.Time {
		mu.Lock()
		defer mu.Unlock()
		now = now.Add(time.Microsecond)
		return now
	}
	w := newWorld(t)
	w.cloud = googletest.Emulator(t, emulator.Options{LogSize: 10000, Realistic: true, OpTime: 10 * time.Microsecond, Now: tick})
	w.options.Endpoint = googletest.Options(t, w.cloud, nil).Endpoint
	w.stack = w.newStack()
	return w
}

// count returns how many calls of a method, named by its end, got a status in the last step.
func (w *world) count(method string, status int) (n int) {
	for _, r := range w.cloud.Requests() {
		if strings.HasSuffix(r.Method, method) && r.Status == status {
			n++
		}
	}
	return n
}

func (w *world) wantMet(method string, status int) {
	w.t.Helper()
	if w.count(method, status) == 0 {
		w.t.Errorf("no call of %s was answered %d", method, status)
	}
}

func runService(account string) inputs {
	return inputs{"template": inputs{"serviceAccount": account, "containers": []any{inputs{"image": "hello"}}}}
}

func TestANewAccountAndItsGrantsAreWaitedFor(t *testing.T) {
	w := newRealisticWorld(t)
	service := runService("${app.email}")
	service["description"] = "has ${reader.role}"
	w.take(declare(map[string]inputs{
		"app iam/v1:ServiceAccount":                       {},
		"key iam/v1:Key":                                  {"serviceAccountId": "${app.name}"},
		"user iam/v1:ServiceAccountIamMember":             {"name": "${app.name}", "role": "roles/viewer", "member": "user:a@example.com"},
		"reader cloudresourcemanager/v3:ProjectIamMember": {"name": "demo", "role": "roles/viewer", "member": "serviceAccount:${app.email}"},
		"api run/v2:Service":                              service,
	}))
	w.wantMet("serviceAccounts.get", http.StatusForbidden)
	w.wantMet("serviceAccounts.getIamPolicy", http.StatusNotFound)
	w.wantMet("keys.create", http.StatusNotFound)
	w.wantMet("projects.setIamPolicy", http.StatusBadRequest)
	forced := slices.ContainsFunc(w.cloud.Requests(), func(r emulator.Request) bool { return r.Query.Get("forceNewRevision") == "true" })
	if !forced {
		t.Error("the revision that failed for want of its grant was not made anew")
	}
}

func TestOnlyARecentGrantExcusesADenial(t *testing.T) {
	grant := inputs{"name": "demo", "role": "roles/viewer", "member": "user:a@example.com"}
	for label, fails := range map[string]string{"dependent": "", "alone": "(403"} {
		w := newWorld(t)
		w.cloud.Inject(emulator.Fault{Method: "*.topics.create", Count: 3, Status: http.StatusForbidden})
		topic := inputs{}
		if label != "alone" {
			topic["labels"] = inputs{"after": "x${grant.absent}"}
		}
		resources := map[string]inputs{"grant cloudresourcemanager/v3:ProjectIamMember": grant, "t pubsub/v1:Topic": topic}
		w.take(step{Fails: fails, Declare: resources})
	}
}

func TestServicesAreEnabledOneAtATimeAndWaitedFor(t *testing.T) {
	w := newRealisticWorld(t)
	resources := map[string]inputs{"vpc compute/v1:Network": {"autoCreateSubnetworks": false}}
	for _, api := range []string{"compute", "container", "pubsub", "run"} {
		resources[api+" serviceusage/v1:Service"] = inputs{"service": api + ".googleapis.com"}
	}
	w.cloud.Inject(emulator.Fault{Method: "*.enable", FailOperation: true, Message: "[error code 160009] try again"})
	w.take(declare(resources))
	w.wantMet("networks.get", http.StatusForbidden)
	w.wantMet("perations.get", http.StatusForbidden)
	running := false
	for _, r := range w.cloud.Requests() {
		if strings.HasSuffix(r.Method, ".enable") && r.Status == http.StatusOK && running {
			t.Fatal("two services were enabled at once")
		}
		if r.Status == http.StatusOK && strings.HasPrefix(r.Method, "serviceusage.") && !strings.HasSuffix(r.Method, "services.get") {
			running = strings.HasSuffix(r.Method, ".enable")
		}
	}
}

func TestAStoppedInstanceBlocksNothing(t *testing.T) {
	w := newRealisticWorld(t)
	w.take(sqlInstance(1))
	w.wantMet(".insert", http.StatusConflict)
	policy := func(to, warns string) step {
		return step{Set: inputs{"main.settings.activationPolicy": to}, Plan: []string{"update main settings.activationPolicy"}, Warns: warns}
	}
	w.take(policy("NEVER", ""))
	w.take(step{Set: inputs{"user0.password": "next"}, Fails: "instances/main"})
	w.take(policy("ALWAYS", "is stopped"))
	w.take(policy("NEVER", ""))
	w.take(step{Drop: []string{"main", "db0", "user0"}})
	if left := must(w.cloud.Objects())(t); len(left) > 0 {
		t.Errorf("the destroy has left %v", left)
	}
}

func TestADatabaseIsNotForgottenWhileItsInstanceStays(t *testing.T) {
	w := newRealisticWorld(t)
	w.take(sqlInstance(1))
	w.check(w.cloud.Edit(w.object("main").Name, inputs{"settings.activationPolicy": "NEVER"}))
	w.take(step{Drop: []string{"db0"}, Fails: "is stopped"})
	if w.records(w.stack)["db0"] == nil {
		t.Error("the database has left the state")
	}
}

func TestTheChildrenOfADeletedInstanceAreGone(t *testing.T) {
	w := newRealisticWorld(t)
	w.take(sqlInstance(1))
	w.cloud.Inject(emulator.Fault{Method: "*.databases.get", Count: emulator.Always, Status: http.StatusForbidden})
	w.take(step{Fails: "permissions"}) // the instance is there, so it is the right that is missing
	w.cloud.ClearFaults()
	w.check(w.cloud.Remove(w.object("main").Name))
	w.take(step{Plan: []string{"create main", "create db0", "create user0"}})
}

func TestADeletedNameIsHeld(t *testing.T) {
	for key, given := range map[string]inputs{
		"x iam/v1:WorkloadIdentityPool": {"workloadIdentityPoolId": "github", "location": "global"},
		"x iam/v1:Role":                 {"roleId": "deployer"},
		"x apikeys/v2:Key":              {"keyId": "maps", "location": "global"},
	} {
		w := newRealisticWorld(t)
		w.at = key
		w.take(declare(map[string]inputs{key: given}))
		w.take(step{Drop: []string{"x"}, Declare: map[string]inputs{"y" + key[1:]: given}, Plan: []string{}, Calls: []string{}})
		w.take(step{Drop: []string{"y"}})
		w.take(step{Declare: map[string]inputs{key: given}, Fails: "has been deleted, and Google holds its name", Calls: []string{}})
	}
}

func TestABusyParentIsWaitedForUntilTheTimeout(t *testing.T) {
	w := newWorld(t)
	const tenMinutes = 45 // of pauses that grow to 20 s
	w.cloud.Inject(emulator.Fault{Method: "*.databases.insert", Count: tenMinutes, Status: http.StatusConflict, Reason: "operationInProgress"})
	w.take(sqlInstance(1))
	if got := w.count("databases.insert", http.StatusConflict); got != tenMinutes {
		t.Errorf("the instance was busy for %d calls", got)
	}
}

func TestAPolicysRefusalIsNoRace(t *testing.T) {
	w := newWorld(t)
	w.take(declare(map[string]inputs{"b storage/v1:Bucket": {}}))
	for key, given := range map[string]inputs{
		"all storage/v1:BucketIamMember": {"name": "${b.name}", "role": "roles/storage.objectViewer", "member": "allUsers"},
		"o storage/v1:BucketObject":      {"bucket": "${b.name}", "name": "o", "content": "x"},
	} {
		w.cloud.ClearFaults()
		for _, method := range []string{"*.setIamPolicy", "*.objects.insert"} {
			w.cloud.Inject(emulator.Fault{Method: method, Count: emulator.Always, Status: http.StatusPreconditionFailed})
		}
		w.take(step{Declare: map[string]inputs{key: given}, Fails: "public access prevention"})
		if tries := w.count("", http.StatusPreconditionFailed); tries > 3 {
			t.Errorf("%s was tried %d times", key, tries)
		}
	}
}

func TestRequestsThatGoogleIsStrictAbout(t *testing.T) {
	const html = "text/html; charset=utf-8"
	w := newWorld(t)
	w.take(declare(map[string]inputs{
		"b storage/v1:Bucket":       {},
		"o storage/v1:BucketObject": {"bucket": "${b.name}", "name": "o", "content": "x", "contentType": html},
		"d bigquery/v2:Dataset":     {"datasetReference": inputs{"datasetId": "d"}},
		"t bigquery/v2:Table":       {"datasetId": "${d.datasetReference.datasetId}", "tableReference": inputs{"tableId": "t"}},
		"m bigquery/v2:TableIamMember": {
			"name": "projects/demo/datasets/d/tables/${t.tableReference.tableId}", "role": "roles/viewer", "member": "user:a@example.com",
		},
	}))
	for method, want := range map[string]string{
		"storage.objects.insert": "Content-Type: " + html + "\r\n", "bigquery.tables.getIamPolicy": `"requestedPolicyVersion":1`,
	} {
		holds := func(r emulator.Request) bool { return r.Method == method && strings.Contains(r.Body, want) }
		if !slices.ContainsFunc(w.cloud.Requests(), holds) {
			t.Errorf("no call of %s holds %q", method, want)
		}
	}
}

// regionalFront stands where Google's front ends do. It hands calls to an emulator, and notes their hosts.
type regionalFront struct {
	cloud http.Handler
	hosts sync.Map
}

func (f *regionalFront) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/secrets") {
		f.hosts.Store(r.URL.Host, fmt.Sprint(r.Method, " ", r.URL.Path))
	}
	inner := r.Clone(context.Background())
	inner.URL.Path, inner.URL.RawPath = "/"+strings.Replace(r.URL.Host, ".us-central1.rep", "", 1)+r.URL.Path, ""
	reply := httptest.NewRecorder()
	f.cloud.ServeHTTP(reply, inner)
	return reply.Result(), nil
}

func TestEveryLifecycleUsesTheRegionalHost(t *testing.T) {
	w := newWorld(t)
	front := &regionalFront{cloud: w.cloud}
	w.options.Endpoint, w.options.Sandbox, w.options.Transport = "", false, front
	w.options.Getenv = func(name string) string {
		return map[string]string{"GOOGLE_PROJECT": "demo", "GOOGLE_REGION": "us-central1", "GOOGLE_OAUTH_ACCESS_TOKEN": "test"}[name]
	}
	w.stack = w.newStack()
	w.take(declare(map[string]inputs{
		"s secretmanager/v1:RegionalSecret":          {},
		"v secretmanager/v1:RegionalSecretVersion":   {"secretId": "${s.name}", "secretData": "secret:x"},
		"m secretmanager/v1:RegionalSecretIamMember": {"name": "${s.name}", "role": "roles/viewer", "member": "user:a@example.com"},
	}))
	w.destroy()
	if _, called := front.hosts.LoadAndDelete("secretmanager.us-central1.rep.googleapis.com"); !called {
		t.Error("the regional host got no call")
	}
	for host, call := range front.hosts.Range {
		t.Errorf("%s went to %s", call, host)
	}
}
